"""Storage of predicted mentions: for a whole corpus, and for each revision that is later loaded into it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.corpus.parses import batch_document_ids, read_parse
from eventdb.corpus.report import LoadReport
from eventdb.corpus.repository import get_last_document_id
from eventdb.corpus.revisions import read_stored_documents
from eventdb.db.copy import copy_columns
from eventdb.db.repository import Lock, acquire_lock
from eventdb.documents import Document
from eventdb.parsing.parse import Parse
from eventdb.tagging import record_storage, repository
from eventdb.tagging.batches import TaggedBatch, tag_batch
from eventdb.tagging.events import EventColumns, list_event_texts
from eventdb.tagging.mentions import TaggerCache
from eventdb.tagging.record_updates import update_outdated_records
from eventdb.tagging.repository import TaggingTask
from eventdb.workers import map_in_threads


class _DocumentBatch(NamedTuple):
    """Stored documents, with their database ids and their parse."""

    document_ids: list[int]
    documents: list[Document]
    parse: Parse


class CorpusTagger:
    """Writes the mentions of the corpus `corpus_id`, attributed to the run `run_id`, using up to `workers` threads.

    Documents in another language are added to `report`.
    """

    def __init__(
        self,
        connection: Connection,
        corpus_id: int,
        run_id: int,
        taggers: TaggerCache,
        report: LoadReport,
        workers: int | None,
    ) -> None:
        self._connection = connection
        self._corpus_id = corpus_id
        self._run_id = run_id
        self._taggers = taggers
        self._report = report
        self._workers = workers

    def tag_corpus(
        self, pending_ids_by_task: Mapping[TaggingTask, set[int]], last_document_id: int, *, activate: bool
    ) -> None:
        """Tag the pending documents, and commit after each batch. The caller must commit the last transaction.

        Args:
            pending_ids_by_task: The documents to tag.
            last_document_id: The highest document id before those were listed. Later documents are tagged too.
            activate: Whether the versions then become the corpus's latest, in order. An interrupted run therefore does
                not change which version is active.
        """
        document_count = len(set().union(*pending_ids_by_task.values()))
        with progress.start_task("Tagging documents", document_count) as advance:
            for batch_size in self._write_batches(pending_ids_by_task):
                self._connection.commit()
                advance(batch_size)
        # A concurrent load tags its documents only with the versions that were registered when it committed.
        acquire_lock(self._connection, Lock.WRITE)
        later_ids = range(last_document_id + 1, get_last_document_id(self._connection) + 1)
        self._tag_untagged(list(pending_ids_by_task), later_ids)
        if activate:
            repository.register_versions(self._connection, list(pending_ids_by_task))

    def update_records(self, tagging_id_by_document: Mapping[int, int]) -> None:
        """Recompute the records of one version's taggings, and commit after each batch."""
        with progress.start_task("Updating event records", len(tagging_id_by_document)) as advance:
            for batch_size in self._update_batches(tagging_id_by_document):
                self._connection.commit()
                advance(batch_size)

    def tag_revisions(self, document_ids: Sequence[int], successor_ids: Mapping[int, int]) -> None:
        """Implement `eventdb.corpus.loader.RevisionListener`. Mentions keep their ids if the parse is unchanged."""
        versions = repository.list_lineage_versions(self._connection, self._corpus_id)
        if successor_ids:
            for model_id in sorted(repository.move_taggings(self._connection, self._corpus_id, successor_ids)):
                tagging_id_by_document = record_storage.list_outdated_taggings(
                    self._connection, self._corpus_id, model_id, successor_ids.values()
                )
                for _ in self._update_batches(tagging_id_by_document):
                    pass
        self._tag_untagged([version.task for version in versions], [*document_ids, *successor_ids])

    def _update_batches(self, tagging_id_by_document: Mapping[int, int]) -> Iterator[int]:
        return update_outdated_records(self._connection, tagging_id_by_document, self._run_id, self._workers)

    def _tag_untagged(self, tasks: Sequence[TaggingTask], document_ids: Sequence[int]) -> None:
        pending_ids_by_task = {
            task: repository.list_untagged_document_ids(self._connection, task, document_ids, task.required_threshold)
            for task in tasks
        }
        for _ in self._write_batches(pending_ids_by_task):
            pass

    def _write_batches(self, pending_ids_by_task: Mapping[TaggingTask, set[int]]) -> Iterator[int]:
        """Write the mentions of each batch of documents, and yield its size. All versions share one parse."""
        connection = self._connection
        predictors = {
            task: self._taggers.load_tagger(connection, task.version).model
            for task, ids in pending_ids_by_task.items()
            if ids
        }
        if not predictors:
            return

        def predict_batch(batch: _DocumentBatch) -> TaggedBatch:
            models = {
                str(task.version): (predictor, task.threshold)
                for task, predictor in predictors.items()
                if not pending_ids_by_task[task].isdisjoint(batch.document_ids)
            }
            return tag_batch(batch.documents, batch.parse, models)

        all_ids = sorted(set().union(*pending_ids_by_task.values()))
        batches = (
            _DocumentBatch(ids, read_stored_documents(connection, ids), read_parse(connection, ids))
            for ids in batch_document_ids(connection, all_ids)
        )
        for batch, tagged_batch in map_in_threads(predict_batch, batches, self._workers):
            for index, language in tagged_batch.foreign_languages.items():
                self._report.add_foreign_document(batch.documents[index].id, language)
            acquire_lock(connection, Lock.WRITE)
            for task in predictors:
                if pending_ids := pending_ids_by_task[task].intersection(batch.document_ids):
                    self._write_taggings(task, pending_ids, batch, tagged_batch)
            yield len(batch.document_ids)

    def _write_taggings(
        self, task: TaggingTask, pending_ids: set[int], batch: _DocumentBatch, tagged_batch: TaggedBatch
    ) -> None:
        connection, event_columns = self._connection, tagged_batch.columns_by_model[str(task.version)]
        tagging_id_by_document = repository.replace_taggings(connection, task, pending_ids, self._run_id)
        tagging_ids = np.array([tagging_id_by_document.get(document_id, 0) for document_id in batch.document_ids])
        columns = _encode_mentions(batch, event_columns)
        columns["tagging_id"] = tagging_ids[batch.parse.find_documents(event_columns.spans.first_token)]
        is_pending = columns["tagging_id"] > 0
        copy_columns(connection, "mentions", {name: values[is_pending] for name, values in columns.items()})
        record_storage.write_time_expressions(connection, batch.parse, tagged_batch.times.expressions, tagging_ids)


def _encode_mentions(batch: _DocumentBatch, event_columns: EventColumns) -> dict[str, np.ndarray]:
    """Return the columns of `mentions`, except for `tagging_id`."""
    spans, head_attributes, records = event_columns
    parse = batch.parse
    return {
        **{name: np.array(values, object) for name, values in {**head_attributes, "class": spans.labels}.items()},
        "start_char": parse.start[spans.first_token],
        "end_char": parse.end[spans.last_token],
        "focus_char": parse.start[spans.focus_token],
        "score": spans.scores,
        "context_score": spans.context_scores[:, 0],
        "context_class_score": spans.context_scores[:, 1],
        **record_storage.encode_records(records, list_event_texts(batch.documents, parse, spans.first_token)),
    }
