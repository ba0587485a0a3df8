"""Formatting of values for terminals, HTML pages and JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from typing import Any

# The C0 and C1 controls except tab and line feed, and the bidirectional embeddings, overrides and isolates.
_CONTROL_CHARACTER = re.compile("[\0-\x08\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_LIST_ITEMS = 12
_JSON_CHUNK_SIZE = 1000


def escape_control_characters(text: str) -> str:
    """Return `text` with CRLF converted to LF, and control characters other than LF and tab replaced by U+FFFD."""
    return _CONTROL_CHARACTER.sub("\ufffd", text.replace("\r\n", "\n"))


def format_value(value: Any) -> str:
    """Return an abbreviated single-line representation of `value`, which may have any type that a query returns."""
    match value:
        case None:
            return ""
        case float():
            return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.1e}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S}"
        case list() | tuple():
            truncation_marker = f", ... ({len(value):,} in all)" if len(value) > _MAX_LIST_ITEMS else ""
            return ", ".join(map(format_value, value[:_MAX_LIST_ITEMS])) + truncation_marker
        case dict():
            return ", ".join(f"{format_value(key)}={format_value(item)}" for key, item in value.items())
    return escape_control_characters(str(to_json_value(value)).replace("\r", " ").replace("\n", " ").replace("\t", " "))


def to_json_value(value: Any) -> int | float | str:
    """Convert `value`, whose type JSON lacks, to a number or a string. Use this as `default` in `json.dumps`."""
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    if isinstance(value, bytes):
        return value.hex()
    return value.isoformat() if isinstance(value, date) else str(value)


def format_json(value: object, *, indent: int | None = None, ensure_ascii: bool = True) -> str:
    """Return `value` as JSON. That has no NaN or infinity, so they become strings."""
    try:
        return json.dumps(value, default=to_json_value, indent=indent, ensure_ascii=ensure_ascii, allow_nan=False)
    except ValueError:
        finite_value = json.loads(json.dumps(value, default=to_json_value), parse_constant=str)
        return json.dumps(finite_value, indent=indent, ensure_ascii=ensure_ascii)


def format_json_array(items: Iterable[Any], format_chunk: Callable[[list[Any]], str]) -> Iterator[str]:
    """Yield a JSON array in parts. `format_chunk` serializes each chunk of `items` as an array."""
    yield "["
    remaining_items, separator = iter(items), ""
    while chunk := list(islice(remaining_items, _JSON_CHUNK_SIZE)):
        yield separator + format_chunk(chunk)[1:-1]
        separator = ", "
    yield "]"
