"""The layouts that XLSX and Parquet share with CSV. Their cells have types, and need no escaping."""

import json
from collections.abc import Iterable, Iterator
from datetime import date
from operator import itemgetter
from typing import Any, TypeAlias

from eventdb.documents import Document, Problem
from eventdb.formats.delimited import Row, escape_cell
from eventdb.formats.document_table import is_document_table, parse_document_row
from eventdb.formats.handlers.table import is_event_table, parse_event_table
from eventdb.formats.label_fields import EVENTS_KEY
from eventdb.formats.records import assign_label_fields, parse_labelled_record
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.span_records import decode_cell
from eventdb.formats.values import to_json_value

NumberedRecords: TypeAlias = Iterable[tuple[int, dict[str, Any]]]
"""The number of each row, and its JSON values by column name."""


def parse_table(source: Source, columns: list[str], records: NumberedRecords) -> Iterator[Document | Problem]:
    """Yield a document or a `Problem` for each of `records` or, in an event table, for each run of them."""
    rows = (
        Row(number, {name: escape_cell(format_text_cell(record.get(name))) for name in columns})
        for number, record in records
    )
    if source.options.text_field == "text" and is_event_table(columns):
        yield from parse_event_table(source, rows)
    elif is_document_table(columns):
        yield from (parse_document_row(source, row) for row in rows)
    else:
        for (number, record), label_field in assign_label_fields(source, records, itemgetter(1)):
            events = decode_cell(record.get(EVENTS_KEY))
            if label_field != EVENTS_KEY and not isinstance(events, list | None) and events != "":
                record["metadata_events"] = record.pop(EVENTS_KEY)  # Such as a count. It is metadata, as in CSV.
            try:
                yield parse_labelled_record(source, record, number, label_field)
            except UnreadableError as error:
                yield source.create_problem(error, number)


def format_text_cell(value: Any) -> str:
    """Return `value` as text: JSON for a container, ISO 8601 for a date, and an empty string for `None`."""
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=to_json_value)
    if isinstance(value, bytes | date):
        return str(to_json_value(value))
    return "" if value is None else str(value)


def convert_to_json(value: Any) -> Any:
    """Return `value` with each date, decimal and other non-JSON value in it converted."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {key: convert_to_json(item) for key, item in value.items()}
    return list(map(convert_to_json, value)) if isinstance(value, list | tuple) else to_json_value(value)
