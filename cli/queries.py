"""The command `sql`."""

import logging
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from eventdb import progress
from eventdb.errors import UsageError

from .registration import Invocation, create_group, register_command

logger = logging.getLogger(__name__)
app = create_group()


@register_command(app, "sql")
def execute_query(
    invocation: Invocation,
    query: Annotated[str, Argument(help="One SQL statement; - reads it from standard input.")],
    write: Annotated[bool, Option("--write", help="Allow it to change the database.")] = False,
    to: Annotated[
        str | None, Option(help="csv, jsonl, xlsx or parquet. Default: by the extension of --output.")
    ] = None,
    output: Annotated[Path | None, Option(help="Write the rows to this file.")] = None,
) -> None:
    """Run a query. It is read-only unless --write is given."""
    is_export = bool(to or output)
    if is_export and write:
        raise UsageError("--to and --output export a read-only query, so they cannot be combined with --write.")
    if is_export and invocation.output_format != "text":
        if invocation.output_format == "json" or to not in (None, "csv"):
            raise UsageError(f"--{invocation.output_format} conflicts with --to and --output. Omit it.")
        to = "csv"
    if query == "-":
        with progress.pause_display():
            query = sys.stdin.read()
    if is_export:
        row_count = invocation.db.export_query(query, to=to, output=output)
        if output:
            logger.info("Wrote %s rows to %s", f"{row_count:,}", output)
    elif write:
        invocation.print_result(invocation.db.sql(query, write=True))
    else:
        with closing(invocation.db.stream(query)) as rows:
            invocation.print_result(rows)
