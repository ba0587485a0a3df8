"""Users' SQL statements."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from eventdb.db.repository import has_write_privilege
from eventdb.db.user_queries import (
    HeaderAndRows,
    QueryParameters,
    execute_read_only,
    execute_read_write,
    validate_query,
)
from eventdb.names import STARTER, STARTER_NOUNS
from eventdb.rows import RowStream
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_corpus, resolve_version


def execute_query(context: ServiceContext, query: str, parameters: QueryParameters, *, write: bool) -> HeaderAndRows:
    """Execute one statement, and return a generator of its column names and then its rows.

    Any built-in model or corpus that the statement names is stored first, if the role may write.
    """
    validate_query(query)
    if has_write_privilege(context.connection, "models", "INSERT"):
        _install_named_starters(context, f"{query} {parameters!r}")
    return (execute_read_write if write else execute_read_only)(context.connection, query, parameters)


def export_rows(header_and_rows: HeaderAndRows, to: str | None, output: Path | None) -> int:
    """Write the result of a query, which starts only once `to` and `output` are validated. Returns the row count."""
    from eventdb.formats.row_writer import resolve_row_format, write_rows

    format_name, row_count = resolve_row_format(to, output), 0

    def generate_values(rows: RowStream) -> Iterator[Sequence[Any]]:
        nonlocal row_count
        for row in rows:
            row_count += 1
            yield list(row.values())

    with closing(RowStream(header_and_rows)) as rows:
        write_rows(rows.columns, generate_values(rows), format_name, output)
    return row_count


def _install_named_starters(context: ServiceContext, query_text: str) -> None:
    for name in (STARTER, STARTER_NOUNS):
        if f"'{name}'" in query_text or f"'{name}@" in query_text:
            resolve_version(context, name)
    if f"'{STARTER}'" in query_text and "triples" in query_text:
        resolve_corpus(context, STARTER)
