"""Excel workbooks. Each visible sheet that has the text column is a table, in one of the layouts of CSV."""

import logging
import math
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_cell_to_rowcol

from eventdb.documents import Document, Problem
from eventdb.errors import InputError
from eventdb.formats import delimited
from eventdb.formats.binary import MEGABYTE, convert_library_errors, open_office_package
from eventdb.formats.destination import Destination
from eventdb.formats.handlers.table import tabulate_documents
from eventdb.formats.handlers.typed_tables import NumberedRecords, convert_to_json, format_text_cell, parse_table
from eventdb.formats.sink import open_output
from eventdb.formats.source import ReadOptions, Source, UnreadableError
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

MAX_UNPACKED_SIZE = 1000 * MEGABYTE
MAX_CELL_COUNT = 50_000_000
"""The total area of the sheets' used ranges, all of which calamine allocates."""
MAX_ROW_COUNT = 1_048_576
MAX_CELL_LENGTH = 32_767

_MAX_EXACT_INTEGER = 10**15 - 1  # Excel keeps 15 digits.
_FIRST_EXACT_YEAR = 1901  # Excel has no dates before 1900, and takes 1900 for a leap year.
_SERIAL_EPOCH = date(1899, 12, 30)
_MIN_DATE_SERIAL, _MAX_DATE_SERIAL = 10_000, 99_999  # 1927 to 2173. Neither 2020 nor 202003 is taken for a serial.
_NON_EMPTY_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d+)["'][^<>]*(?<!/)>""")
_COLUMN_REMEDY = Remedy("Specify the column with ", Option("text_field"), ".")
_LIMIT_REMEDY = Remedy("Use ", Option("to", "parquet"), " or ", Option("to", "csv"), ".")


class Sheet(NamedTuple):
    """A sheet's name, and its rows of JSON values."""

    name: str
    rows: Iterator[list[Any]]


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield the documents of each sheet. If several sheets have documents, the sheet's name is the metadata `sheet`."""
    field_names = {
        name: getattr(source.options, name) for name in ("text_field", "id_field", "label_field", "date_field")
    }
    normalized_names: dict[str, Any] = {
        name: delimited.normalize_column_name(value) for name, value in field_names.items() if value
    }
    source = replace(source, options=replace(source.options, **normalized_names))
    text_column, skipped_names = source.options.text_field, []
    tables_by_sheet, problems = {}, []
    for name, rows in read_sheets(source):
        try:
            if table := _find_table(rows, source.options):
                tables_by_sheet[name] = table
            else:
                skipped_names.append(repr(name))
        except UnreadableError as error:
            problems.append(Problem(source.location, error.line, f"in the sheet '{name}', {error}", error.remedy))
    yield from problems
    for name, (columns, records) in tables_by_sheet.items():
        if len(tables_by_sheet) > 1 and "sheet" not in columns:
            records = _add_sheet_name(records, name)
        yield from parse_table(source, columns, records)
    message = f"no column '{text_column}' in the sheets {', '.join(skipped_names)}"
    if not tables_by_sheet and not problems:
        raise UnreadableError(f"the file has {message}", remedy=_COLUMN_REMEDY)
    if skipped_names:
        logger.warning("%s has %s, so they were skipped.", source.location, message)


