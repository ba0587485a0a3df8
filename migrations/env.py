"""Alembic's environment. It uses the caller's connection or, under the `alembic` command, eventdb's database."""

from alembic import context
from sqlalchemy import Connection

from eventdb.db.engine import Server
from eventdb.db.location import resolve_location
from eventdb.db.queries import execute_sql, fetch_scalar
from eventdb.db.repository import Lock, acquire_lock, disable_statement_timeouts
from eventdb.db.tables import SCHEMA, Base


def is_managed_name(name: str | None, object_type: str, _parent_names: object) -> bool:
    """Return whether Alembic compares the object `name` of `object_type`. Other applications' schemas are excluded."""
    return object_type != "schema" or name == SCHEMA


def run_migrations(connection: Connection) -> None:
    """Run the current Alembic command on `connection`, under the schema lock."""
    disable_statement_timeouts(connection, "transaction")
    acquire_lock(connection, Lock.SCHEMA)
    # CREATE SCHEMA IF NOT EXISTS requires a privilege that the owner of an existing schema may lack.
    if not fetch_scalar(connection, "SELECT 1 FROM pg_namespace WHERE nspname = :name", name=SCHEMA):
        execute_sql(connection, f"CREATE SCHEMA {SCHEMA}")
    # Reflection omits the schema of any table on the search path, which Alembic would report as a difference.
    execute_sql(connection, "SET LOCAL search_path = public")
    connection.dialect.default_schema_name = "public"
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        version_table_schema=SCHEMA,
        include_schemas=True,
        include_name=is_managed_name,
        compare_server_default=True,
    )
    with context.begin_transaction():
        context.run_migrations()


if caller_connection := context.config.attributes.get("connection"):
    run_migrations(caller_connection)
else:
    with Server(resolve_location()).connect() as default_connection:
        run_migrations(default_connection)
