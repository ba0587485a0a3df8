"""The fields of a record that contain spans: finding them, selecting the one with the events, and reading it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from eventdb.documents import Document, Event
from eventdb.formats.attributes import iterate_argument_spans
from eventdb.formats.field_paths import find_field, get_field, iterate_fields, pop_field
from eventdb.formats.labels import has_entity_class
from eventdb.formats.notes import create_unread_note
from eventdb.formats.offsets import Span, align_spans, is_quote_match
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.span_records import decode_cell, list_span_classes, parse_span
from eventdb.formats.time_expressions import TIME_EXPRESSIONS_KEY, create_time_expression, pop_time_spans
from eventdb.formats.tools import doccano, label_studio, prodigy, token_lists
from eventdb.formats.validation import INVALID_OFFSETS_NOTE
from eventdb.remedies import Option, Remedy

EVENTS_KEY = "events"
TOOL_KEYS = frozenset((*doccano.KEYS, *label_studio.KEYS, *prodigy.KEYS, *token_lists.KEYS))
"""A record with none of these keys has no tool's layout."""

_CLASSLESS_SPAN_KEYS = (EVENTS_KEY, "spans", "triggers", "mentions", *doccano.KEYS)


class SpanField(NamedTuple):
    """A field with spans. `is_tool_layout` is whether an annotation tool stores its labels there."""

    path: str
    classes: set[str]
    is_tool_layout: bool


def find_span_fields(record: dict[str, Any], tokens: list[str] | None = None) -> Iterator[SpanField]:
    """Yield the fields of `record` that contain spans, or a tag for each of `tokens` or of its own tokens."""
    if label_studio.is_task(record):
        for name, control_classes in label_studio.list_controls(record).items():
            yield SpanField(name, control_classes, name != label_studio.PREDICTIONS_KEY)
    tokens = tokens or token_lists.get_tokens(record)
    for path, value in iterate_fields(record):
        items = decode_cell(value)
        if not isinstance(items, list) or not items or path in token_lists.KEYS:
            continue
        if (classes := token_lists.list_tag_classes(items, tokens)) is not None:
            yield SpanField(path, classes, is_tool_layout=True)
        elif (classes := list_span_classes(items)) or (classes is not None and path in _CLASSLESS_SPAN_KEYS):
            is_tool_layout = bool(classes) and (
                doccano.is_label_field(record, path, items)
                or prodigy.is_label_field(record, path)
                or label_studio.is_flat_annotation(record)
            )
            yield SpanField(path, classes, is_tool_layout)


def detect_label_field(records: Iterable[dict[str, Any]]) -> str | None:
    """Return the only field of `records` that has a tool's layout and no named entities, or else `None`."""
    classes_by_path: dict[str, set[str]] = {}
    for record in records:
        for field in find_span_fields(record):
            if field.is_tool_layout:
                classes_by_path.setdefault(field.path, set()).update(field.classes)
    paths = [path for path, classes in classes_by_path.items() if classes] or list(classes_by_path)
    paths = [path for path in paths if not has_entity_class(classes_by_path[path])]
    return paths[0] if len(paths) == 1 else None


def has_label_field(record: dict[str, Any], path: str) -> bool:
    """Return whether `path` is a field of `record`, or a control tag of a Label Studio task."""
    return bool(find_field(record, path)) or (
        label_studio.is_task(record) and path in label_studio.list_controls(record)
    )


def count_unread_fields(source: Source, record: dict[str, Any], tokens: list[str] | None, path: str | None) -> None:
    """Count a note for each field of `record` that contains spans, other than the label field `path`."""
    tokens = tokens or token_lists.get_tokens(record)
    for key in token_lists.find_integer_tags(record, tokens) if tokens else ():
        source.notes[f"documents with unread integer tags in the field '{key}' (replace them with their names)"] += 1
    for field in find_span_fields(record, tokens):
        if field.path != path and (field.classes or not field.is_tool_layout):
            source.notes[create_unread_note("field", field.path)] += 1


