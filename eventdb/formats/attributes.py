"""The attributes of an event record: their names, their validation, and their form in outputs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from eventdb.dates import parse_day
from eventdb.documents import FACTUALITIES, ROLES, DateSource, Event
from eventdb.formats.offsets import OFFSETS_REMEDY, Span, get_offsets, is_quote_match, splits_word, trim_span
from eventdb.formats.source import UnreadableError
from eventdb.remedies import Remedy

ARGUMENTS_KEY = "arguments"
DATE_BOUND_KEYS = ("date_start", "date_end")
INSTANCE_KEYS = ("tense", "aspect", "polarity")
RECORD_KEYS = (
    *INSTANCE_KEYS,
    "factuality",
    "factuality_score",
    ARGUMENTS_KEY,
    *DATE_BOUND_KEYS,
    "date_source",
    "event_time",
)
"""The attributes that outputs have, in their order. Only gold labels have `event_time`."""
PHRASE_KEYS = ("start", "end")
HEAD_KEYS = ("head_start", "head_end")
VALUES_BY_ATTRIBUTE: dict[str, tuple[str, ...]] = {
    "tense": ("PAST", "PRESENT", "FUTURE", "INFINITIVE", "PRESPART", "PASTPART", "NONE"),
    "aspect": (
        *("PROGRESSIVE", "PERFECTIVE", "PERFECTIVE_PROGRESSIVE"),
        *("IMPERFECTIVE", "IMPERFECTIVE_PROGRESSIVE", "NONE"),
    ),
    "polarity": ("POS", "NEG"),
    "factuality": FACTUALITIES,
    "date_source": get_args(DateSource),
}
MAX_FACTUALITY_SCORE = 3

INVALID_ATTRIBUTES_NOTE = "predicted attributes and arguments skipped because they are invalid"
UNKNOWN_ROLES_NOTE = f"arguments kept unchecked because their role is none of {', '.join(ROLES)}"

_MAX_PHRASE_DISTANCE = 5000
_RENAME_REMEDY = Remedy("Correct it, or rename the attribute if it has another meaning.")


def format_attributes(event: Event, text: str) -> dict[str, Any]:
    """Return the attributes of `event` that are in `RECORD_KEYS`. Each phrase gets its words from `text`."""
    attributes = event.attributes
    record = {key: attributes[key] for key in RECORD_KEYS if key in attributes}
    if isinstance(arguments := record.get(ARGUMENTS_KEY), list):
        record[ARGUMENTS_KEY] = [_add_text(argument, text) for argument in arguments]
    return record


def list_arguments(event: Event) -> list[dict[str, Any]]:
    """Return the arguments of `event` that have one of `ROLES`."""
    arguments = event.attributes.get(ARGUMENTS_KEY)
    return list(filter(_has_known_role, arguments)) if isinstance(arguments, list) else []


def has_unknown_date(event: Event) -> bool:
    """Return whether `event` has a date attribute and no bound, which differs from an event that nobody has dated."""
    bounds = [event.attributes[key] for key in DATE_BOUND_KEYS if key in event.attributes]
    return bool(bounds) and not any(bounds)


def iterate_argument_spans(event: Event) -> Iterator[tuple[dict[str, Any], tuple[str, str], Span]]:
    """Yield each phrase and head of the arguments of `event`, with its argument and the keys of its offsets."""
    for argument in list_arguments(event):
        quote = None if argument.get("text") is None else str(argument["text"])
        for keys in (PHRASE_KEYS, HEAD_KEYS):
            if offsets := get_offsets(argument, keys):
                yield argument, keys, Span(Event(*offsets), quote if keys == PHRASE_KEYS else None)


def locate_phrase(phrase: str, event: Event, text: str) -> tuple[int, int] | None:
    """Return the offsets of the occurrence of `phrase` in `text` that is nearest to `event` and splits no word."""
    starts = []
    start = max(event.start - _MAX_PHRASE_DISTANCE, 0) - 1
    while phrase and (start := text.find(phrase, start + 1, event.end + _MAX_PHRASE_DISTANCE)) >= 0:
        if not splits_word(start, start + len(phrase), text):
            starts.append(start)
    if not starts:
        return None
    start = min(starts, key=lambda start: max(start - event.end, event.start - start - len(phrase)))
    return start, start + len(phrase)


def normalize_attributes(event: Event, text: str, notes: Counter[str], *, is_gold: bool) -> None:
    """Validate the record in the attributes of `event`, and normalize it in place.

    Dates become ISO strings, and categories get their standard case. Arguments are trimmed, and lose their `text`,
    which their offsets imply. A value from another tagset is kept and counted, and an invalid value of a prediction
    is removed and counted.

    Raises:
        UnreadableError: `is_gold` is set and a value is invalid.
    """

    def reject_value(error: UnreadableError) -> None:
        if is_gold:
            message = f"in the event {text[event.start : event.end]!r:.40} at start={event.start}, {error}"
            raise UnreadableError(message, remedy=error.remedy or _RENAME_REMEDY)
        notes[INVALID_ATTRIBUTES_NOTE] += 1

    attributes = event.attributes
    for key in [key for key in RECORD_KEYS if attributes.get(key) is not None]:
        try:
            attributes[key] = _normalize_value(key, attributes, notes)
        except UnreadableError as error:
            reject_value(error)
            del attributes[key]
    if arguments := attributes.get(ARGUMENTS_KEY):
        attributes[ARGUMENTS_KEY] = []
        for argument in arguments:
            try:
                attributes[ARGUMENTS_KEY].append(_normalize_argument(argument, event, text, notes))
            except UnreadableError as error:
                reject_value(error)


def _normalize_value(key: str, attributes: Mapping[str, Any], notes: Counter[str]) -> Any:
    value = attributes[key]
    if key in VALUES_BY_ATTRIBUTE:
        return _normalize_category(key, value, notes)
    if key in DATE_BOUND_KEYS:
        if value == "":
            return None
        if not (day := parse_day(str(value))):
            raise UnreadableError(f"{key}={value!r:.60} is not an unambiguous day such as 2020-05-07")
        if key == "date_end" and day.isoformat() < (attributes.get("date_start") or ""):
            raise UnreadableError(f"date_end={day} precedes date_start={attributes['date_start']}")
        return day.isoformat()
    if key == "factuality_score" and not (type(value) in (int, float) and abs(value) <= MAX_FACTUALITY_SCORE):
        raise UnreadableError(f"{key}={value!r:.60} is not a number from -3 to 3")
    if key == ARGUMENTS_KEY and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise UnreadableError(f"{key}={value!r:.60} is not a list of objects, each with a role and offsets")
    if key == "event_time" and not isinstance(value, str):
        raise UnreadableError(f"{key}={value!r:.60} is not a string such as 'before2020-05-07'")
    return value


def _normalize_category(key: str, value: Any, notes: Counter[str]) -> Any:
    categories, text = VALUES_BY_ATTRIBUTE[key], str(value).strip()
    for spelling in (text.upper(), text.lower()):
        if spelling in categories:
            return spelling
    notes[f"events kept although their {key} is none of {', '.join(categories)}"] += 1
    return value


def _normalize_argument(argument: dict[str, Any], event: Event, text: str, notes: Counter[str]) -> dict[str, Any]:
    if not _has_known_role(argument):
        notes[UNKNOWN_ROLES_NOTE] += 1
        return argument
    role, quote = argument["role"], argument.get("text")
    result = {key: value for key, value in argument.items() if key not in (*PHRASE_KEYS, *HEAD_KEYS, "text")}
    for keys in (PHRASE_KEYS, HEAD_KEYS):
        if all(argument.get(key) is None for key in keys):
            continue
        offsets = get_offsets(argument, keys)
        if not offsets or not (trimmed_offsets := trim_span(*offsets, text)):
            values = ", ".join(f"{key}={argument.get(key)!r:.20}" for key in keys)
            message = f"the {role} has {values}, which is no span of a {len(text)}-character text"
            raise UnreadableError(message, remedy=OFFSETS_REMEDY)
        if keys == PHRASE_KEYS and quote is not None and not is_quote_match(str(quote), Event(*offsets), text):
            message = f"the {role} {quote!r:.60} has the offsets of {text[slice(*offsets)]!r:.60}"
            raise UnreadableError(message, remedy=OFFSETS_REMEDY)
        result.update(zip(keys, trimmed_offsets, strict=True))
    if "start" in result or "head_start" in result:
        return result
    if not (offsets := locate_phrase(str(quote or "").strip(), event, text)):
        raise UnreadableError(f"the {role} needs start and end, head_start and head_end, or a text that is nearby")
    return result | dict(zip(PHRASE_KEYS, offsets, strict=True))


def _has_known_role(argument: Any) -> bool:
    return isinstance(argument, dict) and argument.get("role") in ROLES


def _add_text(argument: Any, text: str) -> Any:
    if not _has_known_role(argument) or "text" in argument or not (offsets := get_offsets(argument, PHRASE_KEYS)):
        return argument
    start, end = offsets
    return {"role": argument["role"], "start": start, "end": end, "text": text[start:end]} | argument
