"""Printing of results on standard output, as aligned text, JSON or CSV."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from decimal import Decimal
from itertools import chain, islice
from typing import Any, Literal, TypeAlias

from eventdb import progress
from eventdb.formats.delimited import format_csv_lines
from eventdb.formats.sink import write_text
from eventdb.formats.values import format_json, format_json_array, format_value

OutputFormat: TypeAlias = Literal["text", "json", "csv"]
Record: TypeAlias = Mapping[str, Any]
Result: TypeAlias = Record | Iterable[Record]
"""One record, which may be nested, or a table."""

_MAX_PADDED_WIDTH = 60
_CHUNK_ROW_COUNT = 1000
_HASH_COLUMN_SUFFIXES = ("fingerprint", "sha256")
_HASH_PREFIX_LENGTH = 12


def print_result(result: Result, output_format: OutputFormat) -> None:
    """Print `result`. The rows of a table are printed incrementally."""
    if output_format == "json":
        parts = [_format_json(result)] if isinstance(result, Mapping) else format_json_array(result, _format_json)
        chunks: Iterable[str] = chain(parts, ["\n"])
    elif output_format == "csv":
        rows = [dict(_flatten_record(result))] if isinstance(result, Mapping) else result
        columns = _list_columns(rows)
        chunks = format_csv_lines(columns, (list(map(row.get, columns)) for row in rows))
    else:
        lines = _format_record(result) if isinstance(result, Mapping) else _format_table(result)
        chunks = (f"{line}\n" for line in lines)
    # A pipe may lead to a pager, which must have exclusive use of the terminal.
    with nullcontext() if sys.stdout.seekable() else progress.pause_display():
        write_text(chunks)


def _format_json(value: object) -> str:
    return format_json(value, indent=1 if sys.stdout.isatty() else None)


def _list_columns(rows: Iterable[Record]) -> list[str]:
    declared_columns: list[str] | None = getattr(rows, "columns", None)
    return list(dict.fromkeys(name for row in rows for name in row)) if declared_columns is None else declared_columns


def _flatten_record(record: Record, prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        yield from (
            _flatten_record(value, f"{prefix}{name}.") if isinstance(value, Mapping) else [(prefix + name, value)]
        )


def _format_record(record: Record, indent: str = "") -> Iterator[str]:
    name_width = max(map(len, record), default=0)
    for name, value in record.items():
        if isinstance(value, Mapping) and value and all(isinstance(item, Mapping) for item in value.values()):
            value = [{"": key, **item} for key, item in value.items()]
        if isinstance(value, Mapping) and value:
            yield indent + format_value(name)
            yield from _format_record(value, indent + "  ")
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            yield indent + format_value(name)
            yield from (f"{indent}  {line}" for line in _format_table(value))
        else:
            yield f"{indent}{format_value(name):{name_width}}  {format_value(value)}".rstrip()


def _format_table(rows: Iterable[Record]) -> Iterator[str]:
    """Yield the header and the lines of `rows`. The first chunk of rows determines the column widths."""
    columns, remaining_rows = _list_columns(rows), iter(rows)
    first_rows = list(islice(remaining_rows, _CHUNK_ROW_COUNT))
    formatters = {column: _create_cell_formatter(column, [row.get(column) for row in first_rows]) for column in columns}
    header = [{column: column for column in columns}] if columns else []
    for row in chain(header, first_rows, remaining_rows):
        yield "  ".join(format_cell(row.get(column)) for column, format_cell in formatters.items()).rstrip()


def _create_cell_formatter(column: str, sample_values: Sequence[object]) -> Callable[[object], str]:
    """Return a function that pads the cells of `column` to a width that fits `sample_values`."""

    def format_content(value: object) -> str:
        is_hash = column.endswith(_HASH_COLUMN_SUFFIXES) and value != column
        return format_value(value)[: _HASH_PREFIX_LENGTH if is_hash else None]

    width = min(max(len(format_content(value)) for value in (column, *sample_values)), _MAX_PADDED_WIDTH)
    # In a concordance, the context is truncated at the end that is farther from the term, so the terms align.
    if column == "before":
        return lambda value: format_content(value)[-_MAX_PADDED_WIDTH:].rjust(width)
    if column == "after":
        return lambda value: format_content(value)[:_MAX_PADDED_WIDTH].ljust(width)
    is_numeric = all(isinstance(value, int | float | Decimal | None) for value in sample_values)
    return lambda value: format_content(value).rjust(width) if is_numeric else format_content(value).ljust(width)
