"""The `db` commands."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from eventdb.formats.sink import write_text

from .options import resolve_output_path
from .registration import Invocation, create_group, register_command

logger = logging.getLogger(__name__)
app = create_group("Connect to and administer the database.")


@register_command(app, "url", prints_result=False)
def print_url(invocation: Invocation) -> None:
    """Print the database's URL, without its password, for other programs."""
    write_text([f"{invocation.db.db.url()}\n"])


@register_command(app, "status")
def show_status(invocation: Invocation) -> None:
    """Show the database's location, state and size."""
    invocation.print_result(invocation.db.db.status())


@register_command(app, "shell", prints_result=False)
def open_shell(invocation: Invocation) -> None:
    """Open psql on the database."""
    raise Exit(invocation.db.db.shell())


@register_command(app, "stop", prints_result=False)
def stop_server(invocation: Invocation) -> None:
    """Stop the embedded server. The next command starts it again."""
    logger.info("The embedded server %s.", "has stopped" if invocation.db.db.stop() else "was not running")


@register_command(app, "migrate", prints_result=False)
def migrate_schema(invocation: Invocation) -> None:
    """Upgrade the schema to the current revision."""
    logger.info("The schema is at revision %s.", invocation.db.db.migrate())


@register_command(app, "backup", prints_result=False)
def create_backup(
    invocation: Invocation,
    file: Annotated[Path | None, Argument(help="The file to write. Default: eventdb-DATE-TIME.dump.")] = None,
    output: Annotated[Path | None, Option(help="An alternative to the argument FILE.")] = None,
) -> None:
    """Dump eventdb's schema and data to one file."""
    logger.info("Wrote %s", invocation.db.db.backup(resolve_output_path(file, output)))


@register_command(app, "restore", prints_result=False)
def restore_backup(invocation: Invocation, file: Annotated[Path, Argument(help="A file made by `db backup`.")]) -> None:
    """Restore a backup into a database that has no eventdb data."""
    invocation.db.db.restore(file)
    logger.info("Restored %s", file)
