"""Backups of eventdb's schema, and their restoration."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

import psycopg
from sqlalchemy import Connection

from eventdb.db import schema
from eventdb.db.archives import execute_archive, has_eventdb_schema
from eventdb.db.engine import Server
from eventdb.db.programs import describe_target, find_program, prepare_invocation
from eventdb.db.queries import execute_sql, fetch_column, fetch_scalar, get_driver_connection, load_statements
from eventdb.db.repository import Lock, acquire_lock, disable_statement_timeouts
from eventdb.errors import DatabaseError, InputError
from eventdb.files import require_replaceable, write_atomically
from eventdb.remedies import Command, Remedy

_SQL = load_statements(__package__, "backups.sql")
_DUMP_OPTIONS = ("--schema=eventdb", "--format=custom", "--compress=1", "--encoding=UTF8", "--no-password")
# Without --file, pg_dump opens its output for appending, and so cannot write the data offsets to the table of contents.
_OUTPUT_OPTIONS = ("--file=/dev/stdout", "--no-sync")
_BACKUP_REMEDY = Remedy("Create a backup with ", Command("db backup"), ".")
_CREATED_NAME_PATTERN = re.compile(
    r"""(?: create_table\(\s*" | Enum\([^)]*name="
          | CREATE\ (?:OR\ REPLACE\ )?(?:TABLE|VIEW|SEQUENCE|FUNCTION|PROCEDURE|TYPE|DOMAIN)\ (?:eventdb\.)?
        )(\w+)""",
    re.VERBOSE,
)


def create_backup(server: Server, path: Path) -> None:
    """Dump eventdb's schema on `server` to `path`, atomically, as a file that only its owner can read.

    Raises:
        DatabaseError: pg_dump failed.
        ResourceError: The connection requires a pg_dump that is not installed, and its download failed.
    """
    require_replaceable(path, "a backup of eventdb", has_eventdb_schema)
    with server.connect() as connection:
        target = describe_target(connection)
    min_version = max(target.server_version, target.min_libpq_version)
    pg_dump = find_program("pg_dump", min_version, needs_security_libraries=target.needs_security_libraries)
    with (
        write_atomically(path, new_file_mode=0o600) as stream,
        prepare_invocation(pg_dump, target, *_DUMP_OPTIONS, *_OUTPUT_OPTIONS) as invocation,
    ):
        process = subprocess.run(**invocation, stdout=stream, stderr=subprocess.PIPE, text=True, check=False)
        if process.returncode:
            raise DatabaseError(f"No backup was written. {process.stderr.strip()}")


def restore_backup(server: Server, path: Path) -> None:
    """Restore the backup at `path` to `server` and migrate it to the current revision, in one transaction.

    An existing schema is kept, with its owner, its privileges and the objects that users have created in it.

    Raises:
        InputError: `path` does not exist, is not a backup of eventdb, is corrupt, or belongs to a newer eventdb.
        DatabaseError: The database already has eventdb data, or rejected a statement of the backup.
    """
    if not path.is_file():
        raise InputError(f"There is no file {path}.", _BACKUP_REMEDY)
    if not has_eventdb_schema(path):
        raise InputError(f"{path} is not a backup of eventdb.", _BACKUP_REMEDY)
    with server.connect() as connection:
        disable_statement_timeouts(connection, "transaction")
        acquire_lock(connection, Lock.SCHEMA)
        _prepare_schema(connection)
        try:
            execute_archive(connection, path)
        except (
            psycopg.errors.DuplicateTable,
            psycopg.errors.DuplicateFunction,
            psycopg.errors.DuplicateObject,
        ) as error:
            raise DatabaseError(
                f"Nothing was restored, because {error.diag.message_primary} in the schema eventdb.",
                Remedy("Rename that object, or restore into a new database."),
            ) from error
        revision = schema.get_revision(connection)
        if revision is None:
            raise InputError(f"{path} is not a backup of eventdb.", _BACKUP_REMEDY)
        # A backup has no statistics.
        execute_sql(connection, fetch_scalar(connection, _SQL["build_analyze_statement"]))
        if revision != schema.HEAD_REVISION:
            _migrate_backup(connection, path, revision)


def _prepare_schema(connection: Connection) -> None:
    """Ensure that the schema exists, and has none of eventdb's own objects."""
    if revision := schema.get_revision(connection):
        migration_sources = schema.read_migration_sources(revision)
        execute_sql(connection, _SQL["block_writers"])
        if fetch_scalar(connection, _SQL["has_data"]):
            raise DatabaseError(
                "This database already contains eventdb data.",
                Remedy("Restore into a new database, or a new EVENTDB_HOME."),
            )
        _drop_migrated_objects(connection, migration_sources)
    elif not fetch_scalar(connection, _SQL["has_schema"]):  # IF NOT EXISTS requires a privilege on the database.
        execute_sql(connection, "CREATE SCHEMA eventdb")


def _drop_migrated_objects(connection: Connection, migration_sources: str) -> None:
    """Drop the objects that `migration_sources` create. Nothing cascades, so a user's object is never dropped.

    Raises:
        DatabaseError: A user's object depends on one of them.
    """
    names = ["alembic_version", *_CREATED_NAME_PATTERN.findall(migration_sources)]
    statements = fetch_column(connection, _SQL["list_drop_statements"], names=names, sources=migration_sources)
    driver_connection = get_driver_connection(connection)
    while statements:  # Each pass drops the objects that have no remaining dependents.
        dependencies_by_statement = {}
        for statement in statements:
            try:
                with driver_connection.transaction():
                    driver_connection.execute(statement)
            except psycopg.errors.DependentObjectsStillExist as error:
                dependencies_by_statement[statement] = (error.diag.message_detail or "").splitlines()
        if len(dependencies_by_statement) == len(statements):
            raise DatabaseError(
                "Nothing was restored, because eventdb's empty tables and views must be replaced, and "
                f"{_select_external_dependency(dependencies_by_statement.values(), names)}.",
                Remedy("Drop the dependent object and recreate it afterwards, or restore into a new database."),
            )
        statements = list(dependencies_by_statement)


def _select_external_dependency(details: Iterable[list[str]], names: list[str]) -> str:
    """Return a line of `details`, such as `view a depends on table b`, preferably one whose dependent is a user's."""
    lines = [line for detail in details for line in detail]
    return min(lines, key=lambda line: bool(set(re.findall(r"\w+", line.partition(" depends on ")[0])) & set(names)))


def _migrate_backup(connection: Connection, path: Path, revision: str) -> None:
    if not schema.is_known_revision(revision):
        raise InputError(
            f"{path} has schema revision {revision}, which is newer than this eventdb's {schema.HEAD_REVISION}.",
            Remedy("Upgrade eventdb."),
        )
    execute_sql(connection, _SQL["revert_archive_settings"])
    schema.migrate_schema(connection)
