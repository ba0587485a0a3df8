"""brat standoff: a `.txt` file, a `.ann` file of annotations, and optionally a `.meta` file with the eventdb header."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from eventdb.documents import Document, Event
from eventdb.formats.destination import Destination
from eventdb.formats.handlers.brat_records import format_annotations, has_own_notes, parse_notes, parse_records
from eventdb.formats.header import apply_header, format_header
from eventdb.formats.labels import NO_LABELS
from eventdb.formats.notes import Note
from eventdb.formats.offsets import OFFSETS_REMEDY, OffsetConverter, create_crlf_converter, create_utf16_converter
from eventdb.formats.source import STANDOFF_SUFFIXES, AnnotationLister, Source, UnreadableError
from eventdb.formats.validation import EMPTY_SPANS_NOTE
from eventdb.parsing.spans import DEFAULT_CLASS
from eventdb.remedies import Option, Remedy

SKIPPED_ENTITIES_NOTE = Note(
    "spans skipped as entities because no event frame has their type (to read them, list the types, with commas, in ",
    Option("label_field"),
    ")",
)
TRUNCATED_SPANS_NOTE = "discontinuous annotations truncated to their first fragment"

_SPAN_LINE = re.compile(r"(T\S*)\t *(\S+) +(\d+ +\d+(?: *; *\d+ +\d+)*) *(?:\t(.*))?")
_FRAME_LINE = re.compile(r"^E\S*\t([^:\s]+):(T\S*)", re.MULTILINE)
_SPAN_TYPE = re.compile(r"^T\S*\t *(\S+)", re.MULTILINE)


class _Span(NamedTuple):
    """A text-bound annotation. `fragments` are start and end offsets, in the order of the file."""

    id: str
    type: str
    fragments: list[tuple[int, int]]
    text: str | None


class _SpanAligner:
    """Converts annotation offsets to offsets in `text`, whichever way the annotation tool counted characters."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._converters: list[OffsetConverter] = [
            int,
            create_crlf_converter(text),  # Line endings were converted to CRLF after annotation.
            create_utf16_converter(text),
            lambda offset: offset - 1,  # The tool counted a byte-order mark.
        ]

    def align_span(self, span: _Span) -> list[tuple[int, int]] | None:
        """Return the sorted fragments at which the text matches `span`, or `None` if there are none."""
        if span.text is None:
            return sorted(span.fragments)
        expected_words = span.text.split()
        # brat accepts a comment after the text, and the fragments that it joined without a space before version 1.3.
        for allows_comment, separator, convert_offset in product((False, True), (" ", ""), self._converters):
            fragments = [(convert_offset(start), convert_offset(end)) for start, end in span.fragments]
            words = separator.join(self._text[start:end] for start, end in fragments).split()
            if words and words == (expected_words[: len(words)] if allows_comment else expected_words):
                return sorted(fragments)
        (start, end), *other_fragments = span.fragments
        words = self._text[start:end].split()
        # Other tools quote a discontinuous span with an ellipsis, or with the text between its fragments.
        return sorted(span.fragments) if other_fragments and words and words == expected_words[: len(words)] else None


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the one document that `source` and its siblings describe."""
    siblings = source.siblings
    if ".txt" not in siblings or ".ann" not in siblings:
        raise UnreadableError("brat requires a .txt file and a .ann file with the same name, in the same directory")
    text = siblings[".txt"].read_text()
    document = siblings[".txt"].create_document(text)
    with source.suppress_optional_label_errors():
        annotations = siblings[".ann"].read_text()
        if (".meta" in siblings or has_own_notes(annotations)) and not source.options.label_field:
            document.events, expressions = parse_records(annotations, _parse_spans(source, annotations, text, None))
            document.time_expressions = expressions or None
        else:  # In a directory with event frames, spans of other types are arguments.
            frame_types = _find_types(source.list_annotation_files, _FRAME_LINE, (".ann",))
            document.events = parse_events(source, annotations, text, frame_types or None)
    if ".meta" in siblings:
        apply_header(document, siblings[".meta"].read_text())
    if source.options.label_field:  # Only spans of its types were read.
        document.time_expressions = None
    yield document


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write a `.txt`, a `.ann` and a `.meta` file for each of `documents` in the directory `destination`."""
    destination.write_files(documents, _format_files)


def parse_events(source: Source, annotations: str, text: str, frame_types: set[str] | None) -> list[Event] | None:
    """Return the events in standoff `annotations`: the spans of the types in `label_field`, if it is set.

    Args:
        source: The file.
        annotations: The content of the annotation file.
        text: The document's text.
        frame_types: The types that are events even without a frame. If `None`, a file with no frames has only events.

    Raises:
        UnreadableError: A span is malformed or does not match `text`, or `label_field` matches no type.
    """
    if source.options.label_field == NO_LABELS:
        return None
    return [event for _, event in _parse_spans(source, annotations, text, frame_types)]


