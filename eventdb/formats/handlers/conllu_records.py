"""Event records and time expressions as attributes in CoNLL-U's MISC column. Offsets count the text's characters."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from eventdb.documents import ROLES, Event, TimeExpression
from eventdb.formats.attributes import (
    ARGUMENTS_KEY,
    DATE_BOUND_KEYS,
    HEAD_KEYS,
    PHRASE_KEYS,
    RECORD_KEYS,
    has_unknown_date,
    list_arguments,
)
from eventdb.formats.offsets import get_offsets
from eventdb.formats.source import UnreadableError
from eventdb.formats.time_expressions import create_time_expression

TIME_NAME = "Timex"

_NAME_BY_KEY = {key: key.title().replace("_", "") for key in RECORD_KEYS if key != ARGUMENTS_KEY}
_NO_ARGUMENTS = ("Arguments", "None")
_UNKNOWN_DATE = ("Date", "Unknown")
_ARGUMENT = re.compile(r"(?:(\d+)-(\d+))?(?:/(\d+)-(\d+))?")
_TIME_EXPRESSION = re.compile(r"(\d+)-(\d+):(\w+):(.*)")


def format_record_misc(event: Event) -> dict[str, str]:
    """Return the MISC attributes of the first token of `event`, such as `Tense=PAST` and `Agent=0-12/5-12`."""
    attributes = event.attributes
    misc = {name: quote(str(attributes[key])) for key, name in _NAME_BY_KEY.items() if attributes.get(key) is not None}
    for argument in list_arguments(event):
        phrase, head = get_offsets(argument), get_offsets(argument, HEAD_KEYS)
        if value := (f"{phrase[0]}-{phrase[1]}" if phrase else "") + (f"/{head[0]}-{head[1]}" if head else ""):
            name = argument["role"].title()
            misc[name] = f"{misc[name]},{value}" if name in misc else value
    if attributes.get(ARGUMENTS_KEY) == []:
        misc.update([_NO_ARGUMENTS])
    if has_unknown_date(event):
        misc.update([_UNKNOWN_DATE])
    return misc


def parse_record_misc(misc: Mapping[str, str | None]) -> dict[str, Any]:
    """Invert `format_record_misc`. Raises `UnreadableError` if an argument is malformed."""
    attributes: dict[str, Any] = {
        key: unquote(value) for key, name in _NAME_BY_KEY.items() if (value := misc.get(name))
    }
    with suppress(KeyError, ValueError):  # Validation reports a score that is not a number.
        attributes["factuality_score"] = float(attributes["factuality_score"])
    arguments: list[dict[str, Any]] = []
    for role in ROLES:
        for match in _match_items(misc, role.title(), _ARGUMENT, "0-12/5-12"):
            offsets = zip((*PHRASE_KEYS, *HEAD_KEYS), match.groups(), strict=True)
            arguments.append({"role": role, **{key: int(offset) for key, offset in offsets if offset}})
    arguments.sort(key=lambda argument: argument.get("start", argument.get("head_start", 0)))
    if arguments or _NO_ARGUMENTS in misc.items():
        attributes[ARGUMENTS_KEY] = arguments
    return dict.fromkeys(DATE_BOUND_KEYS) | attributes if _UNKNOWN_DATE in misc.items() else attributes


def format_time_misc(expressions: Iterable[TimeExpression]) -> str:
    """Return the value of `TIME_NAME` for the token in which `expressions` start."""
    return ",".join(
        f"{start}-{end}:{time_type}:{quote(value, safe=':')}" for start, end, time_type, value in expressions
    )


def parse_time_misc(misc: Mapping[str, str | None]) -> list[TimeExpression]:
    """Invert `format_time_misc`. Raises `UnreadableError` if the value is malformed."""
    return [
        create_time_expression(int(match[1]), int(match[2]), match[3], unquote(match[4]))
        for match in _match_items(misc, TIME_NAME, _TIME_EXPRESSION, "44-51:DATE:2020-05-05")
    ]


def _match_items(
    misc: Mapping[str, str | None], name: str, pattern: re.Pattern[str], example: str
) -> list[re.Match[str]]:
    items = value.split(",") if (value := misc.get(name)) else []
    matches = list(filter(None, map(pattern.fullmatch, items)))
    if len(matches) < len(items):
        raise UnreadableError(f"the MISC attribute {name}={value!r:.60} does not have the form {example}")
    return matches
