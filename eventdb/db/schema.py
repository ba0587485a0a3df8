"""Creation and migration of the schema. Alembic is imported only if the schema is not current."""

from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from eventdb.db.queries import fetch_scalar, load_statements
from eventdb.db.repository import Lock, acquire_lock, disable_statement_timeouts
from eventdb.errors import DatabaseError
from eventdb.remedies import Command, Remedy

if TYPE_CHECKING:
    from alembic.config import Config
    from alembic.script import ScriptDirectory

HEAD_REVISION = "0007"
"""The head of Alembic's revision graph. It is repeated here so that checking a current schema needs no Alembic."""

_SQL = load_statements(__package__, "schema.sql")


def get_revision(connection: Connection) -> str | None:
    """Return the Alembic revision of the database, or `None` if it has no eventdb schema."""
    if not fetch_scalar(connection, _SQL["has_version_table"]):
        return None
    revision: str | None = fetch_scalar(connection, _SQL["select_revision"])
    return revision


def require_schema(connection: Connection) -> None:
    """Check that the schema is current. If the database has none, create it and commit.

    Raises:
        DatabaseError: The schema needs a migration, or belongs to a newer eventdb.
    """
    revision = get_revision(connection)
    if revision is None:
        migrate_schema(connection)
    elif revision != HEAD_REVISION:
        _require_known_revision(revision)
        raise DatabaseError(
            f"The database has schema revision {revision}, and this eventdb requires {HEAD_REVISION}.",
            Remedy("Back it up with ", Command("db backup"), ", then run ", Command("db migrate"), "."),
        )


def migrate_schema(connection: Connection) -> None:
    """Create the schema or upgrade it to `HEAD_REVISION`, in one transaction, and commit.

    Raises:
        DatabaseError: The schema belongs to a newer eventdb.
    """
    from alembic import command

    disable_statement_timeouts(connection, "transaction")
    acquire_lock(connection, Lock.SCHEMA)
    if (revision := get_revision(connection)) is not None:
        _require_known_revision(revision)
    config = _create_alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
    connection.commit()


def run_sql_scripts(connection: Connection, revision: str) -> None:
    """Execute the files `migrations/sql/REVISION_*.sql` in order, for the migration `revision`."""
    connection.exec_driver_sql("SET LOCAL search_path = eventdb")
    for script in sorted(Path(str(files("eventdb.migrations")), "sql").glob(f"{revision}_*.sql")):
        connection.exec_driver_sql(script.read_text(encoding="utf-8"), execution_options={"no_parameters": True})


def is_known_revision(revision: str) -> bool:
    """Return whether `revision` is in the revision graph. Otherwise a newer eventdb wrote it."""
    return revision in {script.revision for script in _load_scripts().walk_revisions()}


def read_migration_sources(revision: str) -> str:
    """Return the concatenated Python and SQL files of `revision` and its ancestors.

    Raises:
        DatabaseError: `revision` belongs to a newer eventdb.
    """
    _require_known_revision(revision)
    scripts = _load_scripts()
    paths = [
        path
        for script in scripts.walk_revisions(head=revision)
        for path in (Path(script.path), *Path(scripts.dir, "sql").glob(f"{script.revision}_*.sql"))
    ]
    return "\n".join(path.read_text("utf-8") for path in paths)


def _require_known_revision(revision: str) -> None:
    if not is_known_revision(revision):
        raise DatabaseError(
            f"The database has schema revision {revision}, which is newer than this eventdb's {HEAD_REVISION}.",
            Remedy("Upgrade eventdb."),
        )


def _load_scripts() -> "ScriptDirectory":
    from alembic.script import ScriptDirectory

    return ScriptDirectory.from_config(_create_alembic_config())


def _create_alembic_config() -> "Config":
    from alembic.config import Config

    config = Config()
    # The value is subject to ConfigParser's interpolation.
    config.set_main_option("script_location", str(files("eventdb.migrations")).replace("%", "%%"))
    return config
