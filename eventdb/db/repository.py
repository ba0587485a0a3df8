"""SQL that belongs to no domain package: session settings, advisory locks, privileges and the system catalogs."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Literal, NamedTuple, TypeAlias

import psycopg
from sqlalchemy import Connection

from eventdb.db.queries import execute_sql, fetch_column, fetch_mapping, fetch_scalar

_VIEW_TABLES = [
    "corpora",
    "models",
    "corpus_models",
    "segments",
    "documents",
    "subset_documents",
    "taggings",
    "mentions",
    "stage_versions",
    "time_mentions",
    "time_annotations",
]


SettingScope: TypeAlias = Literal["session", "transaction"]

_SESSION_SETTINGS = {
    "search_path": "eventdb, public",
    "work_mem": "'128MB'",
    "jit": "off",
    # A session is idle, often in a transaction, while the client parses documents or fits a model.
    "idle_in_transaction_session_timeout": "0",
    "idle_session_timeout": "0",
}
_MIN_TRANSACTION_TIMEOUT_VERSION = 170000
_STATEMENT_TIMEOUT_NAMES = ("statement_timeout", "lock_timeout")


class Lock(IntEnum):
    """The first key of each advisory lock. The values are large to avoid collisions with other applications."""

    SCHEMA = 0x65766400
    WRITE = 0x65766401
    RUN = 0x65766402
    SNAPSHOT = 0x65766403
    STARTER = 0x65766404


class GssapiStatus(NamedTuple):
    """A session's use of GSSAPI."""

    is_authenticated: bool
    is_encrypted: bool


def configure_session(driver_connection: psycopg.Connection[Any]) -> None:
    """Apply eventdb's settings to the new session of `driver_connection`, and commit them."""
    settings = dict(_SESSION_SETTINGS)
    if driver_connection.info.server_version >= _MIN_TRANSACTION_TIMEOUT_VERSION:
        settings["transaction_timeout"] = "0"
    driver_connection.execute("; ".join(f"SET {name} = {value}" for name, value in settings.items()).encode())
    driver_connection.commit()


def get_statement_timeouts(connection: Connection) -> dict[str, str]:
    """Return the current `statement_timeout` and `lock_timeout` by name, for `apply_settings`."""
    sql = "SELECT name, current_setting(name) FROM unnest(CAST(:names AS text[])) AS name"
    return fetch_mapping(connection, sql, names=list(_STATEMENT_TIMEOUT_NAMES))


def disable_statement_timeouts(connection: Connection, scope: SettingScope) -> None:
    """Disable `statement_timeout` and `lock_timeout` until the end of `scope`."""
    apply_settings(connection, dict.fromkeys(_STATEMENT_TIMEOUT_NAMES, "0"), scope)


def apply_settings(connection: Connection, settings: Mapping[str, str], scope: SettingScope) -> None:
    """Set each configuration parameter in `settings` until the end of `scope`. A rollback reverts them."""
    for name, value in settings.items():
        sql = "SELECT set_config(:name, :value, :is_local)"
        execute_sql(connection, sql, name=name, value=value, is_local=scope == "transaction")


def acquire_lock(connection: Connection, lock: Lock, key: int = 0) -> None:
    """Wait for the advisory lock `(lock, key)`, and hold it until the transaction ends."""
    sql = "SELECT pg_advisory_xact_lock(CAST(:lock AS integer), CAST(:key AS integer))"
    execute_sql(connection, sql, lock=int(lock), key=key)


def begin_maintenance(connection: Connection) -> None:
    """Acquire `Lock.WRITE`, and let the current transaction rename and erase rows that triggers otherwise protect."""
    acquire_lock(connection, Lock.WRITE)
    execute_sql(connection, "SET LOCAL eventdb.maintenance = on")


def has_write_privilege(connection: Connection, table: str, privilege: str) -> bool:
    """Return whether the role has `privilege`, such as `INSERT`, on `table`, and the transaction is not read-only."""
    sql = """SELECT has_table_privilege(CAST(:table AS text), CAST(:privilege AS text))
                    AND NOT current_setting('transaction_read_only')::boolean"""
    return bool(fetch_scalar(connection, sql, table=table, privilege=privilege))


def analyze_tables(connection: Connection, *tables: str) -> None:
    """Refresh the planner's statistics on `model_id` after a version has been written to `tables`.

    Until then the planner estimates one row for the new version, and may choose a quadratic join. Autovacuum runs too
    late, and not at all if the version is a small fraction of the table.
    """
    execute_sql(connection, f"ANALYZE {', '.join(f'{table} (model_id)' for table in tables)}")


def refresh_statistics(connection: Connection) -> None:
    """Analyze each table that the views join, if it is small or has grown by a tenth since it was last analyzed.

    Autovacuum never analyzes a table of under 50 rows. Without statistics on `corpora` and `models`, the planner
    estimates one row for a view, and chooses a quadratic join.
    """
    sql = """SELECT relname FROM pg_class
             WHERE relnamespace = 'eventdb'::regnamespace AND relname = ANY (:tables) AND pg_has_role(relowner, 'USAGE')
               AND (relpages < 10 OR pg_relation_size(oid) / current_setting('block_size')::integer > relpages * 1.1)"""
    if tables := fetch_column(connection, sql, tables=_VIEW_TABLES):
        execute_sql(connection, f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")


def get_column_type_oids(connection: Connection, table: str, column_list: str) -> list[int]:
    """Return the type OID of each column of `table` in `column_list`, a comma-separated list of identifiers."""
    cursor: Any = execute_sql(connection, f"SELECT {column_list} FROM {table} LIMIT 0").cursor
    return [column.type_code for column in cursor.description]


def get_server_version(connection: Connection) -> str:
    """Return the PostgreSQL version, such as `18.1`."""
    return str(fetch_scalar(connection, "SHOW server_version"))


def get_gssapi_status(connection: Connection) -> GssapiStatus:
    """Return whether the session is authenticated and encrypted by GSSAPI."""
    sql = """SELECT coalesce(bool_or(gss_authenticated), false), coalesce(bool_or(encrypted), false)
             FROM pg_stat_gssapi WHERE pid = pg_backend_pid()"""
    return GssapiStatus(*execute_sql(connection, sql).one())


def get_schema_size(connection: Connection) -> int:
    """Return the size in bytes of eventdb's tables, with their indexes."""
    sql = """SELECT coalesce(sum(pg_total_relation_size(c.oid)), 0)::bigint FROM pg_class c
             JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = 'eventdb' AND relkind = 'r'"""
    return int(fetch_scalar(connection, sql))


def begin_read_only(connection: Connection) -> None:
    """Make the current transaction read-only, irreversibly. It must not have executed a statement yet."""
    execute_sql(connection, "SET TRANSACTION READ ONLY")
    execute_sql(connection, "SELECT")  # After the first query, SET TRANSACTION READ WRITE is rejected.
