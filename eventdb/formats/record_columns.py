"""An event record as the cells of a table that has a row for each event."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import Any

from eventdb.dates import parse_day
from eventdb.documents import ROLES, Event
from eventdb.formats.attributes import (
    ARGUMENTS_KEY,
    DATE_BOUND_KEYS,
    HEAD_KEYS,
    INSTANCE_KEYS,
    list_arguments,
    locate_phrase,
)
from eventdb.formats.delimited import unescape_cell
from eventdb.formats.document_dates import RESOLVED_DATE_KEY
from eventdb.formats.offsets import get_offsets

RECORD_COLUMNS = (
    *(RESOLVED_DATE_KEY, *INSTANCE_KEYS, "factuality", "factuality_score"),
    *(*ROLES, *DATE_BOUND_KEYS, "date_source"),
)
RENAMED_COLUMN_PREFIX = "event_"
"""The prefix of a record column whose name a metadata column has."""
PHRASE_SEPARATOR = "; "

UNLOCATED_PHRASES_NOTE = "arguments skipped because the table's sentences do not contain them"
UNREADABLE_DATES_NOTE = "event dates skipped because they are ambiguous or invalid (write them as 2020-05-07)"

_TEXT_COLUMNS = (*INSTANCE_KEYS, "factuality", "date_source")


def format_record_cells(event: Event, text: str) -> dict[str, Any]:
    """Return the cells that differ from the attributes of `event`: each role's phrases in `text`, and typed dates."""
    cells: dict[str, Any] = dict.fromkeys(ROLES)
    for argument in list_arguments(event):
        if offsets := get_offsets(argument) or get_offsets(argument, HEAD_KEYS):
            role, phrase = argument["role"], text[offsets[0] : offsets[1]]
            cells[role] = f"{cells[role]}{PHRASE_SEPARATOR}{phrase}" if cells[role] else phrase
    for key in DATE_BOUND_KEYS:
        if value := event.attributes.get(key):
            cells[key] = date.fromisoformat(value)
    return cells


def select_record_cells(cells: Mapping[str, str]) -> dict[str, str]:
    """Return the non-empty record cells of a row. A column such as `location` is metadata in a table with no record."""
    if "factuality_score" not in cells:
        return {}
    values = (cells.get(RENAMED_COLUMN_PREFIX + name, cells.get(name)) for name in RECORD_COLUMNS)
    return {name: unescape_cell(value) for name, value in zip(RECORD_COLUMNS, values, strict=True) if value}


def parse_record_cells(cells: Mapping[str, str], event: Event, text: str, notes: Counter[str]) -> dict[str, Any]:
    """Return the attributes of `event` from the result of `select_record_cells`.

    A table has no offsets for arguments, so each is the occurrence of its phrase in `text` that is nearest to `event`.

    Raises:
        ValueError: The factuality score is not a number.
    """
    attributes: dict[str, Any] = {name: cells[name] for name in _TEXT_COLUMNS if name in cells}
    if "factuality_score" in cells:
        attributes["factuality_score"] = float(cells["factuality_score"].replace(",", "."))
        # The row has a record, so its empty cells are values.
        if cells.keys().isdisjoint(ROLES):
            attributes[ARGUMENTS_KEY] = []
        if cells.keys().isdisjoint(DATE_BOUND_KEYS):
            attributes.update(dict.fromkeys(DATE_BOUND_KEYS))
    for key in filter(cells.__contains__, DATE_BOUND_KEYS):
        if day := parse_day(cells[key]):
            attributes[key] = day.isoformat()
        else:  # A spreadsheet saves dates in the order of its locale.
            notes[UNREADABLE_DATES_NOTE] += 1
    for role in filter(cells.__contains__, ROLES):
        is_one_phrase = PHRASE_SEPARATOR in cells[role] and locate_phrase(cells[role], event, text)
        for phrase in [cells[role]] if is_one_phrase else cells[role].split(PHRASE_SEPARATOR):
            if offsets := locate_phrase(phrase, event, text):
                attributes.setdefault(ARGUMENTS_KEY, []).append({"role": role, "start": offsets[0], "end": offsets[1]})
            else:
                notes[UNLOCATED_PHRASES_NOTE] += 1
    return attributes
