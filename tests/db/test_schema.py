"""Migrations, revision checks, and coexistence with other applications in one database."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import CheckConstraint

import eventdb
from eventdb.db import schema
from eventdb.db.tables import Base
from eventdb.errors import DatabaseError
from tests.support import PROJECT_ROOT, fetch_value


@pytest.fixture
def alembic_config():
    return Config(PROJECT_ROOT / "alembic.ini")


def set_revision(db, revision):
    db.sql("UPDATE alembic_version SET version_num = %s", [revision], write=True)


def test_migrations_match_orm_metadata(database_factory, monkeypatch, alembic_config):
    monkeypatch.setenv("EVENTDB_URL", database_factory.create())
    command.upgrade(alembic_config, "head")
    command.check(alembic_config)


def test_check_constraints_match_orm_metadata(empty_db):
    """Alembic does not compare CHECK constraints."""
    sql = "SELECT conname FROM pg_constraint WHERE contype = 'c' AND connamespace = 'eventdb'::regnamespace"
    declared_names = [
        constraint.name
        for table in Base.metadata.tables.values()
        for constraint in table.constraints
        if isinstance(constraint, CheckConstraint)
    ]
    assert sorted(row["conname"] for row in empty_db.sql(sql)) == sorted(declared_names)


def test_head_revision_is_the_only_head_of_the_graph(alembic_config):
    assert ScriptDirectory.from_config(alembic_config).get_heads() == [schema.HEAD_REVISION]


def test_ancestor_revision_requires_migration(empty_db, run_cli):
    set_revision(empty_db, "0001")
    with pytest.raises(DatabaseError, match=r"revision 0001.*db\.db\.migrate\(\)"):
        empty_db.corpora.list()
    assert "`eventdb db migrate`" in run_cli("corpora", "list").stderr


@pytest.mark.parametrize("revision", ["9999", "0000", "0001a"])
def test_unknown_revision_requires_upgrade_regardless_of_string_order(empty_db, revision):
    set_revision(empty_db, revision)
    with pytest.raises(DatabaseError, match=f"revision {revision}.*Upgrade eventdb"):
        empty_db.corpora.list()
    with pytest.raises(DatabaseError, match=f"revision {revision}.*Upgrade eventdb"):
        empty_db.db.migrate()


def test_current_schema_is_queried_without_importing_alembic_or_the_orm(empty_db):
    script = """
import os, sys
from eventdb.corpus import loader, repository, snapshots, subsets
from eventdb.db import engine, programs, schema
with engine.Server(os.environ["EVENTDB_URL"]).connect() as connection:
    schema.require_schema(connection)
    repository.list_corpora(connection)
print(sorted({"alembic", "sqlalchemy.orm"} & sys.modules.keys()))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_every_table_column_and_view_has_a_comment(empty_db):
    sql = """SELECT relname, attname FROM pg_class c LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
             WHERE relnamespace = 'eventdb'::regnamespace AND relkind IN ('r', 'v') AND relname <> 'alembic_version'
               AND (obj_description(c.oid) IS NULL OR relkind = 'r' AND col_description(c.oid, attnum) IS NULL)"""
    assert empty_db.sql(sql) == []


def test_concurrent_schema_creation_preserves_other_applications_tables(database_factory):
    url = database_factory.create()
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE documents AS SELECT 7 AS id")
        connection.execute("CREATE TABLE alembic_version AS SELECT 'x' AS version_num")
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: eventdb.connect(url).corpora.list(), range(3))) == [[], [], []]
    db = eventdb.connect(url)
    assert fetch_value(db, "SELECT id FROM public.documents") == 7
    assert fetch_value(db, "SELECT version_num FROM public.alembic_version") == "x"


def test_functions_are_independent_of_search_path(db):
    sql = """SELECT eventdb.score('creswell', 'riot'), count(*)
             FROM eventdb.seeds_at('creswell', 0), eventdb.concordance('text', 'riot', 1)"""
    with psycopg.connect(os.environ["EVENTDB_URL"], options="-c search_path=public") as connection:
        score, row_count = connection.execute(sql).fetchone()
    assert score == fetch_value(db, "SELECT score('creswell', 'riot')")
    assert row_count == 9
