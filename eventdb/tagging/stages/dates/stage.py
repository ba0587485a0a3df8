"""The stage that dates events."""

from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.documents import FACTUALITIES, DateSource
from eventdb.models.explanations import Evidence
from eventdb.parsing.languages.english.event_cues import CUES_PATH
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.dates.attachment import attach_expressions
from eventdb.tagging.stages.dates.intervals import NO_END, NO_START
from eventdb.tagging.stages.dates.reports import DocumentDays, classify_documents
from eventdb.tagging.stages.dates.syntax import Syntax
from eventdb.tagging.stages.dates.timeline import Timeline
from eventdb.tagging.stages.event_chunks import split_events
from eventdb.tagging.stages.results import Days, EventDates, Factualities, TimeExpressions
from eventdb.tagging.stages.token_text import format_tokens
from eventdb.tagging.stages.versions import compute_stage_version

_REVISION = 2
_EPOCH_ORDINAL = date(1970, 1, 1).toordinal()
_SOURCES: tuple[DateSource | None, ...] = (None, "document", "expression")


class _DatedChunk(NamedTuple):
    """The timeline of a chunk, and the final bounds of its events, which are those at `event_index`."""

    timeline: Timeline
    token_offset: int
    event_index: Ints
    start: Ints
    end: Ints
    expression_index: Ints


@cache
def get_stage_version() -> str:
    """Return the revision of the rules, and a digest of their word lists."""
    return compute_stage_version(_REVISION, CUES_PATH)


def assign_event_dates(
    parse: Parse, event_tokens: Ints, factualities: Factualities, expressions: TimeExpressions, document_dates: Days
) -> EventDates:
    """Return the dates of the events whose head tokens are `event_tokens`. `parse` has whole documents."""
    start, end, expression_index = (np.full(len(event_tokens), value) for value in (NO_START, NO_END, -1))
    has_evidence = bool(expressions.values) or not np.isnat(document_dates).all()
    for chunk in _date_chunks(parse, event_tokens, factualities, expressions, document_dates) if has_evidence else ():
        start[chunk.event_index], end[chunk.event_index] = chunk.start, chunk.end
        expression_index[chunk.event_index] = chunk.expression_index
    source_index = np.where(expression_index >= 0, 2, (start != NO_START) | (end != NO_END))
    sources = [_SOURCES[index] for index in source_index.tolist()]
    return EventDates(_convert_to_days(start), _convert_to_days(end), sources, expression_index)


def explain_event_date(
    parse: Parse, event_token: int, factualities: Factualities, expressions: TimeExpressions, document_dates: Days
) -> list[Evidence]:
    """Return the evidence for the date of the event at `event_token`. `factualities` has one row, for that event."""
    (chunk,) = _date_chunks(parse, np.array([event_token]), factualities, expressions, document_dates)
    timeline, start, end = chunk.timeline, chunk.start.item(), chunk.end.item()
    document_date = document_dates[parse.find_documents(np.array([event_token])).item()]

    def quote_tokens(first_token: int, last_token: int) -> str:
        return f'"{format_tokens(parse, first_token, last_token)}"'

    def quote_token(token: int) -> str:
        return quote_tokens(chunk.token_offset + token, chunk.token_offset + token)

    token = event_token - chunk.token_offset
    has_tense_bound = (start, end) != (timeline.start[token], timeline.end[token])
    reasons = []
    if (timeline.start[token], timeline.end[token]) != (NO_START, NO_END):
        while link := timeline.get_link(token):
            reasons.append(f"{quote_token(token)} {link[1].format(source=quote_token(link[0]))}")
            token = link[0]
        if (index := timeline.expression_index[token]) >= 0:
            expression = quote_tokens(expressions.first_token[index], expressions.last_token[index])
            bounds = _format_bounds(timeline.start[token], timeline.end[token])
            reasons.append(
                f"the time expression {expression} ({expressions.values[index]}) dates {quote_token(token)}: {bounds}"
            )
        else:
            reasons.append(f"{quote_token(token)} is a statement or an assessment in a news report of {document_date}")
    if has_tense_bound:
        side = "is past or present at" if end != timeline.end[event_token - chunk.token_offset] else "is future at"
        reasons.append(f"{quote_tokens(event_token, event_token)} {side} the document's date, {document_date}")
    if not reasons:
        cause = "the document has no date" if np.isnat(document_date) else "its tense and factuality set no bound"
        reasons.append(f"no resolved time expression dates {quote_token(token)}, and {cause}")
    return [
        Evidence(attribute="date", value=_format_bounds(start, end), reason=reason, weight=None) for reason in reasons
    ]


