"""A document as a JSON object: the record of JSONL, which other formats embed."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

from eventdb.dates import is_ambiguous
from eventdb.documents import Document, Event
from eventdb.formats.attributes import format_attributes
from eventdb.formats.document_dates import (
    DATE_KEY,
    RESOLVED_DATE_KEY,
    apply_date_field,
    format_resolved_date,
    get_date_text,
    pop_resolved_date,
)
from eventdb.formats.field_paths import find_field, get_field, iterate_fields, pop_field
from eventdb.formats.label_fields import (
    EVENTS_KEY,
    TOOL_KEYS,
    count_unread_fields,
    detect_label_field,
    find_span_fields,
    has_label_field,
    read_label_field,
    read_time_field,
)
from eventdb.formats.labels import NO_LABELS
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.span_records import EVENT_KEYS, decode_cell
from eventdb.formats.time_expressions import TIME_EXPRESSIONS_KEY, format_time_expressions, pop_time_spans
from eventdb.formats.tools import doccano, label_studio, token_lists
from eventdb.remedies import Option, Remedy

SAMPLE_RECORD_COUNT = 1000

_SAMPLE_CHARACTER_COUNT = 10_000_000
_UNEXPORTED_KEYS = (*EVENT_KEYS, "date_expression")
_CONTAINER_TYPES = (list, dict)
_Item = TypeVar("_Item")


def format_record(document: Document) -> dict[str, Any]:
    """Return the record of `document`. A metadata key that would be misread gets the prefix `metadata_`.

    Its `events` and `time_expressions` are iterators, because a long document may have a million.
    """
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if resolved_date := format_resolved_date(document):
        record[RESOLVED_DATE_KEY if is_ambiguous(get_date_text(document)) else DATE_KEY] = resolved_date
    if document.events is not None:
        record["events"] = (format_event_record(document, event) for event in document.events)
    if document.time_expressions is not None:
        record[TIME_EXPRESSIONS_KEY] = format_time_expressions(document)
    reserved_keys = {*record, "events"}
    has_labels = document.events is not None or document.time_expressions is not None
    if has_labels and (document.model or isinstance(document.metadata.get("model"), str)):
        reserved_keys.add("model")
    if document.model:
        record["model"] = document.model
    return record | {
        f"metadata_{key}" if key in reserved_keys else key: value for key, value in document.metadata.items()
    }


def format_event_record(document: Document, event: Event) -> dict[str, Any]:
    """Return the record of `event`. A gold label has all its attributes, and a prediction those in `RECORD_KEYS`."""
    record = {
        "start": event.start,
        "end": event.end,
        "text": document.text[event.start : event.end],
        "class": event.label,
    }
    if event.score is None:
        record.update((key, value) for key, value in event.attributes.items() if key not in _UNEXPORTED_KEYS)
    else:
        record["score"] = event.score
        if "model" in event.attributes:
            record["model"] = event.attributes["model"]
    record.update(format_attributes(event, document.text))
    return record


def decode_json(content: str, first_line: int = 1) -> Any:
    """Parse `content`, which starts at line `first_line`. Raises `UnreadableError` if it is not valid JSON."""
    try:
        return json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        if content in "[{":  # The first line of indented JSON.
            remedy = Remedy("For JSON that spans several lines, use ", Option("format", "json"), ".")
        else:
            remedy = Remedy("Correct or remove it.")
        message = f"the content is not valid JSON ({error.msg}, column {error.colno})"
        raise UnreadableError(message, first_line + error.lineno - 1, remedy) from None
    except (RecursionError, ValueError):
        raise UnreadableError("the JSON is nested too deeply, or has a number with too many digits") from None


def parse_record(source: Source, record: Any, line_number: int | None) -> Document:
    """Convert `record` to a document. Recognized fields are removed from it, and the remainder is the metadata.

    The label field is detected from `record` alone. A reader that has all of a file's records gets consistent results
    from `assign_label_fields` and `parse_labelled_record`.

    Raises:
        UnreadableError: The record is malformed, or its labels are ambiguous.
    """
    label_field = source.options.label_field
    if label_field is None and _may_have_tool_layout(record):
        label_field = detect_label_field([record])
    return parse_labelled_record(source, record, line_number, label_field)


def assign_label_fields(
    source: Source, items: Iterable[_Item], get_record: Callable[[_Item], Any]
) -> Iterator[tuple[_Item, str | None]]:
    """Yield each of a file's `items` with the file's label field, which is detected from a sample of its records.

    One record does not suffice: an empty `label` may be a document with no events, or one with no categories.

    Raises:
        UnreadableError: No record has the label field or the date field that the options name.
    """
    options = source.options
    remaining_items = iter(items)
    for item in remaining_items:
        if options.label_field or options.date_field or _may_have_tool_layout(get_record(item)):
            break
        yield item, None
    else:
        return
    sample, is_complete, read_error = [], False, None
    character_count = 0
    try:
        for sampled_item in chain([item], remaining_items):
            sample.append(sampled_item)
            if isinstance(record := get_record(sampled_item), dict):
                character_count += sum(len(value) for _, value in iterate_fields(record) if isinstance(value, str))
            if len(sample) == SAMPLE_RECORD_COUNT or character_count > _SAMPLE_CHARACTER_COUNT:
                break
        else:
            is_complete = True
    except Exception as error:
        read_error = error
    records = [record for record in map(get_record, sample) if isinstance(record, dict)]
    if is_complete and records:
        _check_fields_exist(source, records)
    label_field = options.label_field or detect_label_field(records)
    yield from ((item, label_field) for item in chain(sample, () if read_error else remaining_items))
    if read_error:
        raise read_error


def parse_labelled_record(source: Source, record: Any, line_number: int | None, label_field: str | None) -> Document:
    """Convert `record` to a document with the labels at `label_field` or, by default, in `events`.

    Raises:
        UnreadableError: The record is malformed, or its labels are ambiguous.
    """
    options = source.options
    if not isinstance(record, dict):
        raise UnreadableError(
            'a document must be an object such as {"text": "..."}',
            remedy=Remedy("For an array of documents, use ", Option("format", "json"), "."),
        )
    if options.id_field and not find_field(record, options.id_field):
        raise UnreadableError(
            f"the record has no field '{options.id_field}'", remedy=Remedy("Check ", Option("id_field"), ".")
        )
    date = get_field(record, options.date_field) if options.date_field else None
    text, tokens = pop_text(record, options.text_field)
    raw_id = get_field(record, options.id_field or "id")
    if not isinstance(raw_id, str | int | float | None):
        raise UnreadableError(
            "the id must be a string or a number",
            remedy=Remedy("Specify a different field with ", Option("id_field"), "."),
        )
    document_id = "" if raw_id is None else str(raw_id)
    document = Document(document_id, text, metadata=record, source=source.location, line=line_number)
    if EVENTS_KEY in record and not options.label_field:
        label_field = EVENTS_KEY
    if tokens and not label_field:
        with source.suppress_optional_label_errors():
            token_lists.check_integer_tags(record, tokens)
    apply_labels(source, document, label_field, tokens)
    pop_field(record, options.id_field or "id")  # After the labels, because `annotation_id` identifies a layout.
    apply_date_field(document, date, options.date_field, source.notes)
    pop_resolved_date(document)
    return document


def apply_labels(source: Source, document: Document, label_field: str | None, tokens: list[str] | None = None) -> None:
    """Move the labels at `label_field` from the metadata of `document` to its events, and count any other spans.

    Time expressions are moved likewise.

    Raises:
        UnreadableError: The labels are malformed or ambiguous.
    """
    record = document.metadata
    if label_field == NO_LABELS:
        record.pop(EVENTS_KEY, None)
        with suppress(UnreadableError):
            pop_time_spans(record)
        return
    if label_field:
        with source.suppress_optional_label_errors():
            read_label_field(source, document, tokens or token_lists.get_tokens(record), label_field)
    with source.suppress_optional_label_errors():
        read_time_field(source, document)
    for value in record.values():
        if value[:1] == "[" if isinstance(value, str) else isinstance(value, _CONTAINER_TYPES):
            count_unread_fields(source, record, tokens, label_field)
            break
    if label_field and label_field != EVENTS_KEY and label_studio.is_task(record):
        for key in label_studio.KEYS:
            record.pop(key, None)


def _may_have_tool_layout(record: Any) -> bool:
    return isinstance(record, dict) and not TOOL_KEYS.isdisjoint(record)


def _check_fields_exist(source: Source, records: list[dict[str, Any]]) -> None:
    label_field, date_field = source.options.label_field, source.options.date_field
    if label_field not in (None, NO_LABELS) and not any(
        has_label_field(record, label_field or "") for record in records
    ):
        paths = dict.fromkeys(field.path for record in records for field in find_span_fields(record))
        raise UnreadableError(
            f"no record has the field '{label_field}'",
            remedy=Remedy("Set ", Option("label_field"), f" to one of {', '.join([*paths, NO_LABELS])}."),
        )
    if date_field and not any(find_field(record, date_field) for record in records):
        raise UnreadableError(
            f"no record has the field '{date_field}'", remedy=Remedy("Check ", Option("date_field"), ".")
        )


def pop_text(record: dict[str, Any], text_field: str) -> tuple[str, list[str] | None]:
    """Remove and return the text at the path `text_field` or in a tool's layout, with its tokens if it is a list."""
    if isinstance(record.get(text_field), str) and text_field not in token_lists.KEYS:
        return record.pop(text_field), None
    paths = [text_field, label_studio.get_text_path(record, text_field)]
    if text_field == "text":
        paths += [doccano.get_text_path(record), token_lists.get_tokens_key(record)]
    for path in filter(None, paths):
        value = get_field(record, path)
        tokens = token_lists.to_tokens(decode_cell(value) if path in token_lists.KEYS else value)
        if tokens or isinstance(value, str):
            pop_field(record, path)
            return (" ".join(tokens), tokens) if tokens else (value, None)
    lengths = {path: len(value) for path, value in iterate_fields(record) if isinstance(value, str)}
    remedy = Remedy("Specify the field with ", Option("text_field"), ".")
    if nested_paths := [path for path in lengths if path not in record and lengths[path] == max(lengths.values())]:
        remedy = Remedy("Specify the field, as in ", Option("text_field", nested_paths[0]), ".")
    raise UnreadableError(f"the record has no string field '{text_field}'", remedy=remedy)
