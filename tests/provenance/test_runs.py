"""The record of a run, and its atomicity with the work that it describes."""

import pytest

from eventdb.db.queries import execute_sql, fetch_scalar
from eventdb.errors import DatabaseError
from eventdb.provenance.actors import Actor
from eventdb.provenance.repository import start_run
from eventdb.provenance.runs import record_run
from tests.support import fetch_value

INSERT_NAME_SQL = "INSERT INTO model_names VALUES ('m', 1)"


@pytest.fixture
def connection(empty_db):
    with empty_db.connection() as connection:
        yield connection


def test_finished_run_is_committed_with_its_work(empty_db, connection):
    with record_run(connection, Actor("ada"), "train", corpus=["gold"]) as run_id:
        execute_sql(connection, INSERT_NAME_SQL)
        assert fetch_value(empty_db, "SELECT status FROM runs") == "running"
    assert empty_db.sql("SELECT id, command, arguments, username, status, error FROM runs") == [
        {
            "id": run_id,
            "command": "train",
            "arguments": {"corpus": ["gold"]},
            "username": "ada",
            "status": "finished",
            "error": None,
        }
    ]
    assert fetch_value(empty_db, "SELECT name FROM model_names") == "m"
    assert fetch_value(empty_db, "SELECT resources FROM runs")["peak_memory_mb"] > 0
    lock_sql = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
    assert fetch_scalar(connection, lock_sql) == 0


@pytest.mark.parametrize(
    ("error", "message"), [(ValueError("invalid seed"), "invalid seed"), (KeyboardInterrupt(), "KeyboardInterrupt")]
)
def test_failed_run_rolls_back_its_work(empty_db, connection, error, message):
    def fail_after_insert():
        with record_run(connection, Actor("ada"), "train"):
            execute_sql(connection, INSERT_NAME_SQL)
            raise error

    with pytest.raises(type(error)):
        fail_after_insert()
    assert empty_db.sql("SELECT status, error FROM runs") == [{"status": "failed", "error": message}]
    assert fetch_scalar(connection, "SELECT count(*) FROM model_names") == 0


def test_driver_error_is_translated_and_recorded(empty_db, connection):
    with pytest.raises(DatabaseError, match="division by zero"), record_run(connection, Actor("ada"), "train"):
        execute_sql(connection, "SELECT 1 / 0")
    assert "division by zero" in fetch_value(empty_db, "SELECT error FROM runs")


def test_running_run_without_its_lock_is_marked_failed(empty_db, connection):
    start_run(connection, Actor("ada"), "load", {}, {})
    connection.commit()
    assert fetch_value(empty_db, "SELECT status FROM runs") == "running"
    execute_sql(connection, "SELECT pg_advisory_unlock_all()")
    assert fetch_value(empty_db, "SELECT status FROM runs") == "failed"