def _date_chunks(
    parse: Parse, event_tokens: Ints, factualities: Factualities, expressions: TimeExpressions, document_dates: Days
) -> Iterator[_DatedChunk]:
    """Yield the dates of each chunk of `parse` that has events."""
    days = np.where(np.isnat(document_dates), NO_START, document_dates.astype(np.int64) + _EPOCH_ORDINAL)
    documents = classify_documents(parse, expressions, days)
    for chunk, token_offset, event_index, tokens in split_events(parse, event_tokens):
        syntax = Syntax(chunk)
        document_index = parse.find_documents(syntax.tokens + token_offset)
        token_documents = documents.select(document_index)
        timeline = Timeline(syntax, attach_expressions(syntax, expressions, token_offset), token_documents)
        start, end, day = timeline.start[tokens], timeline.end[tokens], token_documents.day[tokens]
        label_index = factualities.label_index[event_index]
        is_past, is_future = _classify_events(syntax, timeline, token_documents, tokens, label_index)
        # The document's date narrows the bounds, but never contradicts them, and never reduces them to one day.
        is_within_bounds = (start < day) & (day < end)
        start, end = np.where(is_within_bounds & is_future, day, start), np.where(is_within_bounds & is_past, day, end)
        yield _DatedChunk(timeline, token_offset, event_index, start, end, timeline.expression_index[tokens])


def _classify_events(
    syntax: Syntax, timeline: Timeline, documents: DocumentDays, tokens: Ints, label_index: Ints
) -> tuple[Mask, Mask]:
    """Return whether each event is no later than its document's date, and whether it is no earlier."""
    is_future = syntax.is_future[tokens] | ((label_index == FACTUALITIES.index("future")) & ~syntax.is_past[tokens])
    is_actual = (label_index == FACTUALITIES.index("actual")) & ~syntax.is_infinitive[tokens]
    is_past = (syntax.is_past[tokens] | is_actual) & ~is_future
    # Under a main verb of an earlier day, an event is future only relative to that verb: "planned to attack".
    is_root = syntax.parse.head == syntax.tokens
    is_earlier_root = is_root & syntax.is_simple_past & (timeline.start < documents.first_statement_day)
    sentence_index = syntax.parse.sentence_index
    has_earlier_root = np.zeros(len(syntax.parse.sentence_offsets), bool)
    has_earlier_root[sentence_index[is_earlier_root]] = True
    is_announced = documents.is_report[tokens] & syntax.is_future[tokens]
    return is_past, is_future & (~has_earlier_root[sentence_index[tokens]] | is_announced)


def _convert_to_days(ordinals: Ints) -> Days:
    days = (ordinals - _EPOCH_ORDINAL).astype("datetime64[D]")
    days[(ordinals == NO_START) | (ordinals == NO_END)] = np.datetime64("NaT")
    return days


def _format_bounds(start: int, end: int) -> str:
    first_day, last_day = _convert_to_days(np.array([start, end]))
    if start == NO_START:
        return "unknown" if end == NO_END else f"on or before {last_day}"
    if end == NO_END:
        return f"on or after {first_day}"
    return str(first_day) if start == end else f"{first_day} to {last_day}"
