"""Queries that list and describe the documents of a corpus."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, TypedDict

from sqlalchemy import Connection

from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.repository import require_sentences
from eventdb.corpus.revisions import read_stored_documents
from eventdb.db.queries import fetch_mapping, fetch_rows, load_statements
from eventdb.errors import NotFoundError
from eventdb.formats.time_expressions import format_time_expressions
from eventdb.remedies import Command, Remedy
from eventdb.rows import Rows

_SQL = load_statements(__package__, "catalog.sql")
_MAX_LISTED_NAMES = 5


class DocumentRow(TypedDict):
    """A document's current revision. A count of events is `None` if it has no gold labels, or is not tagged."""

    document: str
    revision: int
    tokens: int
    gold_events: int | None
    tagged_events: int | None
    source: str


class RevisionRow(TypedDict):
    """One revision of a document, with the versions that pin it."""

    revision: int
    created_at: datetime
    source: str
    versions: list[str]


LabelRow = TypedDict("LabelRow", {"start": int, "end": int, "text": str, "class": str | None})
LabelRow.__doc__ = """An event that was loaded with a document."""


class DocumentDetails(DocumentRow):
    """A document with its content and its history. `label_source` is `gold`, a version, or `None`."""

    date: date | None
    metadata: dict[str, Any]
    label_source: str | None
    labels: list[LabelRow]
    time_expressions: list[dict[str, Any]]
    revisions: Rows[RevisionRow]
    text: str


def get_document_ids(connection: Connection, corpus: CorpusRecord, names: Sequence[str]) -> list[int]:
    """Return the database id of each of the documents `names` in `corpus`.

    Raises:
        NotFoundError: `corpus` has no document with one of the `names`.
    """
    sql = _SQL["select_document_ids"]
    id_by_name = fetch_mapping(connection, sql, corpus_id=require_sentences(corpus).id, names=list(names))
    if unknown_names := [name for name in names if name not in id_by_name]:
        raise NotFoundError(
            f"'{corpus.name}' has no document with the id {', '.join(unknown_names[:_MAX_LISTED_NAMES])}.",
            Remedy("See ", Command("documents list"), "."),
        )
    return [id_by_name[name] for name in names]


def list_documents(
    connection: Connection, corpus: CorpusRecord, names: Sequence[str], *, deleted: bool = False
) -> Rows[DocumentRow]:
    """Return the documents `names` of `corpus`, or all if it is empty. `deleted` selects the deleted ones instead."""
    if names and not deleted:
        get_document_ids(connection, corpus, names)
    sql = _SQL["select_deleted_documents" if deleted else "select_documents"]
    return fetch_rows(connection, sql, corpus_id=require_sentences(corpus).id, names=list(names) or None)


def describe_document(connection: Connection, corpus: CorpusRecord, name: str) -> DocumentDetails:
    """Return the content and the revisions of the document `name` in `corpus`."""
    [document_id] = get_document_ids(connection, corpus, [name])
    [document] = read_stored_documents(connection, [document_id])
    return {
        **list_documents(connection, corpus, [name])[0],
        "date": document.date,
        "metadata": document.metadata,
        "label_source": document.label_source,
        "labels": [
            {
                "start": event.start,
                "end": event.end,
                "text": document.text[event.start : event.end],
                "class": event.label,
            }
            for event in document.events or ()
        ],
        "time_expressions": list(format_time_expressions(document)),
        "revisions": fetch_rows(connection, _SQL["select_revisions"], document_id=document_id),
        "text": document.text,
    }
