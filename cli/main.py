"""The entry point: the tree of commands, logging, and exit codes."""

import gc
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from eventdb import progress
from eventdb.errors import EventdbError, UsageError
from eventdb.workers import GC_ALLOCATION_THRESHOLD

from . import admin, analysis, corpora, documents, features, models, options, queries, seeds, tagging, training
from .display import TerminalDisplay
from .messages import MessageHandler
from .registration import create_group

logger = logging.getLogger("eventdb")

_SUBCOMMAND_GROUPS = {
    "seeds": seeds.app,
    "features": features.app,
    "models": models.app,
    "corpora": corpora.app,
    "documents": documents.app,
    "db": admin.app,
}

app = create_group("Find events in English text, and keep every decision queryable and reproducible in PostgreSQL.")
for top_level_commands in (tagging.app, training.app, analysis.app, queries.app):
    app.add_typer(top_level_commands)
for group_name, group in _SUBCOMMAND_GROUPS.items():
    app.add_typer(group, name=group_name)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"eventdb {version('eventdb')}")
        raise typer.Exit


@app.callback()
def _store_global_options(
    context: typer.Context,
    url: options.DatabaseUrl = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    context.obj = url


def main() -> None:
    """Configure the process, run the command in `sys.argv`, and exit."""
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    logger.addHandler(MessageHandler())
    logger.setLevel(logging.INFO)
    with TerminalDisplay() as display:
        progress.current_display.set(display)
        exit_code = run_command(sys.argv[1:])
    gc.freeze()  # Otherwise the final garbage collection takes 0.25 s to traverse the imported modules.
    sys.exit(exit_code)


def run_command(arguments: list[str]) -> int:
    """Run one command, and return its exit code: 0 for success, 1 for a failure, and 2 for invalid usage."""
    try:
        try:
            app(arguments, prog_name="eventdb")
        except SystemExit as system_exit:
            sys.stdout.flush()
            return int(system_exit.code or 0)
    except BrokenPipeError:
        # Otherwise the interpreter reports the error again when it flushes standard output at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except EventdbError as error:
        logger.error("%s", error)
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        logger.error("%s%s.", error.strerror or error, f": {error.filename}" if error.filename else "")
    return 1
