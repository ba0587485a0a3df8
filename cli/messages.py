"""Log records and errors on standard error, with remedies in command-line syntax."""

import logging
import shlex
import sys

from eventdb.documents import Problem
from eventdb.errors import EventdbError
from eventdb.formats.notes import Note
from eventdb.formats.values import escape_control_characters
from eventdb.remedies import Command, Reference, Remedy

# The options whose flag is not derived from the name of the Python parameter.
_FLAGS = {"format": "--from", "url": "--db", "weights": "--weight", "columns": "--column"}
_LEVEL_PREFIXES = {logging.ERROR: "Error: ", logging.WARNING: "Note: "}


def format_cli_reference(reference: Reference) -> str:
    """Return `reference` in command-line syntax, such as `--corpus starter` or `eventdb models list`."""
    if isinstance(reference, Command):
        return f"`{shlex.join(['eventdb', *reference.name.split(), *reference.arguments])}`"
    flag = _FLAGS.get(reference.name, f"--{reference.name.replace('_', '-')}")
    return f"{flag} {shlex.quote(reference.value)}" if isinstance(reference.value, str) else flag


class MessageHandler(logging.Handler):
    """Prints each record on one line. Errors, problems and remedies among its arguments use command-line syntax."""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.args and isinstance(record.args, tuple):
            message = record.msg % tuple(map(_render_argument, record.args))
        print(_LEVEL_PREFIXES.get(record.levelno, "") + escape_control_characters(message), file=sys.stderr)


def _render_argument(argument: object) -> object:
    if isinstance(argument, EventdbError | Problem | Remedy | Note):
        return argument.render(format_cli_reference)
    return argument