def _parse_spans(source: Source, annotations: str, text: str, frame_types: set[str] | None) -> list[tuple[str, Event]]:
    """Return the result of `parse_events`, with the id of each span."""
    label_field = source.options.label_field
    selected_types = {name.strip().lower() for name in label_field.split(",")} if label_field else None
    if selected_types:
        _check_types_exist(source, annotations, selected_types)
    lines = re.split("\r\n|\r|\n", annotations)
    trigger_ids = {match[2] for match in map(_FRAME_LINE.match, lines) if match}
    has_frames = bool(trigger_ids) or frame_types is not None
    notes_by_id = parse_notes("\n".join(lines))
    aligner = _SpanAligner(text)
    events = []
    for line_number, line in enumerate(lines, 1):
        if not line.startswith("T"):
            continue
        span = _parse_span(line, line_number)
        has_default_class = span.type.upper() == DEFAULT_CLASS
        if selected_types is not None:
            if span.type.lower() not in selected_types:
                source.notes[f"spans skipped because their type is '{span.type}'"] += 1
                continue
        elif has_frames and not (span.id in trigger_ids or span.type in (frame_types or ()) or has_default_class):
            source.notes[SKIPPED_ENTITIES_NOTE] += 1
            continue
        if all(start <= end <= len(text) and not text[start:end].strip() for start, end in span.fragments) and (
            not span.text or span.fragments[0][0] == span.fragments[0][1]
        ):
            source.notes[EMPTY_SPANS_NOTE] += 1
            continue
        fragments = aligner.align_span(span)
        if fragments is None:
            start, end = span.fragments[0]
            raise UnreadableError(
                f"the span {span.text!r:.60} has start={start}, end={end}, where the text is {text[start:end]!r:.60}",
                line_number,
                OFFSETS_REMEDY,
            )
        # brat splits a continuous span at a line break.
        is_discontinuous = any(text[end:start].strip() for (_, end), (start, _) in pairwise(fragments))
        if is_discontinuous:
            source.notes[TRUNCATED_SPANS_NOTE] += 1
        label: str | None = DEFAULT_CLASS if has_default_class else span.type
        score = None
        match notes_by_id.get(span.id):
            case {"class": str() | None as note_label, "score": int() | float() | None as note_score}:
                label, score = note_label, note_score
        events.append((span.id, Event(fragments[0][0], fragments[0 if is_discontinuous else -1][1], label, score)))
    return events


def _check_types_exist(source: Source, annotations: str, selected_types: set[str]) -> None:
    """Raise `UnreadableError` if no span in the directory has one of the lower-case `selected_types`."""
    types = {
        *_SPAN_TYPE.findall(annotations),
        *_find_types(source.list_annotation_files, _SPAN_TYPE, STANDOFF_SUFFIXES),
    }
    if selected_types.isdisjoint(map(str.lower, types)):
        raise UnreadableError(
            f"no span in the directory has the type '{source.options.label_field}'",
            remedy=Remedy("Set ", Option("label_field"), f" to one of {', '.join([*sorted(types), NO_LABELS])}."),
        )


@lru_cache(maxsize=16)
def _find_types(
    list_annotation_files: AnnotationLister, pattern: re.Pattern[str], suffixes: tuple[str, ...]
) -> set[str]:
    """Return the first group of each match of `pattern` in a directory's files that have one of `suffixes`."""
    types: set[str] = set()
    for source in list_annotation_files():
        if source.suffix not in suffixes:
            continue
        with suppress(OSError, UnicodeError, UnreadableError):  # The error is reported when that document is read.
            types.update(match[1] for match in pattern.finditer(source.read_text()))
    return types


def _parse_span(line: str, line_number: int) -> _Span:
    match = _SPAN_LINE.fullmatch(line.rstrip())
    if not match:
        raise UnreadableError(
            "a span in the annotation file does not match 'T1<tab>Type start end<tab>text'", line_number
        )
    span_id, span_type, fragments, span_text = match.groups()
    offsets = list(map(int, fragments.replace(";", " ").split()))
    return _Span(span_id, span_type, list(zip(offsets[::2], offsets[1::2], strict=True)), span_text)


def _format_files(document: Document) -> dict[str, str]:
    return {".txt": document.text, ".ann": format_annotations(document), ".meta": format_header(document) + "\n"}
