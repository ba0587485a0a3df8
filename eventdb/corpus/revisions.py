"""Document revisions: their text, labels, parses and counts are written in one transaction, and never change."""

import datetime
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Ints, compute_offsets
from eventdb.corpus.parses import read_parse, write_parse
from eventdb.corpus.segments import CountDelta, append_segment, compute_count_delta
from eventdb.corpus.vocabulary import Vocabulary
from eventdb.db.copy import copy_columns, copy_rows
from eventdb.db.queries import execute_sql, fetch_column, load_statements
from eventdb.db.repository import begin_maintenance
from eventdb.documents import GOLD, Document, Event, TimeExpression
from eventdb.parsing.parse import Parse
from eventdb.parsing.triples import BatchCounts, count_triples

_SQL = load_statements(__package__, "revisions.sql")


@dataclass(frozen=True)
class ParsedBatch:
    """A batch of documents, with its parse and the triple counts of its common nouns."""

    documents: list[Document]
    parse: Parse
    batch_counts: BatchCounts

    def select_documents(self, names: Container[str]) -> "ParsedBatch":
        """Return the part of the batch whose document ids are in `names`."""
        document_by_index = {index: document for index, document in enumerate(self.documents) if document.id in names}
        if len(document_by_index) == len(self.documents):
            return self
        parse = self.parse.select_documents(list(document_by_index))
        return ParsedBatch(list(document_by_index.values()), parse, count_triples(parse))


@dataclass(frozen=True)
class Revision:
    """The values of a current revision that determine whether an input replaces it.

    Attributes:
        name: The user-visible id.
        id: The database id.
        sha256: The result of `Document.compute_digest`.
        source: The file that has it now.
        label_source: As in `Document`.
        event_attributes: The attributes of each event, or `None` if there is no event.
        date: As in `Document`.
        time_expressions: As in `Document`.
    """

    name: str
    id: int
    sha256: bytes
    source: str
    label_source: str | None
    event_attributes: list[dict[str, Any]] | None
    date: datetime.date | None
    time_expressions: list[TimeExpression] | None

    def matches(self, document: Document) -> bool:
        """Return whether `document` has the same content, including the values that the hash omits.

        An ambiguous date that an earlier load resolved is not a difference.
        """
        return (
            self.sha256 == document.compute_digest()
            and (self.event_attributes or []) == document.list_attributes()
            and document.date in (None, self.date)
            and self.time_expressions == document.time_expressions
        )


def get_current_revisions(connection: Connection, corpus_id: int, names: Sequence[str]) -> dict[str, Revision]:
    """Return the current revision of each of the documents `names` that exists in the corpus `corpus_id`, by name."""
    rows = execute_sql(connection, _SQL["select_current_revisions"], corpus_id=corpus_id, names=list(names))
    return {
        name: Revision(name, id_, sha256, source, label_source, attributes, date, _decode_time_expressions(times))
        for name, id_, sha256, source, label_source, attributes, date, times in rows
    }


