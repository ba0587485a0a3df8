"""Queries on `evaluations` and `folds`, and on the overlap between test and training documents."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from eventdb.corpus.snapshots import compute_documents_digest
from eventdb.db.queries import execute_sql, fetch_column, fetch_scalar, to_jsonb
from eventdb.documents import GOLD
from eventdb.provenance.versions import Version

_MIN_DISTINCTIVE_ID_LENGTH = 7


def insert_evaluation(
    connection: Connection,
    run_id: int,
    name: str,
    corpus_names: Sequence[str],
    document_ids: Sequence[int],
    parameters: Mapping[str, object],
    metrics: Mapping[str, object],
    version: Version | None = None,
) -> int:
    """Insert a row of `evaluations`, and return its id.

    Args:
        connection: The database connection.
        run_id: The run that computed `metrics`.
        name: `evaluate`, `crossval`, or the name of an experiment.
        corpus_names: The labelled corpora.
        document_ids: The documents that were scored.
        parameters: The values that are needed to repeat the measurement, as JSON.
        metrics: The result, as JSON.
        version: The version that was scored, if it is a stored one.
    """
    evaluation_id: int = fetch_scalar(
        connection,
        """INSERT INTO evaluations (run_id, model_id, name, corpora, documents_sha256, parameters, figures)
           VALUES (:run_id, :model_id, :name, :corpora, :digest, :parameters, :metrics) RETURNING id""",
        run_id=run_id,
        model_id=version.id if version else None,
        name=name,
        corpora=list(corpus_names),
        digest=compute_documents_digest(connection, document_ids),
        parameters=to_jsonb(parameters),
        metrics=to_jsonb(metrics),
    )
    return evaluation_id


def insert_fold(
    connection: Connection,
    evaluation_id: int,
    fold_number: int,
    document_ids: Sequence[int],
    start_chars: Sequence[int],
    metrics: Mapping[str, object],
) -> None:
    """Insert a row of `folds`. For a split by token, `document_ids` and `start_chars` have one item for each token."""
    execute_sql(
        connection,
        """INSERT INTO folds (evaluation_id, fold, document_ids, start_chars, figures)
           VALUES (:evaluation_id, :fold_number, :document_ids, :start_chars, :metrics)""",
        evaluation_id=evaluation_id,
        fold_number=fold_number,
        document_ids=list(document_ids),
        start_chars=list(start_chars),
        metrics=to_jsonb(metrics),
    )


def filter_annotated_document_ids(connection: Connection, document_ids: Sequence[int]) -> list[int]:
    """Return the subset of `document_ids` that has gold events or gold time expressions, ordered by content hash."""
    sql = """SELECT id FROM documents
             WHERE id = ANY (:ids) AND (label_source = :gold OR label_source IS NULL AND has_time_annotations)
             ORDER BY sha256"""
    return fetch_column(connection, sql, ids=list(document_ids), gold=GOLD)


def count_overlapping_documents(
    connection: Connection, document_ids: Sequence[int], snapshot_ids: Sequence[int]
) -> int:
    """Return how many of `document_ids` are labelled documents of `snapshot_ids`, in any corpus.

    Corpora get relabelled and normalised, so a document matches by text, or by id if its length is within 10%.
    """
    sql = """
        WITH training AS MATERIALIZED (
            SELECT d.name, d.tokens, md5(d.text) AS hash
            FROM snapshot_documents p JOIN documents d ON d.id = p.document_id
            WHERE p.snapshot_id = ANY (:snapshot_ids) AND d.label_source IS NOT NULL
        )
        SELECT count(*) FROM (
            SELECT d.id FROM documents d JOIN training t ON t.hash = md5(d.text) WHERE d.id = ANY (:ids)
            UNION SELECT d.id FROM documents d JOIN training t USING (name)
            WHERE d.id = ANY (:ids) AND length(name) >= :min_id_length AND abs(d.tokens - t.tokens) * 10 <= d.tokens
        ) overlap"""
    parameters = {"ids": list(document_ids), "snapshot_ids": list(snapshot_ids)}
    return int(fetch_scalar(connection, sql, min_id_length=_MIN_DISTINCTIVE_ID_LENGTH, **parameters))
