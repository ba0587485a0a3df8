"""Delimited rows: a reader for the dialects that spreadsheets save, and a CSV writer safe from formula injection."""

import csv
import io
import json
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import Any, NamedTuple, Self

from eventdb.documents import Problem
from eventdb.formats.source import MAX_RECORD_LENGTH, Source, UnreadableError
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

HEADER_SEARCH_LINE_COUNT = 30
MERGED_ROWS_NOTE = "TSV rows whose opening quote was read as text, although it could start a cell of several lines"

# The characters that start a formula, and the apostrophe, so that escaping is reversible.
_ESCAPED_PREFIXES = ("=", "+", "-", "@", "\t", "\r", "'")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
_QUOTING_REMEDY = Remedy("Enclose the cell's text in quotes, and double any quotes inside it.")
_MAX_TITLE_LINE_COUNT = 3
_QUOTING_SAMPLE_LENGTH = 1_000_000
_MAX_QUOTED_LINE_LENGTH = 100
_SINGLE_COLUMN_DELIMITER = "\x1f"  # The csv module requires a delimiter, and this one does not occur in text.
_DELIMITERS = (",", ";", "\t", "|", _SINGLE_COLUMN_DELIMITER)


class Row(NamedTuple):
    """A record's first line number, and its cells by column name."""

    line: int
    cells: dict[str, str]


class Table(NamedTuple):
    """The lower-case column names, and a lazy iterator with a `Row` or a `Problem` for each non-empty record."""

    columns: list[str]
    rows: Iterator[Row | Problem]


class _Header(NamedTuple):
    """A header record, which spans the lines from `start_index` up to but excluding `end_index`."""

    columns: list[str]
    delimiter: str
    start_index: int
    end_index: int


class _LineReader:
    """An iterator over `lines`, the first of which follows line `line_number`, that can rewind within a record."""

    def __init__(self, lines: Iterator[str], line_number: int) -> None:
        self._lines = lines
        self._line_number = line_number
        self._rewound_lines: deque[str] = deque()
        self.record_lines: list[str] = []

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._rewound_lines.popleft() if self._rewound_lines else next(self._lines)
        self.record_lines.append(line)
        self._line_number += 1
        return line

    def start_record(self) -> int:
        """Start a new record, and return the number of its first line."""
        self.record_lines = []
        return self._line_number + 1

    def truncate_record(self) -> str:
        """Return the first line of the current record, and rewind so that its other lines are read again."""
        first_line, *continuation_lines = self.record_lines
        self._rewound_lines.extendleft(reversed(continuation_lines))
        self._line_number -= len(continuation_lines)
        return first_line


def read_rows(source: Source, column: str, remedy: Remedy) -> Table:
    """Find the header of `source`, and return its columns and rows.

    The header is the first line that has `column` under any supported delimiter, and that delimiter applies to the
    file. Title lines above the header are skipped.

    Args:
        source: The file.
        column: The lower-case name of a required column.
        remedy: The remedy to report if the file has no such column.

    Raises:
        UnreadableError: The header is missing, ambiguous or undecodable, or has a duplicate column name.
    """
    csv.field_size_limit(MAX_RECORD_LENGTH)
    lines = source.read_lines()
    leading_lines = list(islice(lines, HEADER_SEARCH_LINE_COUNT))
    header = _find_header(leading_lines, column)
    if header is None:
        first_line = leading_lines[0] if leading_lines else ""
        source.check_encoding(first_line)
        quoted_line = repr(first_line.strip()[:_MAX_QUOTED_LINE_LENGTH])
        raise UnreadableError(f"the file has no column '{column}' (its first line is {quoted_line})", remedy=remedy)

    header_line = leading_lines[header.start_index]
    header_line_number = header.start_index + 1
    source.check_encoding(header_line, header_line_number)
    title_rows = csv.reader(leading_lines[: header.start_index], delimiter=header.delimiter)
    check_header(header.columns, title_rows, column, header_line_number, remedy)

    data_lines: Iterator[str] = chain(leading_lines[header.end_index :], lines)
    is_unquoted = False
    if header.delimiter == "\t" or (header.delimiter == _SINGLE_COLUMN_DELIMITER and source.suffix == ".tsv"):
        sample_lines = _take_sample(data_lines)
        data_lines = chain(sample_lines, data_lines)
        is_unquoted = '"' not in header_line and _has_unquoted_cells(sample_lines, header)
    line_reader = _LineReader(data_lines, header.end_index)
    if is_unquoted:
        records: Iterator[list[str]] = (_split_line(line, header.delimiter) for line in line_reader)
    else:
        skip_space = f"{header.delimiter} " in header_line
        records = csv.reader(line_reader, delimiter=header.delimiter, skipinitialspace=skip_space, strict=True)
    return Table(header.columns, _parse_rows(source, header, line_reader, records))