def read_label_field(source: Source, document: Document, tokens: list[str] | None, path: str) -> None:
    """Move the labels at `path` from the metadata of `document` to its events, unless they are absent or not gold.

    Raises:
        UnreadableError: The labels are malformed or ambiguous.
    """
    record = document.metadata
    if path == EVENTS_KEY:
        value = record.pop(path, None)
    elif note := prodigy.get_exclusion_note(record):
        source.notes[note] += 1
        pop_field(record, path)
        return
    elif label_studio.is_task(record) or label_studio.to_annotations(get_field(record, path)):
        _read_task(source, document, path)
        return
    else:
        value = pop_field(record, path)
        if prodigy.is_label_field(record, path) and not tokens:
            record.pop("tokens", None)  # Prodigy's tokens are larger than the text.
        if value in (None, "") and (prodigy.is_accepted(record) or label_studio.is_flat_annotation(record)):
            value = []
        elif value in (None, ""):
            source.notes[f"records read as unlabelled because they have no value for '{path}'"] += 1
    if value is None or value == "":
        return
    items = decode_cell(value)
    if not isinstance(items, list):
        remedy = Remedy("Rename the field if it does not contain labels.")
        if source.options.label_field:
            remedy = Remedy("Check ", Option("label_field"), ".")
        raise UnreadableError(f"the field '{path}' must be a list", remedy=remedy)
    if path == EVENTS_KEY and isinstance(record.get("model"), str):
        document.model = record.pop("model")
    if (tokens or path != EVENTS_KEY) and token_lists.is_tag_list(items):
        document.events = token_lists.decode_tags(items, tokens, document.text, path)
    else:
        items = items if path == EVENTS_KEY else prodigy.select_spans(doccano.convert_spans(items))
        document.events = _parse_events(source, document, items, path)


def read_time_field(source: Source, document: Document) -> None:
    """Move the time expressions from the metadata of `document`, unless they were read with its events.

    Those of a record with a `model` and no events remain in the metadata, because they are predictions.

    Raises:
        UnreadableError: The time expressions are malformed or ambiguous.
    """
    record = document.metadata
    is_predicted = document.events is None and isinstance(record.get("model"), str) and not source.options.as_gold
    if TIME_EXPRESSIONS_KEY in record and not is_predicted:
        _align_labels(source, document, [], prefer_code_points=True)


def _read_task(source: Source, document: Document, path: str) -> None:
    task = document.metadata
    value = get_field(task, path)
    if value is None and path.partition(".")[0] not in label_studio.KEYS:
        key = label_studio.get_annotations_key(task)
        annotation = label_studio.select_annotation(task.get(key), key, control=path)
    elif (annotations := label_studio.to_annotations(value)) or not value:
        parent = get_field(task, path.removesuffix(".result"))  # It has the flag of a cancelled annotation.
        annotation = label_studio.select_annotation(label_studio.to_annotations(parent) or annotations, path)
    else:
        annotation = label_studio.Annotation(value if isinstance(value, list) else [value], None)
    if annotation is None:
        source.notes[label_studio.UNANNOTATED_NOTE] += 1
        return
    label_studio.check_inline_text(document.text)
    document.model = annotation.model
    document.events = _parse_events(source, document, annotation.spans, path)
    if value is not None:  # The spans of every control tag have been read.
        task.pop(path.partition(".")[0] if path.partition(".")[0] in label_studio.KEYS else path, None)


def _parse_events(source: Source, document: Document, items: list[Any], path: str) -> list[Event]:
    return _align_labels(source, document, list(map(parse_span, items)), prefer_code_points=path == EVENTS_KEY)


def _align_labels(source: Source, document: Document, spans: list[Span], *, prefer_code_points: bool) -> list[Event]:
    """Return the events of `spans`, and set the time expressions of `document`. All their offsets have one unit."""
    time_spans = pop_time_spans(document.metadata)
    argument_spans = [entry for span in spans for entry in iterate_argument_spans(span.event)]
    all_spans = [*spans, *(time_spans or ()), *(span for _, _, span in argument_spans)]
    try:
        aligned, note = align_spans(all_spans, document.text, prefer_code_points=prefer_code_points)
    except UnreadableError:
        if not document.model or source.options.as_gold:
            raise
        events, times = (_select_matching_events(source, group or [], document.text) for group in (spans, time_spans))
    else:
        if note:
            source.notes[note] += 1
        argument_index = len(all_spans) - len(argument_spans)
        events, times = aligned[: len(spans)], aligned[len(spans) : argument_index]
        for (argument, keys, _), span in zip(argument_spans, aligned[argument_index:], strict=True):
            argument.update(zip(keys, (span.start, span.end), strict=True))
    if time_spans is not None:
        document.time_expressions = [
            create_time_expression(span.start, span.end, span.attributes["type"], span.attributes["value"])
            for span in times
        ]
    return events


def _select_matching_events(source: Source, spans: list[Span], text: str) -> list[Event]:
    events = [event for event, quote in spans if is_quote_match(quote, event, text)]
    if skipped_count := len(spans) - len(events):
        source.notes[INVALID_OFFSETS_NOTE] += skipped_count
    return events
