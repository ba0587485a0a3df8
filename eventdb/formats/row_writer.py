"""The entry point for writing the rows of a query to standard output or a file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from eventdb.errors import UsageError
from eventdb.formats.delimited import format_csv_lines
from eventdb.formats.discovery import split_suffix
from eventdb.formats.registry import FORMATS, FORMATS_BY_SUFFIX, OutputKind
from eventdb.formats.sink import write_csv, write_text
from eventdb.formats.values import format_json
from eventdb.remedies import Option, Remedy

ROW_FORMATS = ("csv", "jsonl", "xlsx", "parquet")

_FORMAT_REMEDY = Remedy("Set ", Option("to"), f" to one of {', '.join(ROW_FORMATS)}.")


def resolve_row_format(to: str | None, output: Path | None) -> str:
    """Return the name of the format to write: `to`, or the one that the suffix of `output` implies, or `csv`.

    Raises:
        UsageError: The format is unknown, cannot be inferred, or needs a file.
    """
    if to is None and output is not None:
        suffix_format = FORMATS_BY_SUFFIX.get(split_suffix(output.name)[1]) if output.name else None
        if suffix_format is None or suffix_format.name not in ROW_FORMATS:
            raise UsageError(f"The output format cannot be inferred from the path {output}.", _FORMAT_REMEDY)
        return suffix_format.name
    to = to or "csv"
    if to not in ROW_FORMATS:
        raise UsageError(f"Unknown output format '{to}'.", _FORMAT_REMEDY)
    if output is None and FORMATS[to].output_kind is OutputKind.FILE:
        raise UsageError(
            f"The format '{to}' cannot be written to standard output.",
            Remedy(f"Specify a .{to} file with ", Option("output"), "."),
        )
    return to


def write_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], to: str, output: Path | None) -> None:
    """Write `rows` as they arrive, in a format that `resolve_row_format` has validated."""
    if to == "csv":
        write_csv(format_csv_lines(columns, rows), output)
    elif to == "jsonl":
        records = (dict(zip(columns, row, strict=True)) for row in rows)
        write_text((f"{format_json(record, ensure_ascii=False)}\n" for record in records), output)
    else:
        handler: Any = FORMATS[to].import_handler()
        handler.write_rows(columns, rows, output)
