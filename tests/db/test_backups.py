"""Restores into an existing schema, and backups of other revisions."""

import os
import uuid

import psycopg
import pytest
from alembic import command
from alembic.config import Config

import eventdb
from eventdb.db import backups, schema
from eventdb.errors import DatabaseError, InputError
from tests.releases.sample import RELEASES_DIRECTORY
from tests.support import PROJECT_ROOT, fetch_value

BACKUP_PATH = RELEASES_DIRECTORY / "0.1.0/database.dump"
BACKUP_VERSION_COUNT = 6


@pytest.fixture
def schema_owner_db(database_factory, server_url):
    """A database whose role owns an empty schema `eventdb`, and may not create a schema."""
    url, role = database_factory.create(), f"owner_{uuid.uuid4().hex}"
    with psycopg.connect(url) as connection:
        connection.execute(f"CREATE ROLE {role} LOGIN PASSWORD 'owner'; CREATE SCHEMA eventdb AUTHORIZATION {role}")
    yield eventdb.connect(f"{url}{'&' if '?' in url else '?'}user={role}&password=owner")
    database_factory.drop_all()
    with psycopg.connect(server_url) as connection:
        connection.execute(f"DROP ROLE {role}")


@pytest.fixture
def outdated_db(database_factory, monkeypatch):
    """A database at the first revision."""
    monkeypatch.setenv("EVENTDB_URL", database_factory.create())
    command.upgrade(Config(PROJECT_ROOT / "alembic.ini"), "0001")
    return eventdb.connect()


def execute_script(script):
    with psycopg.connect(os.environ["EVENTDB_URL"]) as connection:
        connection.execute(script)


@pytest.mark.parametrize("has_tables", [False, True])
def test_schema_owner_restores_and_backs_up(schema_owner_db, tmp_path, has_tables):
    if has_tables:
        schema_owner_db.corpora.list()
    schema_owner_db.db.restore(BACKUP_PATH)
    assert len(schema_owner_db.models.list()) == BACKUP_VERSION_COUNT
    assert schema_owner_db.db.backup(tmp_path / "backup.dump").read_bytes().startswith(b"PGDMP")


def test_every_migrated_object_is_dropped_before_a_restore(empty_db):
    """If this fails after a new migration, `backups._CREATED_NAME_PATTERN` does not match one of its objects."""
    sql = """SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
             WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'eventdb'::regnamespace"""
    with empty_db.connection() as connection:
        backups._prepare_schema(connection)
        assert connection.exec_driver_sql(sql).scalars().all() == []


def test_restore_preserves_user_objects_and_schema_privileges(empty_db):
    execute_script(
        """CREATE TABLE eventdb.notes AS SELECT 7 AS id;
           CREATE FUNCTION eventdb.score(integer) RETURNS integer LANGUAGE sql AS 'SELECT $1 + 1';
           GRANT USAGE ON SCHEMA eventdb TO PUBLIC"""
    )
    empty_db.db.restore(BACKUP_PATH)
    assert len(empty_db.models.list()) == BACKUP_VERSION_COUNT
    assert fetch_value(empty_db, "SELECT score(id) FROM notes") == 8
    assert fetch_value(empty_db, "SELECT has_schema_privilege('public', 'eventdb', 'USAGE')") is True


def test_restore_does_not_drop_a_dependent_view(empty_db):
    execute_script("CREATE VIEW public.recent AS SELECT * FROM eventdb.events")
    with pytest.raises(DatabaseError, match="view recent depends on view events"):
        empty_db.db.restore(BACKUP_PATH)
    assert fetch_value(empty_db, "SELECT count(*) FROM recent") == 0


def test_restore_does_not_replace_a_user_table_that_the_backup_also_has(empty_db, tmp_path):
    execute_script("CREATE TABLE eventdb.notes AS SELECT 7 AS id")
    path = empty_db.db.backup(tmp_path / "backup.dump")
    execute_script("UPDATE eventdb.notes SET id = 8")
    with pytest.raises(DatabaseError, match='"notes" already exists'):
        empty_db.db.restore(path)
    assert fetch_value(empty_db, "SELECT id FROM notes") == 8


def test_text_that_resembles_the_archive_syntax_is_restored(empty_db, other_db, tmp_path):
    lines = ["\\.", "SET transaction_timeout = 0;", "CREATE SCHEMA eventdb;", "COPY t (a) FROM stdin;", "100% é"]
    empty_db.sql("CREATE TABLE notes AS SELECT unnest(%s::text[]) AS line", [lines], write=True)
    execute_script("COMMENT ON TABLE eventdb.notes IS 'a\nCOPY t (a) FROM stdin;\nb'")
    other_db.db.restore(empty_db.db.backup(tmp_path / "backup.dump"))
    assert [row["line"] for row in other_db.sql("SELECT line FROM notes")] == lines
    assert fetch_value(other_db, "SELECT obj_description('notes'::regclass)") == "a\nCOPY t (a) FROM stdin;\nb"


def test_backup_of_an_outdated_schema_is_migrated_by_restore(outdated_db, other_db, tmp_path):
    execute_script("INSERT INTO eventdb.model_names VALUES ('m', 3)")
    other_db.db.restore(outdated_db.db.backup(tmp_path / "backup.dump"))
    assert outdated_db.db.status()["schema"] == "0001"
    assert other_db.db.status()["schema"] == schema.HEAD_REVISION
    assert fetch_value(other_db, "SELECT name FROM model_names") == "m"


def test_restore_replaces_an_outdated_schema_without_data(outdated_db):
    outdated_db.db.restore(BACKUP_PATH)
    assert len(outdated_db.models.list()) == BACKUP_VERSION_COUNT


def test_backup_of_a_newer_eventdb_is_rolled_back(empty_db, other_db, tmp_path):
    execute_script("UPDATE eventdb.alembic_version SET version_num = '9999'")
    path = empty_db.db.backup(tmp_path / "backup.dump")
    with pytest.raises(InputError, match=r"revision 9999.*Upgrade eventdb"):
        other_db.db.restore(path)
    assert other_db.db.status()["schema"] == schema.HEAD_REVISION
