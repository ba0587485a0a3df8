"""Queries on corpora, their documents and their snapshots."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, TypedDict

from sqlalchemy import Connection

from eventdb.corpus.records import CorpusKind, CorpusRecord, SnapshotRecord
from eventdb.corpus.report import LoadReport
from eventdb.db.queries import (
    execute_sql,
    fetch_column,
    fetch_mapping,
    fetch_record,
    fetch_rows,
    fetch_scalar,
    to_jsonb,
)
from eventdb.db.repository import begin_maintenance
from eventdb.documents import GOLD
from eventdb.errors import InputError, NotFoundError, UsageError
from eventdb.remedies import Command, Option, Remedy
from eventdb.rows import Rows


class CorpusRow(TypedDict):
    """A corpus and its size.

    `labelled` counts the documents with gold labels, and `gold_events` those labels. `tagged_events` counts the stored
    mentions of the active version.
    """

    corpus: str
    kind: str
    documents: int
    tokens: int
    labelled: int
    gold_events: int
    tagged_events: int
    parser: str


class LoadRow(TypedDict):
    """One load into a corpus, with its document counts."""

    started_at: datetime
    status: str
    paths: list[str]
    added: int
    revised: int
    unchanged: int
    problems: int
    notes: dict[str, int]


class TaggingVersionRow(TypedDict):
    """A version that keeps a corpus tagged."""

    model: str
    threshold: float
    active: bool


class CorpusDetails(CorpusRow):
    """A corpus with its label count by class, the versions that tag it and that were built on it, and its loads."""

    has_sentences: bool
    definition: dict[str, Any] | None
    classes: dict[str, int]
    tagged_by: Rows[TaggingVersionRow]
    versions: list[str]
    loads: Rows[LoadRow]


class ConcordanceLine(TypedDict):
    """One occurrence of a term, with the text before and after it in its sentence."""

    document: str
    start_char: int
    end_char: int
    before: str
    text: str
    after: str


def get_corpus(connection: Connection, name: str) -> CorpusRecord:
    """Return the corpus `name`.

    Raises:
        NotFoundError: No corpus has that name.
    """
    corpus = fetch_record(connection, CorpusRecord, "SELECT * FROM corpora WHERE name = :name", name=name)
    if corpus is None:
        names = ", ".join(fetch_column(connection, "SELECT name FROM corpora ORDER BY name LIMIT 20")) or "none yet"
        raise NotFoundError(
            f"There is no corpus '{name}' (there are: {names}).", Remedy("Create it with ", Command("load"), ".")
        )
    return corpus


def has_corpus(connection: Connection, name: str) -> bool:
    """Return whether the corpus `name` exists."""
    return fetch_scalar(connection, "SELECT id FROM corpora WHERE name = :name", name=name) is not None


def create_corpus(
    connection: Connection,
    name: str,
    *,
    kind: CorpusKind,
    parser: str,
    parent_id: int | None = None,
    definition: Mapping[str, object] | None = None,
) -> bool:
    """Insert the corpus `name` unless it exists, and return whether it was inserted. See `CorpusRecord`."""
    sql = """INSERT INTO corpora (name, kind, parser, parent_id, definition)
             VALUES (:name, :kind, :parser, :parent_id, :definition) ON CONFLICT DO NOTHING RETURNING id"""
    corpus_id = fetch_scalar(
        connection, sql, name=name, kind=kind, parser=parser, parent_id=parent_id, definition=to_jsonb(definition)
    )
    return corpus_id is not None


def get_or_create_text_corpus(connection: Connection, name: str, parser: str, *, require_parser: bool) -> CorpusRecord:
    """Return the corpus that a load adds documents to.

    Args:
        connection: The database connection.
        name: The corpus name.
        parser: The parser of a new corpus. An existing corpus keeps its parser.
        require_parser: Whether an existing corpus must have `parser`.

    Raises:
        UsageError: The corpus is a subset or has only counts, or `require_parser` is set and its parser differs.
    """
    create_corpus(connection, name, kind="text", parser=parser)
    corpus = get_corpus(connection, name)
    if corpus.kind != "text":
        raise UsageError(f"'{name}' is an immutable {corpus.kind} corpus.", Remedy("Load into another corpus."))
    if require_parser and parser != corpus.parser:
        raise UsageError(
            f"'{name}' is parsed with {corpus.parser}, not {parser}.",
            Remedy("Omit ", Option("parser"), ", or use another corpus."),
        )
    return corpus


def require_sentences(corpus: CorpusRecord) -> CorpusRecord:
    """Return `corpus`, or raise `InputError` if it has only counts."""
    if corpus.kind == "counts":
        raise InputError(
            f"The corpus '{corpus.name}' has counts but no sentences.", Remedy("Use a corpus that you loaded.")
        )
    return corpus


def get_shared_parser(corpora: Sequence[CorpusRecord]) -> str:
    """Return the parser of `corpora`, or raise `UsageError` if they have different parsers."""
    parsers = sorted({corpus.parser for corpus in corpora})
    if len(parsers) > 1:
        raise UsageError(
            f"The corpora have different parsers ({', '.join(parsers)}).",
            Remedy("Load them with the same ", Option("parser"), "."),
        )
    return parsers[0]


def list_document_ids(connection: Connection, corpus: CorpusRecord) -> list[int]:
    """Return the ids of the documents in `corpus`, in load order. Raises `InputError` if it has only counts."""
    sql = "SELECT document_id FROM corpus_documents WHERE corpus_id = :id ORDER BY 1"
    return fetch_column(connection, sql, id=require_sentences(corpus).id)


def list_document_names(connection: Connection, document_ids: Sequence[int]) -> list[str]:
    """Return the user-visible ids of the documents `document_ids`."""
    return fetch_column(connection, "SELECT name FROM documents WHERE id = ANY (:ids)", ids=document_ids)


def get_document_dates(connection: Connection, document_ids: Sequence[int]) -> list[date | None]:
    """Return the date of each of the documents `document_ids`, in that order. An unknown date is `None`."""
    sql = """SELECT d.date FROM unnest(CAST(:ids AS integer[])) WITH ORDINALITY i (id, ordinal)
             JOIN documents d USING (id) ORDER BY i.ordinal"""
    return fetch_column(connection, sql, ids=list(document_ids))


def list_source_files(connection: Connection, corpus: CorpusRecord) -> list[str]:
    """Return the files of the documents of `corpus` or, for a subset, of the corpus that it was taken from."""
    sql = """SELECT DISTINCT coalesce(moved_to, source) FROM documents WHERE is_current AND source ^@ '/'
             AND corpus_id = (SELECT d.corpus_id FROM corpus_documents m JOIN documents d ON d.id = m.document_id
                              WHERE m.corpus_id = :id LIMIT 1)"""
    return fetch_column(connection, sql, id=corpus.id)


def get_last_document_id(connection: Connection) -> int:
    """Return the highest id of any revision, or 0."""
    return int(fetch_scalar(connection, "SELECT coalesce(max(id), 0) FROM documents"))


def filter_gold_document_ids(connection: Connection, document_ids: Sequence[int]) -> list[int]:
    """Return the subset of `document_ids` that has gold labels, ordered by content hash."""
    sql = "SELECT id FROM documents WHERE id = ANY (:ids) AND label_source = :gold ORDER BY sha256"
    return fetch_column(connection, sql, ids=document_ids, gold=GOLD)


def require_gold_document_ids(connection: Connection, document_ids: Sequence[int], corpus_name: str) -> list[int]:
    """Return `filter_gold_document_ids`, or raise an `InputError` that names `corpus_name` if it is empty."""
    if gold_ids := filter_gold_document_ids(connection, document_ids):
        return gold_ids
    sql = "SELECT label_source FROM documents WHERE id = ANY (:ids) AND label_source <> '' ORDER BY sha256 LIMIT 1"
    if models := fetch_column(connection, sql, ids=document_ids):
        raise InputError(
            f"The labels in '{corpus_name}' are predictions by {models[0]}.",
            Remedy("To use them as gold, load them with ", Option("as_gold", True), "."),
        )
    raise InputError(
        f"'{corpus_name}' has no labelled documents.", Remedy("Load TimeML, brat, BIO, or JSONL with an events key.")
    )


def list_concordance_lines(
    connection: Connection, corpus: CorpusRecord, term: str, limit: int
) -> Rows[ConcordanceLine]:
    """Return the first `limit` occurrences of `term` in `corpus`. Raises `InputError` if it has only counts."""
    sql = "SELECT * FROM concordance(:corpus, :term, CAST(:limit AS integer))"
    return fetch_rows(connection, sql, corpus=require_sentences(corpus).name, term=term, limit=limit)


def list_corpora(connection: Connection, name: str | None = None) -> Rows[CorpusRow]:
    """Return every corpus with its size, or only the corpus `name`."""
    return fetch_rows(
        connection,
        """SELECT c.name AS corpus, c.kind, n.documents,
                  (SELECT coalesce(sum(tokens), 0)::bigint FROM segments
                   WHERE corpus_id = c.id AND kind = 'common') AS tokens,
                  n.labelled, n.gold_events,
                  (SELECT count(*) FROM corpus_taggings t JOIN mentions USING (tagging_id)
                   WHERE t.corpus_id = c.id) AS tagged_events,
                  c.parser
           FROM corpora c, LATERAL (
               SELECT count(*) AS documents, count(*) FILTER (WHERE d.label_source = :gold) AS labelled,
                      coalesce(sum((SELECT count(*) FROM annotations WHERE document_id = d.id))
                               FILTER (WHERE d.label_source = :gold), 0)::bigint AS gold_events
               FROM corpus_documents m JOIN documents d ON d.id = m.document_id WHERE m.corpus_id = c.id
           ) n
           WHERE c.name = coalesce(:name, c.name) ORDER BY c.name""",
        gold=GOLD,
        name=name,
    )


def describe_corpus(connection: Connection, corpus: CorpusRecord) -> CorpusDetails:
    """Return the size, classes, dependent versions and loads of `corpus`."""
    loads_sql = """SELECT r.started_at, r.status, r.arguments -> 'paths' AS paths,
                          added, revised, unchanged, problems, notes
                   FROM loads l JOIN runs r ON r.id = l.run_id WHERE corpus_id = :id ORDER BY l.id"""
    classes_sql = """SELECT coalesce(a.class, 'EVENT'), count(*)
                     FROM corpus_documents m JOIN annotations a USING (document_id)
                     WHERE m.corpus_id = :id GROUP BY 1 ORDER BY 2 DESC, 1"""
    tagged_by_sql = """SELECT model || '@' || version AS model, threshold, is_active AS active
                       FROM corpus_versions WHERE corpus_id = :id ORDER BY 1"""
    return {
        **list_corpora(connection, corpus.name)[0],
        "has_sentences": corpus.kind != "counts",
        "definition": corpus.definition,
        "classes": fetch_mapping(connection, classes_sql, id=corpus.id),
        "tagged_by": fetch_rows(connection, tagged_by_sql, id=corpus.id),
        "versions": list_dependent_versions(connection, corpus),
        "loads": fetch_rows(connection, loads_sql, id=corpus.id),
    }


def rename_corpus(connection: Connection, corpus: CorpusRecord, new_name: str) -> None:
    """Rename `corpus`, also where its subsets, snapshots and evaluations name it. No fingerprint includes a name.

    Raises:
        UsageError: `new_name` is in use.
    """
    begin_maintenance(connection)
    if has_corpus(connection, new_name):
        raise UsageError(f"There is already a corpus '{new_name}'.", Remedy("Choose another name."))
    for sql in (
        "UPDATE corpora SET name = :new_name WHERE id = :id",
        """UPDATE corpora SET definition = definition || jsonb_build_object('of', CAST(:new_name AS text))
           WHERE parent_id = :id""",
        """UPDATE snapshots
           SET corpora = ARRAY(SELECT c FROM unnest(array_replace(corpora, :name, :new_name)) c ORDER BY c COLLATE "C")
           WHERE id IN (SELECT snapshot_id FROM snapshot_segments JOIN segments s ON s.id = segment_id
                        WHERE s.corpus_id = :id)""",
        """UPDATE evaluations SET corpora = array_replace(corpora, :name, :new_name)
           WHERE :name = ANY (corpora) AND created_at >= :created_at""",
    ):
        execute_sql(connection, sql, id=corpus.id, name=corpus.name, new_name=new_name, created_at=corpus.created_at)


def insert_load(connection: Connection, run_id: int, corpus_id: int) -> int:
    """Insert a row of `loads`, and return its id."""
    sql = "INSERT INTO loads (run_id, corpus_id) VALUES (:run_id, :corpus_id) RETURNING id"
    return int(fetch_scalar(connection, sql, run_id=run_id, corpus_id=corpus_id))


def update_load(connection: Connection, load_id: int, report: LoadReport) -> None:
    """Store the current totals of `report` in the load `load_id`."""
    source_notes = Counter({"missing documents": report.missing, "removed documents": report.removed})
    execute_sql(
        connection,
        """UPDATE loads SET added = :added, revised = :revised, unchanged = :unchanged, tokens = :tokens,
                            problems = :problems, notes = :notes
           WHERE id = :load_id""",
        load_id=load_id,
        added=report.added,
        revised=report.revised,
        unchanged=report.unchanged,
        tokens=report.tokens,
        problems=report.problem_count,
        notes=to_jsonb(report.notes + source_notes),
    )


def get_snapshot(connection: Connection, snapshot_id: int) -> SnapshotRecord:
    """Return the snapshot `snapshot_id`, or raise `NotFoundError` if it does not exist."""
    snapshot = fetch_record(connection, SnapshotRecord, "SELECT * FROM snapshots WHERE id = :id", id=snapshot_id)
    if snapshot is None:
        raise NotFoundError(f"There is no snapshot with the id {snapshot_id}.")
    return snapshot


def delete_unused_snapshots(connection: Connection) -> None:
    """Delete the snapshots that no version pins. A snapshot that a running command has locked is skipped."""
    execute_sql(
        connection,
        """DELETE FROM snapshots WHERE id IN (
               SELECT id FROM snapshots s WHERE NOT EXISTS (SELECT FROM model_inputs WHERE snapshot_id = s.id)
               FOR UPDATE SKIP LOCKED)""",
    )


def list_dependent_versions(connection: Connection, corpus: CorpusRecord) -> list[str]:
    """Return the versions that were built on `corpus` or on one of its subsets."""
    return fetch_column(
        connection,
        """SELECT m.name || '@' || m.version FROM models m WHERE EXISTS (
               SELECT FROM model_inputs i JOIN snapshot_segments p USING (snapshot_id)
               JOIN segments s ON s.id = p.segment_id JOIN corpora c ON c.id = s.corpus_id
               WHERE i.model_id = m.id AND :id IN (c.id, c.parent_id))
           ORDER BY m.name, m.version""",
        id=corpus.id,
    )
