"""Archives in pg_dump's custom format. pg_restore converts one to SQL offline, and the library's connection runs it."""

import re
import selectors
import subprocess
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import Connection

from eventdb.db.embedded import BUNDLED_MAJOR_VERSION
from eventdb.db.programs import find_program
from eventdb.db.queries import get_driver_connection
from eventdb.errors import InputError
from eventdb.remedies import Remedy

_SIGNATURE = b"PGDMP"
_BUNDLED_FORMAT_VERSION = bytes((1, 16))
_COPY_TERMINATOR = b"\\.\n"
_COPY_CHUNK_BYTE_COUNT = 2**17
# psql's meta-commands, and a setting that servers before PostgreSQL 17 reject.
_SKIPPED_LINE_PATTERN = re.compile(rb"\\(un)?restrict \w+\n|SET transaction_timeout = 0;\n")
_CREATE_SCHEMA_LINE = b"CREATE SCHEMA eventdb;\n"


def has_eventdb_schema(path: Path) -> bool:
    """Return whether the file `path` is an archive whose table of contents has the schema `eventdb`."""
    command: list[str | Path] = [_find_pg_restore(path), "--list", path.absolute()]
    return b" SCHEMA - eventdb " in subprocess.run(command, capture_output=True, check=False).stdout


def execute_archive(connection: Connection, path: Path) -> None:
    """Restore the archive `path` into the existing schema `eventdb`, without owners or privileges. It does not commit.

    The archive changes the session's settings, including `search_path`.

    Raises:
        InputError: The archive is corrupt or truncated.
    """
    driver_connection = get_driver_connection(connection)
    # The sections are read separately, so that a line of a function or a comment is never taken for a COPY statement.
    driver_connection.execute(_build_script(list(_read_section(path, "pre-data"))))
    data_lines, pending_lines = _read_section(path, "data"), []
    try:
        for line in data_lines:
            if line.startswith(b"COPY ") and line.endswith(b" FROM stdin;\n"):
                _copy_table(driver_connection, line, data_lines)
            else:
                pending_lines.append(line)
    finally:
        data_lines.close()
    driver_connection.execute(_build_script(pending_lines))  # The positions of the sequences.
    driver_connection.execute(_build_script(list(_read_section(path, "post-data"))))


def _find_pg_restore(path: Path) -> Path:
    with path.open("rb") as stream:
        is_newer_format = stream.read(len(_SIGNATURE)) == _SIGNATURE and stream.read(2) > _BUNDLED_FORMAT_VERSION
    min_version = BUNDLED_MAJOR_VERSION + 1 if is_newer_format else BUNDLED_MAJOR_VERSION
    return find_program("pg_restore", min_version, needs_security_libraries=False).path


def _read_section(path: Path, section: str) -> Generator[bytes, None, None]:
    """Yield the lines of SQL of one section of the archive `path`, and then raise `InputError` if it is incomplete."""
    options = ("--no-owner", "--no-privileges", f"--section={section}", "--file=-")
    command: list[str | Path] = [_find_pg_restore(path), *options, path.absolute()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        yield from process.stdout
    if process.returncode:
        raise InputError(f"{path} is corrupt or truncated, so nothing was restored.", Remedy("Use another copy."))


def _build_script(lines: list[bytes]) -> bytes:
    return b"".join(line for line in lines if line != _CREATE_SCHEMA_LINE and not _SKIPPED_LINE_PATTERN.fullmatch(line))


def _copy_table(driver_connection: psycopg.Connection[Any], statement: bytes, lines: Iterator[bytes]) -> None:
    """Execute the COPY `statement` with `lines` as its rows, up to and including the terminator."""
    with driver_connection.cursor().copy(statement) as stream:
        chunk = bytearray()
        for line in lines:
            if line == _COPY_TERMINATOR:
                break
            chunk += line
            if len(chunk) >= _COPY_CHUNK_BYTE_COUNT:
                stream.write(bytes(chunk))
                chunk.clear()
                _wait_until_sent(driver_connection)
        stream.write(bytes(chunk))


def _wait_until_sent(driver_connection: psycopg.Connection[Any]) -> None:
    """Flush libpq's output buffer, which would otherwise grow to the size of a table if the server is slower."""
    while driver_connection.pgconn.flush():
        with selectors.DefaultSelector() as selector:
            selector.register(driver_connection.fileno(), selectors.EVENT_READ | selectors.EVENT_WRITE)
            selector.select()
