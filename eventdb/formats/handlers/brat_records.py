"""Event records and time expressions in the brat files that eventdb writes.

An argument is a span that a relation links to its event, and a time expression is a span with a note. There are no
event frames, so that a span that a user adds needs none. Categories are attributes, and other values are in the notes.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from eventdb.documents import ROLES, Document, Event, TimeExpression
from eventdb.formats.attributes import ARGUMENTS_KEY, HEAD_KEYS, INSTANCE_KEYS, RECORD_KEYS, list_arguments
from eventdb.formats.offsets import get_offsets
from eventdb.formats.time_expressions import create_time_expression
from eventdb.parsing.spans import DEFAULT_CLASS

ARGUMENT_TYPE = "Argument"
TIME_TYPE = "TIMEX3"

_ATTRIBUTE_KEYS = (*INSTANCE_KEYS, "factuality")
_NOTE_KEYS = tuple(key for key in RECORD_KEYS if key not in (*_ATTRIBUTE_KEYS, ARGUMENTS_KEY))
_OWN_NOTE = re.compile(r'\tAnnotatorNotes T\S*\t\{"(class|type)": [^\r\n]*, "(score|value)": ')
_NOTE_LINE = re.compile(r"^#\S*\tAnnotatorNotes (T\S*)\t(\{.*\})", re.MULTILINE)
_ATTRIBUTE_LINE = re.compile(r"^A\S*\t(\S+) (T\S*) (\S+)", re.MULTILINE)
_RELATION_LINE = re.compile(r"^R\S*\t(\S+) Arg1:(T\S*) Arg2:(T\S*)", re.MULTILINE)
_LINE_CONTENT = re.compile(r"[^\r\n]+")


class _AnnotationFile:
    """The lines of a `.ann` file for `text`."""

    def __init__(self, text: str) -> None:
        self.lines: list[str] = []
        self._text = text
        self._counts = dict.fromkeys("T#AR", 0)

    def add_line(self, prefix: str, content: str) -> str:
        """Append an annotation with the next id that has `prefix`, and return that id."""
        self._counts[prefix] += 1
        annotation_id = f"{prefix}{self._counts[prefix]}"
        self.lines.append(f"{annotation_id}\t{content}\n")
        return annotation_id

    def add_span(self, span_type: str, start: int, end: int, note: dict[str, Any]) -> str:
        """Append a span, with a fragment for each line, and any `note`. Returns the span's id."""
        fragments = list(_LINE_CONTENT.finditer(self._text, start, end))
        offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        span_id = self.add_line("T", f"{span_type} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}")
        if note:
            self.add_line("#", f"AnnotatorNotes {span_id}\t{json.dumps(note)}")
        return span_id


def format_annotations(document: Document) -> str:
    """Return the `.ann` file of `document`. Its events come first."""
    file, events = _AnnotationFile(document.text), document.events or []
    event_ids = []
    for event in events:
        note: dict[str, Any] = {"class": event.label, "score": event.score}
        note.update((key, event.attributes[key]) for key in _NOTE_KEYS if key in event.attributes)
        if event.attributes.get(ARGUMENTS_KEY) == []:  # Without it, the arguments would be unannotated.
            note[ARGUMENTS_KEY] = []
        event_ids.append(file.add_span(re.sub(r"\W", "_", event.label or DEFAULT_CLASS), event.start, event.end, note))
    argument_ids: dict[object, str] = {}
    for event_id, event in zip(event_ids, events, strict=True):
        for key in _ATTRIBUTE_KEYS:
            if words := str(event.attributes.get(key) or "").split():
                file.add_line("A", f"{key} {event_id} {'_'.join(words)}")
        for argument in list_arguments(event):
            phrase, head = get_offsets(argument), get_offsets(argument, HEAD_KEYS)
            if not (offsets := phrase or head):
                continue
            if (phrase, head) not in argument_ids:
                head_note = dict(zip(HEAD_KEYS, head, strict=True)) if head else {}
                argument_ids[phrase, head] = file.add_span(ARGUMENT_TYPE, *offsets, head_note)
            file.add_line("R", f"{argument['role']} Arg1:{event_id} Arg2:{argument_ids[phrase, head]}")
    for start, end, time_type, value in document.time_expressions or ():
        file.add_span(TIME_TYPE, start, end, {"type": time_type, "value": value})
    return "".join(file.lines)


def has_own_notes(annotations: str) -> bool:
    """Return whether eventdb wrote `annotations`, whether or not they still have their `.meta` file."""
    return bool(_OWN_NOTE.search(annotations))


def parse_notes(annotations: str) -> dict[str, dict[str, Any]]:
    """Return the notes in `annotations` that are JSON objects, by span id."""
    notes_by_id = {}
    for span_id, content in _NOTE_LINE.findall(annotations):
        with suppress(ValueError, RecursionError):  # A user may have edited the note.
            notes_by_id[span_id] = json.loads(content)
    return notes_by_id


def parse_records(annotations: str, spans: Sequence[tuple[str, Event]]) -> tuple[list[Event], list[TimeExpression]]:
    """Invert `format_annotations`, given each text-bound annotation as an event, with its id."""
    notes_by_id, span_by_id = parse_notes(annotations), dict(spans)
    events, expressions = [], []
    for span_id, span in spans:
        note = notes_by_id.get(span_id, {})
        if "class" in note or span.label not in (ARGUMENT_TYPE, TIME_TYPE):
            span.attributes.update((key, note[key]) for key in _NOTE_KEYS if key in note)
            if note.get(ARGUMENTS_KEY) == []:
                span.attributes[ARGUMENTS_KEY] = []
            events.append(span)
        elif span.label == TIME_TYPE:
            expressions.append(create_time_expression(span.start, span.end, note.get("type"), note.get("value")))
    for key, span_id, value in _ATTRIBUTE_LINE.findall(annotations):
        if key in _ATTRIBUTE_KEYS and span_id in span_by_id:
            span_by_id[span_id].attributes[key] = value
    for role, event_id, argument_id in _RELATION_LINE.findall(annotations):
        if role in ROLES and event_id in span_by_id and argument_id in span_by_id:
            span = span_by_id[argument_id]
            argument = {"role": role, "start": span.start, "end": span.end}
            head = get_offsets(notes_by_id.get(argument_id, {}), HEAD_KEYS)
            if head and span.start <= head[0] < head[1] <= span.end:  # A user may have moved the span.
                argument.update(zip(HEAD_KEYS, head, strict=True))
            span_by_id[event_id].attributes.setdefault(ARGUMENTS_KEY, []).append(argument)
    return events, expressions
