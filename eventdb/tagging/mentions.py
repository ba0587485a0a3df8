"""Stored mentions, read back as events or spans. Nothing here writes to the database."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, compress

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Ints
from eventdb.corpus.parses import batch_document_ids, read_span_parse
from eventdb.corpus.revisions import read_documents
from eventdb.documents import Document, Event, TimeExpression
from eventdb.models.registry import get_family
from eventdb.parsing.languages.english.identification import identify_foreign_documents
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans, find_head_tokens, locate_events
from eventdb.provenance.versions import Version
from eventdb.tagging import record_storage, repository
from eventdb.tagging.events import (
    add_sentence_attributes,
    attach_events,
    compute_event_columns,
    create_record_events,
    list_event_texts,
)
from eventdb.tagging.prediction import predict_spans
from eventdb.tagging.records import (
    DocumentTimes,
    Records,
    compute_records,
    find_document_times,
    list_attribute_columns,
    list_time_expressions,
)
from eventdb.tagging.repository import MentionRecord, TaggingTask
from eventdb.tagging.tagger import Tagger


class TaggerCache:
    """Stored versions, each read into memory on first use."""

    def __init__(self) -> None:
        self._tagger_by_id: dict[int, Tagger] = {}

    def load_tagger(self, connection: Connection, version: Version) -> Tagger:
        """Return the tagger of `version`."""
        if version.id not in self._tagger_by_id:
            with progress.start_task(f"Reading {version}"):
                model = get_family(version.family).load(connection, version, prediction_only=True)
            self._tagger_by_id[version.id] = Tagger(version, model)
        return self._tagger_by_id[version.id]


def read_tagged_documents(
    connection: Connection,
    corpus_name: str,
    tasks: Sequence[TaggingTask],
    document_ids: Sequence[int],
    *,
    detailed: bool,
) -> Iterator[Document]:
    """Yield the documents `document_ids` with the events of `tasks`, in the form that `tag_documents` yields.

    A document that has no stored mentions for a task is tagged in memory, and those events have no `mention_id`.
    Mentions that were stored without records get them in memory.
    """
    taggers = TaggerCache()
    for batch_ids in progress.track_items("Writing batches", list(batch_document_ids(connection, document_ids))):
        reader = _BatchReader(connection, batch_ids, taggers, detailed=detailed)
        events_by_model = {str(task.version): reader.read_events(task, corpus_name) for task in tasks}
        time_expressions = reader.read_time_expressions(tasks[0])
        yield from attach_events(reader.documents, reader.parse, events_by_model, time_expressions, detailed=detailed)


def read_mention_span(connection: Connection, mention: MentionRecord) -> tuple[Parse, Spans]:
    """Return the parse of the sentence of `mention`, and the mention as its version predicted it."""
    parse = read_span_parse(connection, mention.document_id, mention.start_char, mention.end_char)
    first_token, last_token = locate_events(parse, [[Event(mention.start_char, mention.end_char)]])
    return parse, Spans(
        first_token=first_token,
        last_token=last_token,
        labels=[mention.label],
        scores=np.array([mention.score]),
        focus_token=parse.start.searchsorted([mention.focus_char]),
        context_scores=np.array([[mention.context_score, mention.context_class_score]]),
    )


class _BatchReader:
    """Reads what is stored for the documents `document_ids`, and computes what is not."""

    def __init__(
        self, connection: Connection, document_ids: Sequence[int], taggers: TaggerCache, *, detailed: bool
    ) -> None:
        self._connection = connection
        self._document_ids = document_ids
        self._taggers = taggers
        self._detailed = detailed
        self.documents, self.parse = read_documents(connection, document_ids)

    def read_events(self, task: TaggingTask, corpus_name: str) -> list[list[Event]]:
        """Return the events of each document."""
        tagging_id_by_document = repository.get_tagging_ids(self._connection, task, self._document_ids)
        events_by_tagging = repository.read_stored_events(self._connection, tagging_id_by_document.values())
        events_by_id = dict(zip(tagging_id_by_document, events_by_tagging.values(), strict=True))
        self._add_attributes([events_by_id.get(document_id, []) for document_id in self._document_ids])
        if len(events_by_id) < len(self._document_ids):
            events_by_id = dict(zip(self._document_ids, self._predict_events(task), strict=True)) | events_by_id
        for event in chain.from_iterable(events_by_id.values()):
            event.attributes["corpus"] = corpus_name
        return [events_by_id[document_id] for document_id in self._document_ids]

    def read_time_expressions(self, task: TaggingTask) -> list[list[TimeExpression]]:
        """Return the time expressions of each document."""
        tagging_ids = repository.get_tagging_ids(self._connection, task, self._document_ids).values()
        expressions_by_id = record_storage.read_time_expressions(self._connection, tagging_ids)
        if len(expressions_by_id) < len(self._document_ids):
            expressions = list_time_expressions(self.parse, self._times.expressions)
            expressions_by_id = dict(zip(self._document_ids, expressions, strict=True)) | expressions_by_id
        return [expressions_by_id[document_id] for document_id in self._document_ids]

    @cached_property
    def _foreign_languages(self) -> dict[int, str]:
        return identify_foreign_documents(self.parse)

    @cached_property
    def _times(self) -> DocumentTimes:
        return find_document_times(self.parse, [document.date for document in self.documents], self._foreign_languages)

    def _predict_events(self, task: TaggingTask) -> list[list[Event]]:
        model = self._taggers.load_tagger(self._connection, task.version).model
        spans = predict_spans(model, self.parse, task.threshold, self._foreign_languages)
        columns = compute_event_columns(self.parse, spans, self._times)
        return create_record_events(self.documents, self.parse, columns, detailed=self._detailed)

    def _add_attributes(self, events_by_document: list[list[Event]]) -> None:
        """Add in place the records, and the attributes that are not stored."""
        events = list(chain.from_iterable(events_by_document))
        first_tokens, last_tokens = locate_events(self.parse, events_by_document)
        mention_ids = [event.attributes["mention_id"] for event in events]
        has_record, records = record_storage.read_records(self._connection, mention_ids)
        self._add_records(list(compress(events, has_record)), first_tokens[has_record], records)
        if not has_record.all():
            head_tokens = find_head_tokens(self.parse, first_tokens[~has_record], last_tokens[~has_record])
            records = compute_records(self.parse, head_tokens, self._times)
            self._add_records(list(compress(events, ~has_record)), head_tokens, records)
        add_sentence_attributes(events, self.parse, first_tokens, last_tokens, detailed=self._detailed)

    def _add_records(self, events: list[Event], event_tokens: Ints, records: Records) -> None:
        columns = list_attribute_columns(records, list_event_texts(self.documents, self.parse, event_tokens))
        for event, *values in zip(events, *columns.values(), strict=True):
            event.attributes.update(zip(columns, values, strict=True))
