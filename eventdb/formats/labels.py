"""Conversion between events and per-token labels, for the BIO and CoNLL-U formats."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote, unquote

from eventdb.documents import Event, Token
from eventdb.parsing.spans import DEFAULT_CLASS

OUTSIDE_LABEL = "O"
NO_LABELS = "none"
"""The value of `label_field` that reads documents without their labels."""
TIMEML_CLASSES = ("ASPECTUAL", "I_ACTION", "I_STATE", "OCCURRENCE", "PERCEPTION", "REPORTING", "STATE")

_OUTSIDE_LABELS = (OUTSIDE_LABEL, "o", "0", "_", "-", "")
_PREFIXED_LABEL = re.compile(r"([BIESLU])(?:-(.+))?", re.IGNORECASE)  # The BIO, BIOES and BILOU schemes.
# The classes of named entities in CoNLL-2003, OntoNotes and WNUT, of times, and of syntactic chunks.
_ENTITY_CLASS = re.compile(
    "PER|PERSON|ORG|ORGANI[SZ]ATION|CORPORATION|LOC|LOCATION|GPE|NORP|FAC|MISC|PRODUCT|WORK_OF_ART|LAW|LANGUAGE"
    "|DATE|TIME|TIMEX3?|MONEY|PERCENT|QUANTITY|ORDINAL|CARDINAL|NP|VP|PP|ADJP|ADVP|SBAR",
    re.IGNORECASE,
)


class LabelledSpan(NamedTuple):
    """A token's character offsets, with its label and the label's score."""

    start: int
    end: int
    label: str
    score: float | None = None


def is_unprefixed_class(label: str) -> bool:
    """Return whether `label` is an event class with no prefix such as `B-`."""
    return label not in _OUTSIDE_LABELS and not _PREFIXED_LABEL.fullmatch(label)


def has_entity_class(classes: Iterable[str]) -> bool:
    """Return whether any of `classes` is a well-known class of spans that are not events."""
    return any(map(_ENTITY_CLASS.fullmatch, classes))


def are_event_classes(classes: Collection[str]) -> bool:
    """Return whether `classes` is not empty, and has only TimeML's classes and the default class."""
    return bool(classes) and all(name.upper() in (*TIMEML_CLASSES, DEFAULT_CLASS) for name in classes)


def list_label_classes(labels: Sequence[str]) -> set[str] | None:
    """Return the classes in a column of `labels`, or `None` if it has other values, such as parts of speech."""
    values = set(labels).difference(_OUTSIDE_LABELS)
    matches = [match for match in map(_PREFIXED_LABEL.fullmatch, values) if match]
    classes = {match[2] or DEFAULT_CLASS for match in matches} | set(filter(is_unprefixed_class, values))
    outside_count = labels.count(OUTSIDE_LABEL)
    is_prefixed = len(matches) == len(values) and any(match[2] and match[1].isupper() for match in matches)
    is_mostly_outside = outside_count > 0 and 2 * outside_count >= len(labels)
    return classes if is_prefixed or is_mostly_outside or are_event_classes(values) else None


def decode_labels(spans: Iterable[LabelledSpan]) -> list[Event]:
    """Return the events that one sentence's `spans` encode. A label with no prefix is a single-token event."""
    events: list[Event] = []
    is_event_open = False
    for start, end, label, score in spans:
        if label in _OUTSIDE_LABELS:
            is_event_open = False
            continue
        match = _PREFIXED_LABEL.fullmatch(label)
        prefix, encoded_class = match.groups() if match else ("B", label)
        event_class = unquote(encoded_class or DEFAULT_CLASS)
        if is_event_open and prefix.upper() in "IEL" and events[-1].label == event_class:
            events[-1] = replace(events[-1], end=end)
        else:
            events.append(Event(start, end, event_class, score))
        is_event_open = prefix.upper() in "BI"
    return events


class LabelEncoder:
    """Assigns BIO labels to the tokens of one document, from its `events` sorted by start offset."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        self._start_offsets = [event.start for event in events]

    def encode_token(self, token: Token) -> tuple[str, Event | None]:
        """Return the label of `token`, with a percent-encoded class, and the event that it overlaps, if any."""
        index = bisect_right(self._start_offsets, token.end - 1) - 1
        if index < 0 or (event := self._events[index]).end <= token.start:
            return OUTSIDE_LABEL, None
        prefix = "B" if token.start <= event.start else "I"
        return f"{prefix}-{quote(event.label or DEFAULT_CLASS)}", event
