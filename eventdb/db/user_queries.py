"""Execution of one user-supplied SQL statement. Each function yields the column names, and then each row."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any, TypeAlias

import psycopg
from sqlalchemy import Connection

from eventdb.db.queries import get_driver_connection
from eventdb.db.repository import begin_read_only
from eventdb.errors import UsageError
from eventdb.remedies import Command, Option, Remedy

QueryParameters: TypeAlias = Sequence[Any] | Mapping[str, Any] | None
"""The values for psycopg's `%s` or `%(name)s` placeholders."""
HeaderAndRows: TypeAlias = Generator[Sequence[Any], None, None]

_FETCH_ROW_COUNT = 1000


def validate_query(query: str) -> None:
    """Raise `UsageError` if `query` is empty or is a COPY statement."""
    if not query.strip(" \t\r\n;"):
        raise UsageError("The query is empty.", Remedy("Write one statement, such as SELECT * FROM current_events."))
    if query.lstrip().lower().startswith("copy"):
        raise UsageError(
            "COPY is not supported here.", Remedy("Use a SELECT statement, or \\copy in ", Command("db shell"), ".")
        )


def execute_read_only(connection: Connection, query: str, parameters: QueryParameters) -> HeaderAndRows:
    """Roll back the current transaction, and stream the result of `query` in a new, read-only one.

    Raises:
        UsageError: `query` is not a statement that returns rows.
    """
    connection.rollback()
    begin_read_only(connection)
    # The streaming protocol accepts a single statement, so the query cannot commit and start a writable transaction.
    cursor = get_driver_connection(connection).cursor()
    with closing(cursor.stream(query.encode(), parameters, size=_FETCH_ROW_COUNT)) as rows:  # type: ignore[type-var]
        try:
            first_rows = list(islice(rows, 1))
        except psycopg.ProgrammingError as error:
            if "stream()" in str(error) and not error.sqlstate:
                remedy = Remedy("To execute it, add ", Option("write", True), ".")
                raise UsageError("The statement is not a query.", remedy) from None
            raise
        if first_rows:
            yield [column.name for column in cursor.description or ()]
            yield from chain(first_rows, rows)
        else:  # psycopg has no description for an empty stream, but the server still has the unnamed statement.
            description = cursor.connection.pgconn.describe_prepared(b"")
            yield [(description.fname(index) or b"").decode() for index in range(description.nfields)]
    connection.rollback()


def execute_read_write(connection: Connection, query: str, parameters: QueryParameters) -> HeaderAndRows:
    """Roll back the current transaction, execute `query` in a new one, and commit.

    A statement that returns no rows yields its status message, in the column `result`.
    """
    connection.rollback()
    with connection.begin():
        cursor = get_driver_connection(connection).execute(query.encode(), parameters, prepare=True)
    if cursor.description is None:
        yield from (["result"], [cursor.statusmessage])
    else:
        yield from chain([[column.name for column in cursor.description]], cursor)
