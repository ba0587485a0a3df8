"""One span as JSON: an object with offsets and a class, or an array of start, end and class."""

import ast
import json
import re
from typing import Any

from eventdb.documents import Event
from eventdb.formats.labels import NO_LABELS
from eventdb.formats.offsets import Span, get_offsets
from eventdb.formats.source import UnreadableError
from eventdb.remedies import Option, Remedy

EVENT_KEYS = ("start", "end", "text", "class", "score")

_CLASS_KEYS = ("class", "label", "type", "labels")
_OFFSET_KEY_ALIASES = (
    ("start_offset", "end_offset"),
    ("start_char", "end_char"),
    ("startOffset", "endOffset"),
    ("begin", "end"),
)
_ARRAY_START = re.compile(r"""\s*\[\s*([][{("']|\d+\s*[],\d])""")
_NUMPY_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++""")
_NUMPY_ARRAY = re.compile(rf"\s*\[\s*(?:(?:{_NUMPY_ITEM.pattern})\s*)++\]\s*")
_MAX_LITERAL_LENGTH = 1_000_000


def decode_cell(value: Any) -> Any:
    """Return the array in a string of JSON or, as pandas writes it, of Python or NumPy. Other values are unchanged."""
    if not isinstance(value, str) or not _ARRAY_START.match(value):
        return value
    try:
        return json.loads(value, strict=False)
    except (ValueError, RecursionError):
        pass
    # NumPy prints no commas, so Python would concatenate the strings.
    literal = f"[{','.join(_NUMPY_ITEM.findall(value))}]" if _NUMPY_ARRAY.fullmatch(value) else value.strip()
    try:
        return ast.literal_eval(literal) if len(value) <= _MAX_LITERAL_LENGTH else value
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return value


def list_span_classes(items: list[Any]) -> set[str] | None:
    """Return the classes of `items`, or `None` if they do not start like spans. `parse_span` validates them."""
    if not items or not all(map(_is_offset, map(_to_object(items[0]).get, ("start", "end")))):
        return None
    classes: set[str] = set()
    for record in map(_to_object, items):
        for value in map(record.get, _CLASS_KEYS):
            classes.update(str(name) for name in (value if isinstance(value, list) else [value]) if name is not None)
    return classes


def parse_span(item: Any) -> Span:
    """Convert `item` to a span. Its other keys are the event's attributes.

    Raises:
        UnreadableError: `item` has no offsets, or a class that is not one string.
    """
    record = _to_object(item)
    offsets = get_offsets(record)
    label = _pop_class(record)
    if offsets is None or not isinstance(label, str | None):
        raise UnreadableError(
            "each event must have integers for 'start' and 'end', and a string for any 'class'",
            remedy=Remedy("Correct it, or read only the text with ", Option("label_field", NO_LABELS), "."),
        )
    score = record["score"] if isinstance(record.get("score"), int | float) else None
    attributes = {key: value for key, value in record.items() if key not in EVENT_KEYS}
    return Span(Event(*offsets, label, score, attributes), None if record.get("text") is None else str(record["text"]))


def get_span_offsets(item: Any) -> tuple[int, int] | None:
    """Return the offsets of `item`, under any of their usual names, or `None` if it has none."""
    return get_offsets(_to_object(item))


def _to_object(item: Any) -> dict[str, Any]:
    """Return a copy of `item` with the keys `start` and `end`, which is empty if `item` cannot be a span."""
    if isinstance(item, dict):
        record = dict(item)
        if "start" not in record:
            for start_key, end_key in _OFFSET_KEY_ALIASES:
                if start_key in record and end_key in record:
                    record["start"], record["end"] = record.pop(start_key), record.pop(end_key)
                    break
        return record
    match item:
        case [start, end] | [start, end, None]:
            return {"start": start, "end": end}
        case [start, end, str() | list() as label]:
            return {"start": start, "end": end, "class": label}
        case [start, end, str(label), str(text)]:
            return {"start": start, "end": end, "class": label, "text": text}
    return {}


def _is_offset(value: Any) -> bool:
    return value.isdecimal() if isinstance(value, str) else isinstance(value, int | float) and value % 1 == 0


def _pop_class(record: dict[str, Any]) -> Any:
    key = "class" if "class" in record else None
    for value_type in (str, list):
        key = key or next((key for key in _CLASS_KEYS if isinstance(record.get(key), value_type)), None)
    label = record.pop(key) if key else None
    if not isinstance(label, list):
        return label
    if len(label) > 1:
        raise UnreadableError(
            f"a span has several classes, {label!r:.100}",
            remedy=Remedy("Keep one class, or read only the text with ", Option("label_field", NO_LABELS), "."),
        )
    return label[0] if label else None
