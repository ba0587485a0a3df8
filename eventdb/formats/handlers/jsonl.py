"""JSONL, with one document on each line, and JSON, with one document or an array of documents."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

from eventdb.documents import Document, Problem
from eventdb.formats.destination import Destination
from eventdb.formats.records import assign_label_fields, decode_json, format_record, parse_labelled_record
from eventdb.formats.sink import write_text
from eventdb.formats.source import Source, UnreadableError
from eventdb.formats.values import format_json_array


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield a document or a `Problem` for each record of `source`, which is JSON if its suffix is `.json`."""
    return _read_json(source) if source.suffix == ".json" else _parse_lines(source, source.read_lines())


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write `documents` to `destination` as JSONL."""
    write_text(chain.from_iterable(map(_format_line, documents)), destination.path)


def _read_json(source: Source) -> Iterator[Document | Problem]:
    content = source.read_text()
    try:
        root = decode_json(content)
    except UnreadableError as error:
        if "Extra data" not in str(error):
            raise
        yield from _parse_lines(source, content.split("\n"))  # JSONL is often saved with the suffix .json.
        return
    items = enumerate(root if isinstance(root, list) else [root], 1)
    for (item_number, record), label_field in assign_label_fields(source, items, itemgetter(1)):
        try:
            yield parse_labelled_record(source, record, None, label_field)
        except UnreadableError as error:
            yield Problem(source.location, None, f"item {item_number}: {error}", error.remedy)


def _parse_lines(source: Source, lines: Iterable[str]) -> Iterator[Document | Problem]:
    for (line_number, record), label_field in assign_label_fields(source, _decode_lines(source, lines), itemgetter(1)):
        try:
            yield (
                record
                if isinstance(record, Problem)
                else parse_labelled_record(source, record, line_number, label_field)
            )
        except UnreadableError as error:
            yield source.create_problem(error, line_number)


def _decode_lines(source: Source, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """Yield the number of each non-blank line, with its JSON value or a `Problem`."""
    for line_number, line in enumerate(lines, 1):
        # A concatenation of files retains each one's byte-order mark.
        if content := line.strip().removeprefix("\ufeff"):
            try:
                source.check_encoding(content, line_number)
                yield line_number, decode_json(content, line_number)
            except UnreadableError as error:
                yield line_number, source.create_problem(error, line_number)


def _format_line(document: Document) -> Iterator[str]:
    """Yield the line of `document` in parts, so that its events are never all serialized at once."""
    separator = "{"
    for key, value in format_record(document).items():
        yield f"{separator}{json.dumps(key)}: "
        separator = ", "
        if isinstance(value, Iterator):
            yield from format_json_array(value, json.dumps)
        else:
            yield json.dumps(value)
    yield "}\n"
