"""The CSV layout of `documents export`: one row for each document, with its labels and metadata as JSON."""

from dataclasses import replace

from eventdb.dates import parse_day
from eventdb.documents import Document, Problem
from eventdb.formats.delimited import Row, unescape_cell
from eventdb.formats.document_dates import RESOLVED_DATE_KEY
from eventdb.formats.records import decode_json, format_event_record, parse_record
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.time_expressions import TIME_EXPRESSIONS_KEY, format_time_expressions

_REQUIRED_COLUMNS = ["id", "text", "metadata", "events", "model"]
DOCUMENT_COLUMNS = [*_REQUIRED_COLUMNS, RESOLVED_DATE_KEY, TIME_EXPRESSIONS_KEY]


def is_document_table(columns: list[str]) -> bool:
    """Return whether a table with `columns` has this layout."""
    return columns in (DOCUMENT_COLUMNS, _REQUIRED_COLUMNS)


def parse_document_row(source: Source, row: Row) -> Document | Problem:
    """Return the document in one row of a table that has this layout."""
    cells = {name: unescape_cell(row.cells.get(name, "")) for name in DOCUMENT_COLUMNS}
    date = parse_day(cells.pop(RESOLVED_DATE_KEY))
    try:
        metadata = decode_json(cells.pop("metadata") or "null", row.line)
        if not isinstance(metadata, dict | None):
            raise UnreadableError("the metadata must be a JSON object")
        labels = {name: decode_json(cells[name] or "null", row.line) for name in ("events", TIME_EXPRESSIONS_KEY)}
        record = cells | labels | {"model": cells["model"] or None}
        document = parse_record(replace(source, options=replace(source.options, date_field=None)), record, row.line)
    except UnreadableError as error:
        return source.create_problem(error, row.line)
    document.metadata = metadata or {}
    document.date = date
    return document


def format_document_row(document: Document) -> list[object]:
    """Return the values of `DOCUMENT_COLUMNS` for `document`."""
    events = None if document.events is None else [format_event_record(document, event) for event in document.events]
    expressions = None if document.time_expressions is None else list(format_time_expressions(document))
    return [document.id, document.text, document.metadata, events, document.model, document.date, expressions]
