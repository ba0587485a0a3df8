"""User-supplied SQL: `sql` and `stream`."""

import gc

import pytest

from tests.support import fetch_value


@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        ("DELETE FROM models", "--write"),
        ("WITH deleted AS (DELETE FROM models RETURNING 1) SELECT * FROM deleted", "--write"),
        ("COMMIT; DELETE FROM models", "multiple commands"),
        ("DO $$ BEGIN SET TRANSACTION READ WRITE; DELETE FROM models; END $$", "read-write mode"),
        ("SELECT set_config('transaction_read_only', 'off', true)", "read-write mode"),
        ("CREATE TABLE t ()", "--write"),
    ],
)
def test_sql_is_read_only_by_default(db, run_cli, statement, expected_message):
    expected_versions = db.models.list()
    result = run_cli("sql", statement)
    assert result.exit_code == 1
    assert expected_message in result.stderr
    assert db.models.list() == expected_versions


def test_sql_preserves_placeholder_characters_and_numbers_duplicate_columns(empty_db, run_cli):
    result = run_cli("sql", "SELECT '50% :off' AS a, 1 AS a, 2.50 AS b", "--json")
    assert result.json == [{"a": "50% :off", "a_2": 1, "b": 2.5}]


def test_sql_prints_nan_as_a_json_string(empty_db, run_cli):
    assert run_cli("sql", "SELECT 'NaN'::float8 AS a", "--json").json == [{"a": "NaN"}]


def test_sql_commits_with_the_write_option(empty_db, run_cli):
    assert run_cli("sql", "CREATE TABLE public.t AS SELECT 1 AS n", "--write").exit_code == 0
    assert fetch_value(empty_db, "SELECT n FROM t") == 1


def test_unfinished_stream_releases_its_connection_when_garbage_collected(empty_db):
    rows = empty_db.stream("SELECT generate_series(1, 1e15::bigint) AS n, %s::text AS n, 3 AS n_2", ["two"])
    assert next(rows) == {"n": 1, "n_3": "two", "n_2": 3}
    finalizer = rows.close
    reference_cycle = [rows]
    reference_cycle.append(reference_cycle)
    del rows, reference_cycle
    gc.collect()
    assert not finalizer.alive