def is_tab_separated(source: Source, first_bytes: bytes) -> bool:
    """Return whether the text file that starts with `first_bytes` is a table that has the text column.

    A warning is logged for a table that lacks the column, because it is read as one document.
    """
    if b"\t" not in first_bytes:
        return False
    sample = first_bytes.decode(source.select_codec(first_bytes), "replace")
    rows = [row for row in csv.reader(io.StringIO(sample, newline=""), delimiter="\t") if "".join(row).strip()]
    column = normalize_column_name(source.options.text_field)
    for index, row in enumerate(rows[: _MAX_TITLE_LINE_COUNT + 1]):
        if _get_row_width(row) > 1:
            # The sample's last row may be truncated.
            widths = [len(cells) for cells in rows[index + 1 : -1] or rows[index + 1 :]]
            is_regular = 2 * widths.count(len(row)) > len(widths)
            if column in map(normalize_column_name, row):
                has_one_truncated_row = len(widths) == 1 and not sample.endswith("\n")
                text_index = list(map(normalize_column_name, row)).index(column)
                return is_regular or (has_one_truncated_row and widths[0] > text_index)
            if is_regular and index == 0 and len(widths) > 1 and all(row):
                remedy = Remedy("To read its rows, specify the column with ", Option("text_field"), ".")
                logger.warning("%s may be a table, but was read as one document. %s", source.location, remedy)
            break
    return False


def normalize_column_name(name: str) -> str:
    """Return `name` in lower case, with single spaces between its words."""
    return " ".join(name.split()).lower()


def check_header(
    columns: list[str], title_rows: Iterable[list[str]], column: str, line_number: int, remedy: Remedy
) -> None:
    """Raise `UnreadableError` if `columns` has a duplicate, or if `title_rows` include rows of the table.

    A title has fewer cells than the header. That cannot distinguish them in a single-column table, where one row is
    accepted as a title.

    Args:
        columns: The header, which is at `line_number` and was recognized by `column`.
        title_rows: The rows above it.
        column: The name of the required column.
        line_number: The header's line.
        remedy: The remedy for a missing column.
    """
    header_width = _get_row_width(columns)
    full_width_row_count = sum(_get_row_width(row) >= header_width for row in title_rows)
    if full_width_row_count > (1 if header_width == 1 else 0):
        raise UnreadableError(
            f"this line contains '{column}', but the table appears to start on an earlier line",
            line_number,
            Remedy(*remedy.parts, " If the earlier lines are titles, delete them instead."),
        )
    for name in columns:
        if name and columns.count(name) > 1:
            raise UnreadableError(f"two columns are named '{name}'", line_number, Remedy("Rename one."))


def _find_header(lines: list[str], column: str) -> _Header | None:
    for start_index, delimiter in product(range(len(lines)), _DELIMITERS):
        csv_reader = csv.reader(lines[start_index:], delimiter=delimiter, skipinitialspace=True)
        columns = list(map(normalize_column_name, next(csv_reader)))
        if column in columns and (len(columns) > 1 or delimiter == _SINGLE_COLUMN_DELIMITER):
            return _Header(columns, delimiter, start_index, start_index + csv_reader.line_num)
    return None


def _take_sample(lines: Iterator[str]) -> list[str]:
    sample_lines, length = [], 0
    while length < _QUOTING_SAMPLE_LENGTH and (line := next(lines, "")):
        sample_lines.append(line)
        length += len(line)
    return sample_lines


