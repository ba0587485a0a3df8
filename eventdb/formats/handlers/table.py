"""CSV and TSV. A row is one document or, in an event table such as the writer produces, one event."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any, cast

from eventdb.dates import parse_day
from eventdb.documents import MAX_CHARACTERS, Document, Event, Problem
from eventdb.formats.delimited import Row, format_csv_lines, read_rows, unescape_cell
from eventdb.formats.destination import Destination
from eventdb.formats.document_dates import RESOLVED_DATE_KEY, apply_date_field
from eventdb.formats.document_table import DOCUMENT_COLUMNS, format_document_row, is_document_table, parse_document_row
from eventdb.formats.excerpts import Excerpt, reconstruct_text
from eventdb.formats.labels import NO_LABELS
from eventdb.formats.record_columns import (
    RECORD_COLUMNS,
    RENAMED_COLUMN_PREFIX,
    format_record_cells,
    parse_record_cells,
    select_record_cells,
)
from eventdb.formats.records import apply_labels, assign_label_fields, pop_text
from eventdb.formats.sink import write_csv
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.validation import INVALID_OFFSETS_NOTE
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)

MENTION_COLUMNS = (
    *("mention_id", "model", "version", "corpus", "document", "start_char", "end_char", "text"),
    *("lemma", "pos", "class", "score", "sentence", "subject", "object", "metadata"),
)
EVENT_COLUMNS = (*MENTION_COLUMNS, *RECORD_COLUMNS)
"""The columns of the `events` view up to `date_source`, and `time`."""

MAX_REPEATED_METADATA_LENGTH = 400
UNALIGNED_SENTENCE_NOTE = "events read without their sentence because its offset is ambiguous"

_REQUIRED_EVENT_COLUMNS = {"document", "start_char", "end_char"}
_MISSING_COLUMN_REMEDY = Remedy(
    "Specify the column with ", Option("text_field"), ", or read a file of tokens with ", Option("format", "bio"), "."
)


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield the documents of `source`, and a `Problem` for each malformed row."""
    options = source.options
    text_column = options.text_field.strip().lower()
    id_column = (options.id_field or "id").strip().lower()
    columns, rows = read_rows(source, text_column, _MISSING_COLUMN_REMEDY)
    label_column, date_column = ((name or "").strip().lower() for name in (options.label_field, options.date_field))
    for option, name in (
        (Option("id_field"), options.id_field),
        (Option("label_field"), None if label_column == NO_LABELS else options.label_field),
        (Option("date_field"), options.date_field),
    ):
        if name and name.strip().lower() not in columns:
            raise UnreadableError(
                f"the file has no column '{name}' (its columns are {', '.join(columns)})",
                remedy=Remedy("Check ", option, "."),
            )
    if text_column == "text" and _REQUIRED_EVENT_COLUMNS.issubset(columns):
        yield from parse_event_table(source, rows)
    elif is_document_table(columns):
        yield from (row if isinstance(row, Problem) else parse_document_row(source, row) for row in rows)
    else:
        source = replace(
            source, options=replace(options, label_field=label_column or None, date_field=date_column or None)
        )
        for row, label_field in assign_label_fields(source, rows, lambda row: getattr(row, "cells", None)):
            yield row if isinstance(row, Problem) else _parse_row(source, row, text_column, id_column, label_field)