def write_revisions(
    connection: Connection, vocabulary: Vocabulary, corpus_id: int, load_id: int, batches: Sequence[ParsedBatch]
) -> dict[str, int]:
    """Store each document as the current revision of its id, append one segment of counts, and return the new ids.

    The caller must hold `Lock.WRITE`.

    Args:
        connection: The database connection.
        vocabulary: The source of word, relation, term and feature ids.
        corpus_id: The corpus to write to.
        load_id: The load that the revisions are attributed to.
        batches: The parsed documents, whose ids must be distinct.
    """
    documents = [document for batch in batches for document in batch.documents]
    if not documents:
        return {}
    vocabulary.discard_stale_ids(connection)
    names = [document.id for document in documents]
    last_revisions = execute_sql(connection, _SQL["select_last_revisions"], corpus_id=corpus_id, names=names).all()
    last_number_by_name = {name: number for name, _, number, _ in last_revisions}
    superseded_ids = [document_id for _, document_id, _, is_current in last_revisions if is_current]
    execute_sql(connection, _SQL["supersede_revisions"], document_ids=superseded_ids)
    document_ids = np.array(fetch_column(connection, _SQL["allocate_document_ids"], count=len(documents)))
    parse = Parse.concatenate([batch.parse for batch in batches])
    texts = [document.text for document in documents]
    columns = {
        "id": document_ids,
        "corpus_id": corpus_id,
        "load_id": load_id,
        "name": names,
        "revision": [last_number_by_name.get(name, 0) + 1 for name in names],
        "source": [document.source for document in documents],
        "sha256": [document.compute_digest() for document in documents],
        "label_source": [document.label_source for document in documents],
        "tokens": np.diff(parse.document_offsets),
        "metadata": [document.metadata for document in documents],
        "text": texts,
        "date": [document.date for document in documents],
        "has_time_annotations": [document.time_expressions is not None for document in documents],
    }
    copy_columns(connection, "documents", columns)
    write_parse(connection, vocabulary, parse, document_ids, texts)
    _write_annotations(connection, document_ids, documents)

    deltas = _build_count_deltas(document_ids, batches)
    if superseded_ids:
        deltas.append(compute_count_delta(connection, superseded_ids, "common", sign=-1))
    append_segment(connection, vocabulary, corpus_id, "common", deltas)
    return dict(zip(names, document_ids.tolist(), strict=True))


def rename_document(connection: Connection, corpus_id: int, name: str, new_name: str, source: str) -> bool:
    """Give every revision of `name` the id `new_name`, and record that it is now in the file `source`.

    Returns whether that happened, which it does not if `new_name` is in use. This begins maintenance.
    """
    begin_maintenance(connection)
    sql = _SQL["rename_revisions"]
    return execute_sql(connection, sql, corpus_id=corpus_id, name=name, new_name=new_name, source=source).rowcount > 0


def read_stored_documents(connection: Connection, document_ids: Sequence[int]) -> list[Document]:
    """Return the documents `document_ids` in that order, with the labels that they were loaded with."""
    return [
        Document(
            name,
            text,
            [Event(*fields) for fields in annotations or ()] if label_source else None,
            metadata,
            None if label_source == GOLD else label_source,
            date=date,
            time_expressions=_decode_time_expressions(time_annotations),
        )
        for name, text, metadata, label_source, annotations, date, time_annotations in execute_sql(
            connection, _SQL["select_documents"], document_ids=list(document_ids)
        )
    ]


def read_documents(connection: Connection, document_ids: Sequence[int]) -> tuple[list[Document], Parse]:
    """Return the result of `read_stored_documents`, and the parse of those documents."""
    return read_stored_documents(connection, document_ids), read_parse(connection, document_ids)


def _write_annotations(connection: Connection, document_ids: Ints, documents: Sequence[Document]) -> None:
    rows = [
        (document_id, number, event.start, event.end, event.label, event.attributes)
        for document_id, document in zip(document_ids.tolist(), documents, strict=True)
        for number, event in enumerate(document.events or ())
    ]
    column_names = ("document_id", "number", "start_char", "end_char", "class", "attributes")
    copy_rows(connection, "annotations", column_names, rows)
    time_rows = [
        (document_id, number, *expression)
        for document_id, document in zip(document_ids.tolist(), documents, strict=True)
        for number, expression in enumerate(document.time_expressions or ())
    ]
    time_column_names = ("document_id", "number", "start_char", "end_char", "type", "value")
    copy_rows(connection, "time_annotations", time_column_names, time_rows)


def _decode_time_expressions(rows: list[list[Any]] | None) -> list[TimeExpression] | None:
    return None if rows is None else [TimeExpression(*fields) for fields in rows]


def _build_count_deltas(document_ids: Ints, batches: Sequence[ParsedBatch]) -> list[CountDelta]:
    """Return a positive delta for each of `batches`, whose documents have the consecutive `document_ids`."""
    batch_offsets = compute_offsets(len(batch.documents) for batch in batches)
    return [
        CountDelta(batch_ids, len(batch.parse), batch.batch_counts)
        for batch_ids, batch in zip(np.split(document_ids, batch_offsets[1:-1]), batches, strict=True)
    ]
