"""Resolution of span offsets, which a tool may count in code points or, as JavaScript and Java do, in UTF-16 units."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from eventdb.documents import Event
from eventdb.formats.labels import NO_LABELS
from eventdb.formats.source import UnreadableError
from eventdb.remedies import Option, Remedy

OffsetConverter: TypeAlias = Callable[[int], int]

UTF16_OFFSETS_NOTE = "documents whose offsets were converted from UTF-16 code units"
CRLF_OFFSETS_NOTE = "documents whose offsets were converted because they count CRLF as one character"
AMBIGUOUS_OFFSETS_NOTE = (
    "documents whose offsets were read as code points but also fit UTF-16 code units (add each span's text to verify)"
)
OFFSETS_REMEDY = Remedy("Correct the offsets, or read only the text with ", Option("label_field", NO_LABELS), ".")

_ASTRAL_CHARACTER = re.compile("[\U00010000-\U0010ffff]")


class Span(NamedTuple):
    """An event with the offsets that its file states, and the text that the file quotes for it, if any."""

    event: Event
    text: str | None = None


class Alignment(NamedTuple):
    """Events with offsets in code points, and the note that describes any conversion."""

    events: list[Event]
    note: str | None = None


def create_utf16_converter(text: str) -> OffsetConverter:
    """Return a function that converts an offset in the UTF-16 code units of `text` to code points."""
    astral_offsets = [match.start() + index for index, match in enumerate(_ASTRAL_CHARACTER.finditer(text))]
    return lambda offset: offset - bisect_left(astral_offsets, offset)


def create_crlf_converter(text: str) -> OffsetConverter:
    """Return a function that converts an offset in which each CRLF of `text` is one character."""
    crlf_offsets = [match.start() - index for index, match in enumerate(re.finditer("\r\n", text))]
    return lambda offset: offset + bisect_left(crlf_offsets, offset)


def get_offsets(record: Mapping[str, Any], keys: tuple[str, str] = ("start", "end")) -> tuple[int, int] | None:
    """Return the values of `record` at `keys`, or `None` unless both are integers."""
    start, end = record.get(keys[0]), record.get(keys[1])
    if isinstance(start, int) and isinstance(end, int):
        return start, end
    # pandas writes the integer 4 as 4.0.
    if isinstance(start, int | float) and isinstance(end, int | float) and start % 1 == end % 1 == 0:
        return int(start), int(end)
    return None


def trim_span(start: int, end: int, text: str) -> tuple[int, int] | None:
    """Return the offsets of a span without its surrounding whitespace, or `None` if it is blank or outside `text`."""
    span_text = text[start:end]
    if not 0 <= start < end <= len(text) or span_text.isspace():
        return None
    return end - len(span_text.lstrip()), start + len(span_text.rstrip())


def splits_word(start: int, end: int, text: str) -> bool:
    """Return whether `start` or `end` is between two alphanumeric characters of `text`."""
    return any(0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum() for offset in (start, end))


def is_quote_match(quote: str | None, event: Event, text: str) -> bool:
    """Return whether `text` has the words of `quote` at the offsets of `event`, or there is no `quote`."""
    if quote is None:
        return True
    words = text[event.start : event.end].split()
    return quote.split() == words or quote.replace("\\n", " ").split() == words  # Label Studio escapes line breaks.


def align_spans(spans: Sequence[Span], text: str, *, prefer_code_points: bool) -> Alignment:
    """Return the events of `spans`, in the unit that their quoted text or else the word boundaries of `text` imply.

    Args:
        spans: The spans of one document.
        text: The document's text.
        prefer_code_points: Whether the format specifies code points, which then apply if both units fit.

    Raises:
        UnreadableError: A quoted text matches in no unit, or the unit is ambiguous.
    """
    events = [span.event for span in spans]
    alignments = [Alignment(events)]
    if not text.isascii() and _ASTRAL_CHARACTER.search(text):
        alignments.append(Alignment(_convert_events(events, create_utf16_converter(text)), UTF16_OFFSETS_NOTE))
    if "\r\n" in text:
        alignments.append(Alignment(_convert_events(events, create_crlf_converter(text)), CRLF_OFFSETS_NOTE))
    matches = [
        alignment
        for alignment in alignments
        if (alignment.note is None or alignment.events != events)
        and all(is_quote_match(span.text, event, text) for span, event in zip(spans, alignment.events, strict=True))
    ]
    if not matches:
        event, quote = next(span for span in spans if not is_quote_match(span.text, span.event, text))
        raise UnreadableError(
            f"the span {quote!r:.60} has start={event.start}, end={event.end}, which do not fit: "
            f"there the text is {text[event.start : event.end]!r:.60}",
            remedy=OFFSETS_REMEDY,
        )
    if len(matches) == 1 or all(span.text is not None for span in spans):
        return matches[0]
    return _select_by_word_boundaries(matches, text, prefer_code_points)


def _convert_events(events: list[Event], convert_offset: OffsetConverter) -> list[Event]:
    return [replace(event, start=convert_offset(event.start), end=convert_offset(event.end)) for event in events]


def _select_by_word_boundaries(alignments: list[Alignment], text: str, prefer_code_points: bool) -> Alignment:
    error_counts = [sum(not _is_word_aligned(event, text) for event in item.events) for item in alignments]
    min_error_count = min(error_counts)
    best = [item for item, count in zip(alignments, error_counts, strict=True) if count == min_error_count]
    if len(best) == 1 and (min_error_count == 0 or best[0].note is None):
        return best[0]
    if best[0].note is None and best[1].note == CRLF_OFFSETS_NOTE:
        return best[0]
    if best[0].note is None and prefer_code_points:
        return Alignment(best[0].events, AMBIGUOUS_OFFSETS_NOTE)
    event_pairs = zip(alignments[0].events, alignments[1].events, strict=True)
    first, second = next((pair for pair in event_pairs if pair[0] != pair[1]), [alignments[0].events[0]] * 2)
    raise UnreadableError(
        "the offsets may count code points, UTF-16 code units or CRLF as one character, so that a span is "
        f"{text[first.start : first.end]!r:.60} or {text[second.start : second.end]!r:.60}",
        remedy=Remedy("Give each span a 'text', or read only the text with ", Option("label_field", NO_LABELS), "."),
    )


def _is_word_aligned(event: Event, text: str) -> bool:
    """Return whether `event` is within `text`, has no surrounding whitespace and splits no word."""
    offsets = event.start, event.end
    return trim_span(*offsets, text) == offsets and not splits_word(*offsets, text)
