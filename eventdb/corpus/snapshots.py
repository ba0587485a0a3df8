"""Snapshots: immutable sets of revisions with their thresholded counts, shared by versions on the same data."""

from collections.abc import Callable, Sequence
from typing import TypedDict

from sqlalchemy import Connection

from eventdb.corpus.counts import compute_filtered_counts, write_counts, write_segment_sums
from eventdb.corpus.records import AppliedWordFilter, CorpusRecord, SnapshotRecord, WordFilter
from eventdb.corpus.repository import get_snapshot, require_gold_document_ids
from eventdb.corpus.segments import update_segments
from eventdb.db.copy import copy_columns
from eventdb.db.queries import fetch_column, fetch_mapping, fetch_record, fetch_scalar, load_statements, to_jsonb
from eventdb.db.repository import Lock, acquire_lock
from eventdb.digests import compute_digest
from eventdb.errors import InputError, UsageError
from eventdb.parsing.triples import Counts, TermKind
from eventdb.remedies import Remedy

_SQL = load_statements(__package__, "snapshots.sql")

# The `documents_sha256` of the published texts behind each built-in model that was ever released. Never remove one:
# it determines which nouns a recogniser takes from its parent lexicon, so stored versions need it to reproduce.
_BUILT_IN_DOCUMENT_DIGESTS = (
    "8b97a953dadb30a295771393fa8be2c272753b176e8ad00acd92de3af01dcb76",  # Wikipedia.
    "13eb19a0c2e5949339924d80d1ed79078eae7be915bebaa3bac3deb9f137ccbf",  # Wikinews.
)


class SnapshotDescription(TypedDict):
    """The fields of a `SnapshotRecord` that are independent of the database. A bundle stores these."""

    corpora: list[str]
    documents: int
    tokens: int
    documents_sha256: str
    min_feature_count: int | None


def list_current_segment_ids(
    connection: Connection, corpora: Sequence[CorpusRecord], kinds: Sequence[TermKind] = ("common",)
) -> list[int]:
    """Return the sorted ids of the segments of `corpora` that count terms of `kinds`, creating any that are missing.

    This commits, so call it before writing anything that must be atomic.

    Raises:
        UsageError: `kinds` includes compounds or names, and a corpus has only counts.
    """
    if deferred_kinds := [kind for kind in kinds if kind != "common"]:
        for corpus in corpora:
            if corpus.kind != "counts":
                update_segments(connection, corpus.id, deferred_kinds)
            elif deferred_kinds != ["verb"]:
                raise UsageError(
                    f"'{corpus.name}' has counts of common nouns and verbs only.",
                    Remedy("Load a corpus for other terms."),
                )
    corpus_ids = [corpus.id for corpus in corpora]
    segment_ids = fetch_column(connection, _SQL["select_segment_ids"], corpus_ids=corpus_ids, kinds=list(kinds))
    connection.commit()
    return segment_ids


def get_or_create_snapshot(
    connection: Connection,
    corpora: Sequence[CorpusRecord],
    segment_ids: list[int],
    get_min_feature_count: Callable[[int], int] | None = None,
    word_filter: WordFilter | None = None,
) -> SnapshotRecord:
    """Return the snapshot of `segment_ids`, which cannot be deleted until the transaction ends.

    Args:
        connection: The database connection.
        corpora: The corpora that the segments belong to.
        segment_ids: The result of `list_current_segment_ids`.
        get_min_feature_count: A function from the token count to the minimum total count of a feature. If it is
            `None`, the snapshot pins documents and has no counts.
        word_filter: The filter that removes private words from the counts, or `None` to retain every word.

    Raises:
        UsageError: A document is in more than one of `corpora`.
    """
    token_count = fetch_scalar(connection, _SQL["count_tokens"], segment_ids=segment_ids)
    min_feature_count = get_min_feature_count(token_count) if get_min_feature_count else None
    identity = compute_digest(segment_ids, min_feature_count, *([word_filter] if word_filter else []))
    if snapshot := _lock_snapshot(connection, identity):
        return snapshot

    corpus_names = sorted(corpus.name for corpus in corpora)
    multiplicity_by_id = fetch_mapping(connection, _SQL["select_document_multiplicities"], segment_ids=segment_ids)
    if any(multiplicity > 1 for multiplicity in multiplicity_by_id.values()):
        raise UsageError(
            f"The corpora {', '.join(corpus_names)} share documents.", Remedy("Specify corpora that are disjoint.")
        )
    document_ids = sorted(multiplicity_by_id)
    description = SnapshotDescription(
        corpora=corpus_names,
        documents=len(document_ids),
        tokens=token_count,
        documents_sha256=compute_documents_digest(connection, document_ids),
        min_feature_count=min_feature_count,
    )
    filtered_counts, applied_filter = None, None
    if word_filter:
        filtered_counts, omitted_term_count = compute_filtered_counts(
            connection, segment_ids, document_ids, min_feature_count, word_filter
        )
        applied_filter = AppliedWordFilter(**word_filter, omitted_term_count=omitted_term_count)
    snapshot = _insert_snapshot(connection, identity, description, imported=False, word_filter=applied_filter)
    copy_columns(connection, "snapshot_documents", {"snapshot_id": snapshot.id, "document_id": document_ids})
    copy_columns(connection, "snapshot_segments", {"snapshot_id": snapshot.id, "segment_id": segment_ids})
    if filtered_counts:
        write_counts(connection, snapshot, filtered_counts)
    elif min_feature_count is not None:
        write_segment_sums(connection, snapshot, segment_ids)
    return snapshot