def read_sheets(source: Source) -> Iterator[Sheet]:
    """Yield each visible, non-empty sheet of `source`."""
    with open_office_package(source, MAX_UNPACKED_SIZE) as stream, convert_library_errors(source):
        _check_used_ranges(stream)
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
    worksheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) < len(worksheets):
        source.notes["hidden sheets skipped"] += len(worksheets) - len(names)
    for name in names:
        with convert_library_errors(source):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is not None:
            yield Sheet(name, _read_rows(source, sheet))


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write a workbook with the rows and columns of CSV."""
    write_rows(*tabulate_documents(documents, destination), destination.get_path())


def write_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], output: Path) -> None:
    """Write one sheet. Raises `InputError` and leaves `output` unchanged if a limit of Excel is exceeded."""
    with tempfile.TemporaryDirectory() as directory, tempfile.TemporaryFile() as spool:
        with Workbook(spool, {"constant_memory": True, "tmpdir": directory, "use_zip64": True}) as workbook:
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            formats = {
                date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
                datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
            }
            sheet.set_column(0, max(len(columns) - 1, 0), 18)  # A date that is wider than its column shows as ###.
            for row_index, row in enumerate(chain([columns], rows)):
                if row_index == MAX_ROW_COUNT:
                    raise InputError(f"The table exceeds Excel's limit of {MAX_ROW_COUNT:,} rows.", _LIMIT_REMEDY)
                for column_index, value in enumerate(row):
                    if value is not None:
                        _write_cell(sheet, (row_index, column_index), columns[column_index], value, formats)
        spool.seek(0)
        with open_output(output) as stream:
            stream.writelines(iter(lambda: spool.read(MEGABYTE), b""))


def _write_cell(sheet: Any, position: tuple[int, int], column: str, value: Any, formats: dict[type[date], Any]) -> None:
    """Write `value` with the method for its type. The generic `write` would create formulas and links."""
    if isinstance(value, bool):
        sheet.write_boolean(*position, value)
    elif isinstance(value, int | float | Decimal) and _is_exact_number(value):
        sheet.write_number(*position, float(value))
    elif isinstance(value, date) and value.year >= _FIRST_EXACT_YEAR:
        if isinstance(value, datetime) and value.tzinfo:
            value = value.astimezone(UTC).replace(tzinfo=None)
        sheet.write_datetime(*position, value, formats[type(value)])
    elif text := format_text_cell(value):
        if len(text.encode("utf-16-le")) // 2 > MAX_CELL_LENGTH:
            raise InputError(
                f"The '{column}' of row {position[0] + 1:,} exceeds Excel's limit of {MAX_CELL_LENGTH:,} characters.",
                _LIMIT_REMEDY,
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the file as XML.
            sheet.write_rich_string(*position, text[0], text[1], text[2:])
        else:
            sheet.write_string(*position, text)


def _is_exact_number(value: float | Decimal) -> bool:
    return math.isfinite(value) if isinstance(value, float) else value == value and abs(value) <= _MAX_EXACT_INTEGER


def _check_used_ranges(stream: IO[bytes]) -> None:
    cell_count = 0
    with zipfile.ZipFile(stream) as archive:
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            last_column, row_count, previous_chunk = b"A", 0, b""
            with archive.open(name) as member:
                while chunk := member.read(MEGABYTE):
                    if cells := _NON_EMPTY_CELL.findall(previous_chunk[-1000:] + chunk):
                        letters, numbers = map(set, zip(*cells, strict=True))
                        last_column = max(last_column, *letters, key=lambda column: (len(column), column))
                        row_count = max(row_count, *map(int, numbers))
                    previous_chunk = chunk
            cell_count += row_count * (xl_cell_to_rowcol(f"{last_column.decode()}1")[1] + 1)
            if cell_count > MAX_CELL_COUNT:
                raise UnreadableError(
                    f"with the range A1:{last_column.decode()}{row_count}, the sheets exceed {MAX_CELL_COUNT:,} cells",
                    remedy=Remedy("Delete any cells outside the table, or split it."),
                )


def _read_rows(source: Source, sheet: Any) -> Iterator[list[Any]]:
    with convert_library_errors(source):
        for row in sheet.iter_rows():
            # Excel stores every number as a float.
            yield [
                int(cell) if isinstance(cell, float) and cell.is_integer() else convert_to_json(cell) for cell in row
            ]


def _find_table(rows: Iterator[list[Any]], options: ReadOptions) -> tuple[list[str], NumberedRecords] | None:
    """Return the columns and the records below the first row that has the text column, or `None` if no row has it."""
    numbered_rows = ((number, row) for number, row in enumerate(rows, 1) if any(str(cell).strip() for cell in row))
    title_rows: list[list[str]] = []
    text_column = options.text_field
    for number, row in islice(numbered_rows, delimited.HEADER_SEARCH_LINE_COUNT):
        columns = [delimited.normalize_column_name(str(cell)) for cell in row]
        if text_column in columns:
            delimited.check_header(columns, title_rows, text_column, number, _COLUMN_REMEDY)
            return columns, ((index, _create_record(columns, cells, options)) for index, cells in numbered_rows)
        title_rows.append(columns)
    return None


def _create_record(columns: list[str], cells: list[Any], options: ReadOptions) -> dict[str, Any]:
    record = delimited.index_cells(columns, cells)
    record[options.text_field] = str(record[options.text_field])
    date_column = options.date_field or "date"
    serial = record.get(date_column)
    if isinstance(serial, int | float) and _MIN_DATE_SERIAL <= serial <= _MAX_DATE_SERIAL:  # It has lost its format.
        record[date_column] = (_SERIAL_EPOCH + timedelta(int(serial))).isoformat()
    return record


def _add_sheet_name(records: NumberedRecords, name: str) -> NumberedRecords:
    return ((number, record | {"sheet": name}) for number, record in records)
