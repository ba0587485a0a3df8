"""Administration of the server and the schema. These take a `Server`, because the schema may be outdated."""

import signal
import time
from pathlib import Path
from typing import NotRequired, TypedDict

from eventdb import progress
from eventdb.db import backups, schema, shell
from eventdb.db.engine import Server
from eventdb.db.repository import get_schema_size, get_server_version
from eventdb.errors import UsageError
from eventdb.remedies import Option, Remedy


class DatabaseStatus(TypedDict):
    """The state of a database. `home` and `pid` are for the embedded server, and the later keys need a running one."""

    embedded: bool
    running: bool
    home: NotRequired[str]
    pid: NotRequired[int | None]
    url: NotRequired[str]
    postgresql: NotRequired[str]
    schema: NotRequired[str | None]
    schema_needed: NotRequired[str]
    bytes: NotRequired[int]


def get_status(server: Server) -> DatabaseStatus:
    """Return the state of `server`, without starting it or changing its schema."""
    status = DatabaseStatus(embedded=server.embedded is not None, running=True)
    if server.embedded:
        process = server.embedded.find_process()
        status |= {
            "running": process is not None,
            "home": str(server.embedded.home),
            "pid": process.pid if process else None,
        }
    if status["running"]:
        with server.connect() as connection:
            status |= {
                "url": server.get_public_url(),
                "postgresql": get_server_version(connection),
                "schema": schema.get_revision(connection),
                "schema_needed": schema.HEAD_REVISION,
                "bytes": get_schema_size(connection),
            }
    return status


def run_shell(server: Server) -> int:
    """Run psql on `server` at the terminal, and return its exit code."""
    previous_handler = signal.signal(signal.SIGINT, lambda *_: None)  # psql handles Ctrl-C, to cancel a query.
    try:
        with progress.pause_display():
            return shell.run_shell(server)
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def stop_server(server: Server) -> bool:
    """Stop the embedded server, and return whether it was running."""
    if not server.embedded:
        raise UsageError(
            "Only the embedded server can be stopped.", Remedy("Omit ", Option("url"), " and EVENTDB_URL.")
        )
    return server.embedded.stop()


def migrate_schema(server: Server) -> str:
    """Upgrade the schema to the current revision, and return that revision."""
    with server.connect() as connection:
        schema.migrate_schema(connection)
    return schema.HEAD_REVISION


def create_backup(server: Server, path: str | Path | None) -> Path:
    """Dump eventdb's schema to `path`, by default a timestamped file, and return the path."""
    backup_path = Path(path or time.strftime("eventdb-%Y%m%d-%H%M%S.dump"))
    with server.connect() as connection:
        if schema.get_revision(connection) is None:
            raise UsageError(
                "eventdb has stored nothing in this database.", Remedy("Check ", Option("url"), " and EVENTDB_HOME.")
            )
    with progress.start_task("Backing up"):
        backups.create_backup(server, backup_path)
    return backup_path


def restore_backup(server: Server, path: Path) -> None:
    """Restore the backup `path` to a database without eventdb data and migrate it, in one transaction."""
    with progress.start_task("Restoring"):
        backups.restore_backup(server, path)