def import_snapshot(connection: Connection, description: SnapshotDescription, counts: Counts | None) -> SnapshotRecord:
    """Return the snapshot with `description` and `counts`, creating it if necessary. It pins no documents."""
    identity = compute_digest(description, counts.compute_digest() if counts else None)
    if snapshot := _lock_snapshot(connection, identity):
        return snapshot
    snapshot = _insert_snapshot(connection, identity, description, imported=True)
    if counts:
        acquire_lock(connection, Lock.WRITE)
        write_counts(connection, snapshot, counts)
    return snapshot


def describe_snapshot(snapshot: SnapshotRecord) -> SnapshotDescription:
    """Return the description of `snapshot` that a bundle stores."""
    return SnapshotDescription(
        corpora=snapshot.corpora,
        documents=snapshot.documents,
        tokens=snapshot.tokens,
        documents_sha256=snapshot.documents_sha256,
        min_feature_count=snapshot.min_feature_count,
    )


def has_user_documents(snapshot: SnapshotRecord) -> bool:
    """Return whether `snapshot` was taken from any text other than the published text of the built-in models."""
    return snapshot.documents > 0 and snapshot.documents_sha256 not in _BUILT_IN_DOCUMENT_DIGESTS


def list_pinned_document_ids(connection: Connection, snapshot: SnapshotRecord) -> list[int]:
    """Return the ids of the documents that `snapshot` pins. Raises `InputError` if it was imported."""
    if snapshot.imported:
        raise InputError(
            f"This needs the sentences of {', '.join(snapshot.corpora)}, which an imported version does not have.",
            Remedy("Run it in the database where the version was built."),
        )
    return fetch_column(connection, _SQL["select_pinned_document_ids"], snapshot_id=snapshot.id)


def list_pinned_gold_ids(connection: Connection, snapshot: SnapshotRecord) -> list[int]:
    """Return the ids of the gold documents of `snapshot`, ordered by content hash. Raises `InputError` if none."""
    return require_gold_document_ids(connection, list_pinned_document_ids(connection, snapshot), snapshot.corpora[0])


def compute_documents_digest(connection: Connection, document_ids: Sequence[int]) -> str:
    """Return the hexadecimal SHA-256 of the sorted content hashes of the documents `document_ids`."""
    return str(fetch_scalar(connection, _SQL["hash_documents"], document_ids=list(document_ids)))


def _lock_snapshot(connection: Connection, identity: str) -> SnapshotRecord | None:
    """Return the snapshot `identity`, locked against deletion.

    If it does not exist, return `None` with `Lock.SNAPSHOT` held, so that other transactions wait for the caller to
    create it.
    """
    if snapshot := fetch_record(connection, SnapshotRecord, _SQL["lock_snapshot"], identity=identity):
        return snapshot
    acquire_lock(connection, Lock.SNAPSHOT)
    return fetch_record(connection, SnapshotRecord, _SQL["lock_snapshot"], identity=identity)


def _insert_snapshot(
    connection: Connection,
    identity: str,
    description: SnapshotDescription,
    *,
    imported: bool,
    word_filter: AppliedWordFilter | None = None,
) -> SnapshotRecord:
    snapshot_id = fetch_scalar(
        connection,
        _SQL["insert_snapshot"],
        identity=identity,
        corpora=description["corpora"],
        documents=description["documents"],
        tokens=description["tokens"],
        documents_sha256=description["documents_sha256"],
        min_feature_count=description["min_feature_count"],
        imported=imported,
        word_filter=to_jsonb(word_filter),
    )
    return get_snapshot(connection, snapshot_id)
