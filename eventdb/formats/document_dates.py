"""A document's typed date, which is read from the metadata key `date` in every format."""

import datetime
import logging
import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from eventdb.dates import DateOrder, infer_date_order, is_ambiguous, list_readings, parse_day
from eventdb.documents import Document, Problem
from eventdb.errors import InputError
from eventdb.formats.field_paths import get_field, iterate_fields
from eventdb.formats.notes import Note
from eventdb.formats.source import ReadOptions
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

DATE_KEY = "date"
RESOLVED_DATE_KEY = "document_date"
"""The output field for the ISO date of a document whose metadata alone does not determine it."""

AMBIGUOUS_DATES_NOTE = Note(
    "documents read without a date because its day and month are ambiguous (",
    Option("date_order", "dmy"),
    " or ",
    Option("date_order", "mdy"),
    " resolves them)",
)
INVALID_DATES_NOTE = "documents read without a date because theirs is not a day (write it as 2020-05-07)"
OVERRIDDEN_ORDER_NOTE = Note(
    "ambiguous dates read in the order that their file's other dates imply, which contradicts ", Option("date_order")
)

# The last two are the zero dates of MySQL, and of .NET and Go.
_EMPTY_DATE = re.compile(r"|none|null|nan|nat|<?na>?|#?n/a|xxxx-xx-xx|0000-00-00.*|0001-01-01.*", re.IGNORECASE)
_DATE_FIELD_NAME = re.compile("date|day|time|publi|creat|post", re.IGNORECASE)
_MAX_BUFFER_SIZE = 2**24


def resolve_dates(
    items: Iterable[Document | Problem], options: ReadOptions, notes: Counter[str]
) -> Iterator[Document | Problem]:
    """Yield the validated `items` of one file in order, and set the date of each document that has none, in place.

    Any date of the file may determine or contradict the order of day and month. From the first ambiguous date on, the
    items therefore wait in a temporary file until all have been read.
    """
    order_examples: dict[DateOrder, str] = {}
    deferred_count = 0
    with tempfile.SpooledTemporaryFile(_MAX_BUFFER_SIZE) as spool:
        for item in items:
            text = _get_unresolved_date(item)
            if text and (order := infer_date_order([text])):
                order_examples[order] = text
            if deferred_count or (text and is_ambiguous(text)):
                pickle.dump(item, spool)
                deferred_count += 1
            else:
                yield _set_date(item, None, notes)
        spool.seek(0)
        order = infer_date_order(order_examples.values()) or options.date_order
        for _ in range(deferred_count):
            item = pickle.load(spool)
            if options.date_order not in (None, order) and is_ambiguous(_get_unresolved_date(item)):
                notes[OVERRIDDEN_ORDER_NOTE] += 1
            yield _set_date(item, order, notes)


def apply_date_field(document: Document, value: Any, date_field: str | None, notes: Counter[str]) -> None:
    """Copy `value`, which is that of `date_field`, to the metadata key `date`, and rename any other value of that key.

    A missing value is counted. Without `date_field`, so is a field that appears to have the date that `document` lacks.
    """
    metadata = document.metadata
    if not date_field:
        if DATE_KEY not in metadata and (path := _find_date_field(metadata)):
            notes[_create_unread_date_note(path)] += 1
        return
    if date_field != DATE_KEY and metadata.get(DATE_KEY) and metadata[DATE_KEY] != value:
        metadata[f"metadata_{DATE_KEY}"] = metadata.pop(DATE_KEY)
    if value is None or value == "":
        notes[f"records with no value for the date field '{date_field}'"] += 1
    else:
        metadata[DATE_KEY] = value


def copy_date_to_metadata(document: Document, options: ReadOptions, notes: Counter[str]) -> Document:
    """Return a `document` that was constructed in Python with its `date`, or else its date field, in the metadata."""
    document = replace(document, metadata=dict(document.metadata))
    if document.date is None:
        value = get_field(document.metadata, options.date_field) if options.date_field else None
        apply_date_field(document, value, options.date_field, notes)
    elif type(document.date) is not datetime.date:  # A datetime or a string is read like any other spelling.
        document.metadata[DATE_KEY], document.date = document.date, None
    elif document.date not in list_readings(get_date_text(document)).values():
        document.metadata[DATE_KEY] = document.date.isoformat()
    return document


def get_date_text(document: Document) -> str:
    """Return the metadata's `date` as text, which is empty if the value is missing or a placeholder such as `NaT`."""
    return _format_date_value(document.metadata.get(DATE_KEY))


def parse_document_date(document: Document) -> datetime.date | None:
    """Return the `date`, or else the metadata's, of a `document` that no reader has validated.

    Raises:
        InputError: The date is not a day, or is ambiguous.
    """
    if not (text := _format_date_value(document.date) or get_date_text(document)):
        return None
    if day := parse_day(text):
        return day
    remedy = Remedy("Write it as year-month-day, such as 2020-05-07.")
    raise InputError(f"The date {_describe_unusable_date(text)}.", remedy)


def format_resolved_date(document: Document) -> str | None:
    """Return the ISO date of `document`, or `None` if it has none or its metadata alone gives the same day."""
    if document.date is None or document.date == parse_day(get_date_text(document)):
        return None
    return document.date.isoformat()


def pop_resolved_date(document: Document) -> None:
    """Move `RESOLVED_DATE_KEY` from the metadata to the date, if it is a reading of the metadata's ambiguous `date`."""
    if RESOLVED_DATE_KEY in document.metadata and is_ambiguous(text := get_date_text(document)):
        day = parse_day(str(document.metadata[RESOLVED_DATE_KEY]))
        if day in list_readings(text).values():
            document.date = day
            del document.metadata[RESOLVED_DATE_KEY]


def _format_date_value(value: object) -> str:
    text = str(value).strip()
    return "" if _EMPTY_DATE.fullmatch(text) else text


def _describe_unusable_date(text: str) -> str:
    cause = "is ambiguous: the day or the month may come first" if is_ambiguous(text) else "is not a day"
    return f"{text!r:.60} {cause}"


def _find_date_field(metadata: dict[str, Any]) -> str | None:
    """Return the path of the first field whose name suggests a date and whose value is a day."""
    candidates = ((path, value) for path, value in iterate_fields(metadata) if _DATE_FIELD_NAME.search(path))
    return next((path for path, value in candidates if list_readings(str(value))), None)


def _create_unread_date_note(path: str) -> Note:
    return Note(
        f"documents read without a date although the field '{path}' has one (", Option("date_field", path), " reads it)"
    )


def _get_unresolved_date(item: Document | Problem) -> str:
    return get_date_text(item) if isinstance(item, Document) and item.date is None else ""


def _set_date(item: Document | Problem, order: DateOrder | None, notes: Counter[str]) -> Document | Problem:
    """Set the date of `item`. An unusable date is counted, and the first of each kind is logged."""
    if isinstance(item, Problem) or not (text := _get_unresolved_date(item)):
        return item
    item.date = parse_day(text, order)
    if item.date is None:
        note = AMBIGUOUS_DATES_NOTE if is_ambiguous(text) else INVALID_DATES_NOTE
        notes[note] += 1
        if notes[note] == 1:
            message = f"the date {_describe_unusable_date(text)}, so the document is read without it"
            logger.warning("%s", Problem(item.source or item.id, item.line, message))
    return item