def _has_unquoted_cells(lines: list[str], header: _Header) -> bool:
    """Return whether each of `lines` is a row, some have a quote that quoting would double, and none has it doubled."""
    rows = [_split_line(line, header.delimiter) for line in lines if line.strip()]
    cell_interiors = [cell.strip()[1:-1] for row in rows for cell in row if '"' in cell]
    return (
        all(_get_row_width(header.columns) <= len(row) <= len(header.columns) for row in rows)
        and any('"' in interior for interior in cell_interiors)
        and not any('""' in line for line in lines)
    )


def _has_merged_rows(lines: list[str], header: _Header) -> bool:
    """Return whether the `lines` of one TSV record are complete rows, which a pair of literal quotes has merged."""
    rows = [_split_line(line, "\t") for line in lines if line.strip()]
    return (
        len(rows) > 1
        and all(len(row) == len(header.columns) and row[0].strip(' "') for row in rows)
        and not any('""' in line for line in lines)
    )


def _split_line(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)


def _get_row_width(cells: list[str]) -> int:
    """Return the number of `cells`, excluding trailing blank ones."""
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _parse_rows(
    source: Source, header: _Header, line_reader: _LineReader, records: Iterator[list[str]]
) -> Iterator[Row | Problem]:
    columns = header.columns
    header_width = _get_row_width(columns)
    while True:
        line_number = line_reader.start_record()
        try:
            cells = _read_record(records, line_reader, header.delimiter)
            if cells is None:
                return
            if header.delimiter == "\t" and _has_merged_rows(line_reader.record_lines, header):
                cells = _split_line(line_reader.truncate_record(), "\t")
                source.notes[MERGED_ROWS_NOTE] += 1
            content = "".join(cells)
            source.check_encoding(content, line_number)
            if not content.strip():
                continue
            if len(cells) < header_width or any(cell.strip() for cell in cells[len(columns) :]):
                raise UnreadableError(
                    f"the row has {len(cells)} cells, but the header has {len(columns)} columns", remedy=_QUOTING_REMEDY
                )
            yield Row(line_number, index_cells(columns, cells))
        except UnreadableError as error:
            yield source.create_problem(error, line_number)


def _read_record(csv_reader: Iterator[list[str]], line_reader: _LineReader, delimiter: str) -> list[str] | None:
    """Return the cells of the next record, or `None` at the end of the file."""
    try:
        return next(csv_reader, None)
    except csv.Error:
        first_line = line_reader.truncate_record()  # An unbalanced quote makes the parser consume subsequent rows.
        if delimiter not in ("\t", _SINGLE_COLUMN_DELIMITER):
            raise UnreadableError("the row has an unbalanced or unescaped quote", remedy=_QUOTING_REMEDY) from None
        return _split_line(first_line, delimiter)  # TSV is often written without quoting.


def index_cells(columns: list[str], cells: Sequence[Any]) -> dict[str, Any]:
    """Return `cells` by column name. An unnamed column is named by its number, and omitted if its cell is empty."""
    return {
        name or f"column {number}": cell
        for number, (name, cell) in enumerate(zip(columns, cells, strict=False), 1)
        if name or cell != ""
    }


def escape_cell(cell: str) -> str:
    """Return `cell` with an apostrophe in front if a spreadsheet would evaluate it as a formula."""
    return f"'{cell}" if cell.startswith(_ESCAPED_PREFIXES) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def unescape_cell(cell: str) -> str:
    """Return `cell` without the apostrophe that `format_csv_lines` prefixes to a potential formula."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_ESCAPED_PREFIXES) else cell


def format_csv_lines(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Yield a CSV record for `columns`, and then one for each of `rows`.

    Text that a spreadsheet would evaluate as a formula is prefixed with an apostrophe.
    """
    buffer = io.StringIO()
    csv_writer = csv.writer(buffer)
    for row in chain([columns], rows):
        csv_writer.writerow(map(_format_cell, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _format_cell(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return escape_cell(value) if isinstance(value, str) else value
