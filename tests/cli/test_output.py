"""The layout of tables and records as text, JSON and CSV, and streaming to a pipe."""

import subprocess

import pytest

from eventdb.cli.output import print_result
from tests import samples
from tests.support import CLI_COMMAND

TABLE = [
    {"name": "first", "count": 1200, "score": 0.5, "fingerprint": "0123456789abcdef"},
    {"name": "b", "count": 7, "score": None, "fingerprint": "fedcba9876543210"},
]
RECORD = {"model": "m@1", "sizes": {"terms": 3}, "by_pos": {"NOUN": {"f1": 0.25}}}


@pytest.mark.parametrize(
    ("result", "output_format", "expected_lines"),
    [
        (
            TABLE,
            "text",
            [
                "name   count  score  fingerprint",
                "first   1200  0.500  0123456789ab",
                "b          7         fedcba987654",
            ],
        ),
        (TABLE, "csv", ["name,count,score,fingerprint", "first,1200,0.5,0123456789abcdef", "b,7,,fedcba9876543210"]),
        (RECORD, "text", ["model   m@1", "sizes", "  terms  3", "by_pos", "           f1", "  NOUN  0.250"]),
        (RECORD, "csv", ["model,sizes.terms,by_pos.NOUN.f1", "m@1,3,0.25"]),
        (RECORD, "json", ['{"model": "m@1", "sizes": {"terms": 3}, "by_pos": {"NOUN": {"f1": 0.25}}}']),
    ],
)
def test_result_layout(capsys, result, output_format, expected_lines):
    print_result(result, output_format)
    assert capsys.readouterr().out.splitlines() == expected_lines


@pytest.mark.parametrize("row_count", [0, 1, 1000, 2001])
def test_streamed_table_has_its_header_and_every_row(empty_db, run_cli, row_count):
    query = f"SELECT n, 'NaN'::float AS n FROM generate_series(1, {row_count}) n"
    numbers = range(1, row_count + 1)
    assert run_cli("sql", query, "--json").json == [{"n": number, "n_2": "NaN"} for number in numbers]
    assert run_cli("sql", query, "--csv").stdout.split() == ["n,n_2", *(f"{number},nan" for number in numbers)]
    assert run_cli("sql", query).stdout.split()[::2] == ["n", *map(str, numbers)]


def test_rows_are_printed_before_the_query_ends(empty_db):
    command = [*CLI_COMMAND, "sql", "SELECT generate_series(1, 1e15::bigint) AS n"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert [process.stdout.readline().strip() for _ in range(3)] == [b"n", b"1", b"2"]
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()


def test_broken_pipe_during_tagging_prints_no_traceback(db, tmp_path):
    path = samples.write_jsonl(tmp_path / "a.jsonl", samples.generate_corpus(300))
    command = [*CLI_COMMAND, "tag", path, "--model", "creswell", "--to", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b'{"id": "s0-0"')
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