def _parse_row(
    source: Source, row: Row, text_column: str, id_column: str, label_column: str | None
) -> Document | Problem:
    date = row.cells.get(source.options.date_field or "", "").strip()
    text, tokens = pop_text(row.cells, text_column)
    document_id = row.cells.get(id_column, "").strip()
    document = Document(document_id, text, metadata=row.cells, source=source.location, line=row.line)
    try:
        apply_labels(source, document, label_column, tokens)
    except UnreadableError as error:
        return source.create_problem(error, row.line)
    row.cells.pop(id_column, None)
    apply_date_field(document, date, source.options.date_field, source.notes)
    return document


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write a CSV row for each event of `documents`, with `EVENT_COLUMNS` and then `destination.columns`.

    An export has a row for each document instead.
    """
    write_csv(format_csv_lines(*tabulate_documents(documents, destination)), destination.path)


def tabulate_documents(
    documents: Iterable[Document], destination: Destination
) -> tuple[list[str], Iterator[list[Any]]]:
    """Return the columns and the rows that `write_documents` describes, with typed values."""
    if destination.is_export:
        return DOCUMENT_COLUMNS, map(format_document_row, documents)
    metadata_columns = [f"metadata_{name}" if name.lower() in MENTION_COLUMNS else name for name in destination.columns]
    used_names = set(map(str.lower, metadata_columns))
    record_columns = [RENAMED_COLUMN_PREFIX + name if name in used_names else name for name in RECORD_COLUMNS]
    return [*MENTION_COLUMNS, *record_columns, *metadata_columns], _generate_rows(documents, destination.columns)


def is_event_table(columns: Iterable[str]) -> bool:
    """Return whether a table with `columns` has a row for each event."""
    return _REQUIRED_EVENT_COLUMNS.issubset(columns)


def parse_event_table(source: Source, rows: Iterable[Row | Problem]) -> Iterator[Document | Problem]:
    """Yield a document for each run of consecutive `rows` with the same document id."""
    for document_id, group in groupby(rows, lambda row: None if isinstance(row, Problem) else row.cells["document"]):
        if document_id is None:
            yield from cast(Iterator[Problem], group)
        else:
            yield _parse_event_rows(source, cast(list[Row], list(group)))


def _parse_event_rows(source: Source, rows: list[Row]) -> Document | Problem:
    """Return the document of `rows`. Its text has the events and their sentences at their offsets, padded by spaces."""
    line_number = rows[0].line
    document_id = unescape_cell(rows[0].cells["document"])
    try:
        events, excerpts, records = _parse_events(source, rows)
        metadata = dict(json.loads(max((row.cells.get("metadata", "") for row in rows), key=len) or "{}"))
    except (ValueError, TypeError) as error:
        return Problem(source.location, line_number, f"an offset, a score or the metadata is malformed ({error})")
    try:
        text, unaligned_count = reconstruct_text(excerpts)
    except ValueError as error:
        remedy = Remedy(f"Check whether two documents have the id '{document_id}'.")
        return Problem(source.location, line_number, str(error), remedy)
    if unaligned_count:
        source.notes[UNALIGNED_SENTENCE_NOTE] += unaligned_count
    try:
        for event, record in zip(events, records, strict=True):
            event.attributes.update(parse_record_cells(record, event, text, source.notes))
    except ValueError as error:
        return Problem(source.location, line_number, f"a factuality score is malformed ({error})")
    date = parse_day(records[0].get(RESOLVED_DATE_KEY, "")) if records else None
    models = {"@".join(filter(None, (cells.get("model"), cells.get("version")))) for _, cells in rows} - {""}
    model = ", ".join(sorted(models)) or None
    return Document(document_id, text, events, metadata, model, source=source.location, line=line_number, date=date)


def _parse_events(source: Source, rows: list[Row]) -> tuple[list[Event], list[Excerpt], list[dict[str, str]]]:
    events, excerpts, records = [], [], []
    for _, cells in rows:
        # Other programs save the integer 4 as 4.0, and the score 0.75 as 0,75.
        start = int(cells["start_char"].removesuffix(".0"))
        end = int(cells["end_char"].removesuffix(".0"))
        if not 0 <= start < end <= MAX_CHARACTERS:
            raise ValueError(f"start_char={start}, end_char={end}")
        event_text = unescape_cell(cells["text"])
        if len(event_text) != end - start:
            is_gold = source.options.as_gold or not cells.get("model")
            if is_gold and source.options.requires_labels and source.options.label_field != NO_LABELS:
                raise ValueError(f"start_char={start}, end_char={end} do not fit text={event_text!r:.60}")
            source.notes[INVALID_OFFSETS_NOTE] += 1
            continue
        score = float(cells["score"].replace(",", ".")) if cells.get("score") else None
        events.append(Event(start, end, unescape_cell(cells.get("class", "")) or None, score))
        excerpts.append(Excerpt(start, event_text, unescape_cell(cells.get("sentence", ""))))
        records.append(select_record_cells(cells))
    return events, excerpts, records


def _generate_rows(documents: Iterable[Document], metadata_fields: Sequence[str]) -> Iterator[list[Any]]:
    missing_fields = set(metadata_fields)
    for document in documents:
        # The reader lower-cases column names, so a field may be stored under its lower-case name.
        values = [document.metadata.get(name, document.metadata.get(name.lower())) for name in metadata_fields]
        missing_fields.difference_update(
            name for name, value in zip(metadata_fields, values, strict=True) if value is not None
        )
        yield from (row + values for row in _generate_event_rows(document))
    if missing_fields:
        logger.warning(
            "No document has the field %s. The column 'metadata' lists each document's fields.",
            ", ".join(sorted(missing_fields)),
        )


def _generate_event_rows(document: Document) -> Iterator[list[Any]]:
    """Yield a row for each event. Long metadata is complete only in the first row, so that the size stays linear."""
    full_metadata, short_metadata = _format_metadata(document.metadata), _abbreviate_metadata(document.metadata)
    for index, event in enumerate(document.events or ()):
        model, _, version = (event.attributes.get("model") or document.model or "").partition("@")
        cells = event.attributes | {
            "model": model,
            "version": int(version) if version.isdecimal() else version or None,
            "document": document.id,
            "start_char": event.start,
            "end_char": event.end,
            "text": document.text[event.start : event.end],
            "class": event.label,
            "score": event.score,
            "sentence": document.text[slice(*event.attributes.get("sentence", (0, 0)))],
            "metadata": short_metadata if index else full_metadata,
            RESOLVED_DATE_KEY: document.date,
            **format_record_cells(event, document.text),
        }
        yield list(map(cells.get, EVENT_COLUMNS))


def _abbreviate_metadata(metadata: dict[str, Any]) -> str:
    """Return the shortest fields of `metadata` that fit in `MAX_REPEATED_METADATA_LENGTH` characters, as JSON."""
    lengths = {key: len(_format_metadata({key: value})) for key, value in metadata.items()}
    keys = sorted(lengths, key=lengths.__getitem__)
    totals = accumulate(lengths[key] for key in keys)
    short_keys = {key for key, total in zip(keys, totals, strict=True) if total <= MAX_REPEATED_METADATA_LENGTH}
    return _format_metadata({key: value for key, value in metadata.items() if key in short_keys})


def _format_metadata(metadata: dict[str, Any]) -> str:
    return json.dumps(metadata, ensure_ascii=False, default=str)
