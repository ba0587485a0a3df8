"""The timeouts that an administrator sets for a database."""

import os
import threading
import time

import psycopg
import pytest

import eventdb
from eventdb.db.queries import execute_sql, fetch_scalar
from eventdb.db.repository import Lock
from eventdb.db.schema import HEAD_REVISION
from eventdb.errors import DatabaseError
from eventdb.provenance.actors import Actor
from eventdb.provenance.runs import record_run
from tests.support import fetch_value

TIMEOUT_MS = 300
DELAY_SECONDS = 0.5


def set_timeout(url, name):
    with psycopg.connect(url) as connection:
        if name == "transaction_timeout" and connection.info.server_version < 170000:
            pytest.skip("transaction_timeout requires PostgreSQL 17")
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET {name} = {TIMEOUT_MS}")


@pytest.mark.parametrize("name", ["idle_in_transaction_session_timeout", "idle_session_timeout", "transaction_timeout"])
def test_session_survives_while_the_client_computes(empty_db, name):
    set_timeout(os.environ["EVENTDB_URL"], name)
    with empty_db.connection() as connection:
        if name != "idle_session_timeout":
            execute_sql(connection, "SELECT")
        time.sleep(DELAY_SECONDS)
        assert fetch_scalar(connection, "SELECT 1") == 1


@pytest.mark.parametrize("name", ["statement_timeout", "lock_timeout"])
def test_timeout_is_disabled_only_during_a_run(empty_db, name):
    set_timeout(os.environ["EVENTDB_URL"], name)
    with empty_db.connection() as connection:
        with record_run(connection, Actor("ada"), "train"):
            connection.commit()
            assert fetch_scalar(connection, f"SHOW {name}") == "0"
        assert fetch_scalar(connection, f"SHOW {name}") == f"{TIMEOUT_MS}ms"


def test_statement_timeout_applies_to_user_sql(empty_db):
    set_timeout(os.environ["EVENTDB_URL"], "statement_timeout")
    with pytest.raises(DatabaseError, match="statement timeout"):
        empty_db.sql("SELECT pg_sleep(10), 'starter-nouns'")  # Installing the model is a run on the same connection.
    assert fetch_value(empty_db, "SELECT status FROM runs") == "finished"


@pytest.mark.parametrize("name", ["statement_timeout", "lock_timeout"])
def test_migration_waits_for_a_lock(database_factory, name):
    url = database_factory.create()
    with psycopg.connect(url) as lock_holder:
        set_timeout(url, name)
        lock_holder.execute("SELECT pg_advisory_xact_lock(%s, 0)", [int(Lock.SCHEMA)])
        timer = threading.Timer(2 * DELAY_SECONDS, lock_holder.commit)
        timer.start()
        assert eventdb.connect(url).db.migrate() == HEAD_REVISION
        timer.join()
