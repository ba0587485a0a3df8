"""Conversion of predicted token spans to `Event`s, with the attributes that the parse and the stages provide."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, TypedDict, cast

import numpy as np

from eventdb.arrays import Ints
from eventdb.documents import Document, Event, TimeExpression
from eventdb.parsing.chunks import map_tokens
from eventdb.parsing.languages.english.grammar import compute_instance_attributes
from eventdb.parsing.languages.english.links import extract_links
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans, find_head_tokens
from eventdb.tagging.records import DocumentTimes, Records, compute_records, list_attribute_columns


class HeadAttributes(TypedDict):
    """The attributes of each span's head token, as columns. The keys are also columns of `mentions`."""

    lemma: list[str]
    pos: list[str]
    subject: list[str | None]
    object: list[str | None]


class EventColumns(NamedTuple):
    """The events that one model finds in a parse. A worker computes them, and they are written or stored."""

    spans: Spans
    head_attributes: HeadAttributes
    records: Records

    def slice_tokens(self, token_start: int, token_end: int) -> "EventColumns":
        """Return the events whose first token is from `token_start` to `token_end`, exclusive."""
        start, end = self.spans.first_token.searchsorted([token_start, token_end]).tolist()
        spans = Spans(*(getattr(self.spans, field.name)[start:end] for field in fields(Spans)))
        head_columns = cast(dict[str, list[Any]], self.head_attributes)
        head_attributes = cast(HeadAttributes, {name: values[start:end] for name, values in head_columns.items()})
        return EventColumns(spans, head_attributes, self.records.slice_events(start, end))


def compute_event_columns(parse: Parse, spans: Spans, times: DocumentTimes) -> EventColumns:
    """Return `spans` with all of their attributes. `times` must be those of `parse`."""
    head_tokens = find_head_tokens(parse, spans.first_token, spans.last_token)
    return EventColumns(spans, _extract_head_attributes(parse, head_tokens), compute_records(parse, head_tokens, times))


def create_events(parse: Parse, spans: Spans) -> list[list[Event]]:
    """Return `spans` as a list of events for each document of `parse`, without running the stages."""
    head_attributes = _extract_head_attributes(parse, find_head_tokens(parse, spans.first_token, spans.last_token))
    return _convert_spans(parse, spans, {**head_attributes}, detailed=False)


def create_record_events(
    documents: Sequence[Document], parse: Parse, columns: EventColumns, *, detailed: bool = False
) -> list[list[Event]]:
    """Return `columns` as a list of events for each of `documents`. `detailed` adds the attribute `timeml`."""
    event_texts = list_event_texts(documents, parse, columns.spans.first_token)
    attribute_columns = {**columns.head_attributes, **list_attribute_columns(columns.records, event_texts)}
    return _convert_spans(parse, columns.spans, attribute_columns, detailed=detailed)


def list_event_texts(documents: Sequence[Document], parse: Parse, event_tokens: Ints) -> list[str]:
    """Return the whole text of the document of each of `event_tokens`. `documents` are those of `parse`."""
    return [documents[index].text for index in parse.find_documents(event_tokens).tolist()]


def group_by_document(parse: Parse, spans: Spans, events: Iterable[Event]) -> list[list[Event]]:
    """Split `events`, one for each of `spans`, into a list for each document of `parse`."""
    events_by_document: list[list[Event]] = [[] for _ in parse.document_offsets[1:]]
    for document_index, event in zip(parse.find_documents(spans.first_token).tolist(), events, strict=True):
        events_by_document[document_index].append(event)
    return events_by_document


def add_sentence_attributes(
    events: Sequence[Event], parse: Parse, first_tokens: Ints, last_tokens: Ints, *, detailed: bool
) -> None:
    """Set in place the attributes that are not stored: `sentence` and, if `detailed`, `timeml`."""
    for event, sentence_span in zip(events, parse.get_sentence_spans(first_tokens), strict=True):
        event.attributes["sentence"] = sentence_span
    if detailed:
        instances = map_tokens(compute_instance_attributes, parse, find_head_tokens(parse, first_tokens, last_tokens))
        for event, instance in zip(events, instances, strict=True):
            event.attributes["timeml"] = instance


def attach_events(
    documents: Sequence[Document],
    parse: Parse,
    events_by_model: Mapping[str, Sequence[list[Event]]],
    time_expressions: Sequence[list[TimeExpression]],
    *,
    detailed: bool,
) -> list[Document]:
    """Return copies of `documents` whose labels are predictions.

    Args:
        documents: The documents of `parse`.
        parse: Their parse.
        events_by_model: The events of each document, by version.
        time_expressions: The time expressions of each document.
        detailed: Whether to add the documents' tokens.
    """
    return [
        replace(
            document,
            events=merge_events(dict(zip(events_by_model, event_lists, strict=True))),
            model=", ".join(events_by_model),
            time_expressions=time_expressions[index],
            sentences=parse.get_sentences(index) if detailed else None,
        )
        for index, (document, *event_lists) in enumerate(zip(documents, *events_by_model.values(), strict=True))
    ]


def merge_events(events_by_model: Mapping[str, list[Event]]) -> list[Event]:
    """Return one document's events in order. If there are several versions, each event gets the attribute `model`."""
    if len(events_by_model) > 1:
        for model, events in events_by_model.items():
            for event in events:
                event.attributes["model"] = model
    return sorted(chain.from_iterable(events_by_model.values()), key=attrgetter("start", "end"))


def _convert_spans(
    parse: Parse, spans: Spans, attribute_columns: Mapping[str, Any], *, detailed: bool
) -> list[list[Event]]:
    attribute_rows = (
        dict(zip(attribute_columns, row, strict=True)) for row in zip(*attribute_columns.values(), strict=True)
    )
    starts, ends = parse.start[spans.first_token].tolist(), parse.end[spans.last_token].tolist()
    events = list(map(Event, starts, ends, spans.labels, spans.scores.tolist(), attribute_rows))
    add_sentence_attributes(events, parse, spans.first_token, spans.last_token, detailed=detailed)
    return group_by_document(parse, spans, events)


def _extract_head_attributes(parse: Parse, head_tokens: Ints) -> HeadAttributes:
    head_words = [parse.words[index] for index in parse.word_index[head_tokens].tolist()]
    lower_lemmas = {word.lemma: word.lemma.lower() for word in head_words}  # Shared strings save memory.
    arguments = map_tokens(_list_arguments, parse, head_tokens)
    return {
        "lemma": [lower_lemmas[word.lemma] for word in head_words],
        "pos": [word.pos for word in head_words],
        "subject": [subject for subject, _ in arguments],
        "object": [direct_object for _, direct_object in arguments],
    }


def _list_arguments(parse: Parse, head_tokens: Ints) -> list[tuple[str | None, str | None]]:
    """Return the forms of the first subject and the first object of each of `head_tokens`."""
    links = extract_links(parse)

    def list_dependent_forms(relation: str) -> list[str | None]:
        dependent_tokens = links.find_first_dependents(relation, len(parse))[head_tokens]
        word_indices = np.append(parse.word_index, -1)[dependent_tokens]  # The token -1 means no dependent.
        return [parse.words[index].form if index >= 0 else None for index in word_indices.tolist()]

    return list(zip(list_dependent_forms("subject"), list_dependent_forms("object"), strict=True))
