"""Recomputation of the records of stored mentions, which keep their ids. It needs no model."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from eventdb.corpus.parses import batch_document_ids
from eventdb.corpus.revisions import read_documents
from eventdb.db.repository import Lock, acquire_lock
from eventdb.documents import Document, Event
from eventdb.parsing.languages.english.identification import identify_foreign_documents
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import find_head_tokens, locate_events
from eventdb.tagging import record_storage
from eventdb.tagging.events import list_event_texts
from eventdb.tagging.records import DocumentTimes, compute_records, find_document_times
from eventdb.tagging.repository import read_stored_events
from eventdb.workers import map_in_threads


class _StoredBatch(NamedTuple):
    """Documents with their parse, and the mentions of one tagging of each."""

    tagging_id_by_document: dict[int, int]
    documents: list[Document]
    parse: Parse
    events_by_document: list[list[Event]]


def update_outdated_records(
    connection: Connection, tagging_id_by_document: Mapping[int, int], run_id: int, workers: int | None
) -> Iterator[int]:
    """Recompute the records of one version's taggings in batches, and yield the size of each. Nothing is committed.

    Args:
        connection: The database connection.
        tagging_id_by_document: The taggings.
        run_id: The run that the records are attributed to.
        workers: The maximum number of threads.
    """
    batches = _read_batches(connection, tagging_id_by_document)
    for batch, (times, columns) in map_in_threads(_compute_columns, batches, workers):
        acquire_lock(connection, Lock.WRITE)
        reset_ids = record_storage.reset_taggings(connection, batch.tagging_id_by_document, run_id)
        tagging_ids = np.array([id_ if id_ in reset_ids else 0 for id_ in batch.tagging_id_by_document.values()])
        is_reset = np.repeat(tagging_ids > 0, list(map(len, batch.events_by_document)))
        mention_ids = [event.attributes["mention_id"] for events in batch.events_by_document for event in events]
        record_storage.update_records(
            connection,
            np.array(mention_ids, np.int64)[is_reset],
            {name: values[is_reset] for name, values in columns.items()},
        )
        record_storage.write_time_expressions(connection, batch.parse, times.expressions, tagging_ids)
        yield len(batch.documents)


def _read_batches(connection: Connection, tagging_id_by_document: Mapping[int, int]) -> Iterator[_StoredBatch]:
    for document_ids in batch_document_ids(connection, sorted(tagging_id_by_document)):
        batch_taggings = {document_id: tagging_id_by_document[document_id] for document_id in document_ids}
        events_by_tagging = read_stored_events(connection, batch_taggings.values())
        yield _StoredBatch(batch_taggings, *read_documents(connection, document_ids), list(events_by_tagging.values()))


def _compute_columns(batch: _StoredBatch) -> tuple[DocumentTimes, dict[str, np.ndarray]]:
    _, documents, parse, events_by_document = batch
    times = find_document_times(parse, [document.date for document in documents], identify_foreign_documents(parse))
    head_tokens = find_head_tokens(parse, *locate_events(parse, events_by_document))
    records = compute_records(parse, head_tokens, times)
    return times, record_storage.encode_records(records, list_event_texts(documents, parse, head_tokens))
