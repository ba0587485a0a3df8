"""Plain text. An input file is one document, and output is a display of the text with its events highlighted."""

import os
import sys
import zlib
from collections.abc import Iterable, Iterator

from eventdb.documents import Document, Event
from eventdb.formats.destination import Destination
from eventdb.formats.handlers import nexis
from eventdb.formats.sink import write_text
from eventdb.formats.source import Source
from eventdb.formats.values import escape_control_characters
from eventdb.parsing.spans import DEFAULT_CLASS

_ANSI_COLORS = (31, 32, 33, 34, 35, 36)  # The foreground colors other than black and white.
_ANSI_COLORS_BY_CLASS = {"OCCURRENCE": 33, "EVENT": 33, "REPORTING": 36, "I_ACTION": 32, "I_STATE": 35, "STATE": 34}


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the content of `source` as one unlabelled document or, for a Nexis export, its articles."""
    yield from nexis.split_if_export(source, source.read_text())


def write_documents(documents: Iterable[Document], destination: Destination) -> None:
    """Write `documents` to `destination`, with each event in color on a terminal and as `[text CLASS]` elsewhere.

    Control characters in the documents are always escaped, to prevent terminal escape sequence injection.
    """
    use_color = destination.path is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    chunks = (chunk for document in documents for chunk in _format_document(document, use_color))
    write_text(chunks, destination.path, is_escaped=use_color)


def _format_document(document: Document, use_color: bool) -> Iterator[str]:
    title = escape_control_characters(document.id)
    yield f"\x1b[1m{title}\x1b[0m\n" if use_color else f"# {title}\n"
    offset = 0
    for start, end, labels in _merge_overlapping_events(document.events or []):
        event_text = escape_control_characters(document.text[start:end])
        label = escape_control_characters(",".join(dict.fromkeys(labels)))
        yield escape_control_characters(document.text[offset:start])
        if use_color:
            yield f"\x1b[1;{_get_color(label)}m{event_text}\x1b[22;2m/{label}\x1b[0m"
        else:
            yield f"[{event_text} {label}]"
        offset = end
    yield escape_control_characters(document.text[offset:]).rstrip() + "\n\n"


def _merge_overlapping_events(events: list[Event]) -> list[tuple[int, int, list[str]]]:
    """Return the offsets and the classes of each run of overlapping `events`, which are sorted by start."""
    runs: list[tuple[int, int, list[str]]] = []
    for event in events:
        start, end, labels = runs.pop() if runs and event.start < runs[-1][1] else (event.start, event.end, [])
        runs.append((start, max(end, event.end), [*labels, event.label or DEFAULT_CLASS]))
    return runs


def _get_color(label: str) -> int:
    return _ANSI_COLORS_BY_CLASS.get(label) or _ANSI_COLORS[zlib.crc32(label.encode()) % len(_ANSI_COLORS)]
