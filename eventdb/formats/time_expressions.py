"""Time expressions as JSON, and their validation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, cast, get_args

from eventdb.documents import Document, Event, TimeExpression, TimeType
from eventdb.formats.offsets import OFFSETS_REMEDY, Span, trim_span
from eventdb.formats.source import UnreadableError
from eventdb.formats.span_records import decode_cell, get_span_offsets
from eventdb.remedies import Remedy

TIME_EXPRESSIONS_KEY = "time_expressions"
TIME_TYPES: tuple[TimeType, ...] = get_args(TimeType)

INVALID_TIME_EXPRESSIONS_NOTE = "predicted time expressions skipped because they are invalid"

_VALUE_PATTERNS = {"DURATION": re.compile(r"PT?[\dX]"), "TIME": re.compile(r"[\dXW-]*T")}
_RENAME_REMEDY = Remedy(f"Correct it, or rename the field '{TIME_EXPRESSIONS_KEY}' if it has another meaning.")


def pop_time_spans(record: dict[str, Any]) -> list[Span] | None:
    """Remove and return the time expressions of `record`, each as an event with the attributes `type` and `value`.

    The result is `None` if the field is missing, or is ordinary metadata because no item is an object with offsets.

    Raises:
        UnreadableError: Only some of the items have offsets.
    """
    items = decode_cell(record.get(TIME_EXPRESSIONS_KEY))
    if not isinstance(items, list):
        return None
    all_offsets = [get_span_offsets(item) if isinstance(item, dict) else None for item in items]
    if items and not any(all_offsets):
        return None
    del record[TIME_EXPRESSIONS_KEY]
    spans = []
    for item, offsets in zip(items, all_offsets, strict=True):
        if offsets is None:
            message = f"the time expression {item!r:.80} must have integers for 'start' and 'end'"
            raise UnreadableError(message, remedy=_RENAME_REMEDY)
        event = Event(*offsets, attributes={"type": item.get("type"), "value": item.get("value")})
        spans.append(Span(event, None if item.get("text") is None else str(item["text"])))
    return spans


def create_time_expression(start: int, end: int, time_type: object, value: object) -> TimeExpression:
    """Return an unvalidated time expression. A missing `time_type` is inferred from the TIMEX3 `value`."""
    value = "" if value is None else str(value)
    if not time_type:
        time_type = next((name for name, pattern in _VALUE_PATTERNS.items() if pattern.match(value)), "DATE")
    return TimeExpression(start, end, cast(TimeType, str(time_type).upper()), value)


def normalize_time_expressions(
    expressions: Iterable[TimeExpression], text: str, notes: Counter[str], *, is_gold: bool
) -> list[TimeExpression]:
    """Return the valid `expressions` of `text`, sorted and trimmed. The others are counted.

    Raises:
        UnreadableError: `is_gold` is set and an expression is invalid.
    """
    valid_expressions = []
    for expression in expressions:
        start, end, time_type, value = create_time_expression(*expression)
        offsets = trim_span(start, end, text)
        if offsets and time_type in TIME_TYPES:
            valid_expressions.append(TimeExpression(*offsets, time_type, value))
        elif not is_gold:
            notes[INVALID_TIME_EXPRESSIONS_NOTE] += 1
        elif offsets:
            raise UnreadableError(
                f"the time expression {text[start:end]!r:.40} has type={time_type!r:.40}, which is none of "
                f"{', '.join(TIME_TYPES)}",
                remedy=_RENAME_REMEDY,
            )
        else:
            raise UnreadableError(
                f"a time expression has start={start}, end={end}, which is no span of a {len(text)}-character text",
                remedy=OFFSETS_REMEDY,
            )
    return sorted(valid_expressions)


def format_time_expressions(document: Document) -> Iterator[dict[str, Any]]:
    """Yield the record of each time expression of `document`."""
    for start, end, time_type, value in document.time_expressions or ():
        yield {"start": start, "end": end, "text": document.text[start:end], "type": time_type, "value": value}
