"""Triple counts, stored as append-only segments. The counts of a corpus are the sum of its segments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Ints, find_run_offsets
from eventdb.corpus.parses import batch_document_ids, read_parse
from eventdb.corpus.vocabulary import Vocabulary
from eventdb.db.copy import copy_columns, encode_arrays
from eventdb.db.queries import execute_sql, fetch_scalar, format_int_array, load_statements
from eventdb.db.repository import Lock, acquire_lock
from eventdb.parsing.triples import BatchCounts, Counts, TermKind, count_triples

SEGMENT_TOKENS = 400_000
"""The target size of a segment."""

_FEATURE_ID_BITS = 32
_SQL = load_statements(__package__, "segments.sql")


@dataclass(frozen=True)
class CountDelta:
    """The counts of a batch of documents, to be added to or subtracted from those of a corpus.

    Attributes:
        document_ids: The database ids of the documents, with shape `(n_documents,)`.
        token_count: Their total length in tokens.
        batch_counts: Their triple counts and term occurrences.
        sign: 1 to add the counts, or -1 to subtract them.
    """

    document_ids: Ints
    token_count: int
    batch_counts: BatchCounts
    sign: int = 1


class _Cells(NamedTuple):
    """The entries of a term-feature matrix, sorted by term and feature. Each array has shape `(n_cells,)`."""

    term_ids: Ints
    feature_ids: Ints
    counts: Ints


class _Occurrences(NamedTuple):
    """The positions of terms in documents, sorted by term. Each array has shape `(n_occurrences,)`."""

    term_ids: Ints
    document_ids: Ints
    start_chars: Ints


def compute_count_delta(connection: Connection, document_ids: Sequence[int], kind: TermKind, sign: int) -> CountDelta:
    """Count the terms of `kind` in the stored parses of `document_ids`, and return them as a delta with `sign`."""
    parse = read_parse(connection, document_ids)
    return CountDelta(np.array(document_ids), len(parse), count_triples(parse, kind), sign)


def append_segment(
    connection: Connection, vocabulary: Vocabulary, corpus_id: int, kind: TermKind, deltas: Sequence[CountDelta]
) -> None:
    """Insert one segment, with a row of `triple_counts` for each of its terms. The caller must hold `Lock.WRITE`.

    Args:
        connection: The database connection.
        vocabulary: The source of term and feature ids.
        corpus_id: The corpus whose counts change.
        kind: The kind of term that `deltas` count.
        deltas: One or more changes, which the segment sums.
    """
    segment_id = fetch_scalar(
        connection,
        _SQL["insert_segment"],
        corpus_id=corpus_id,
        kind=kind,
        added=[document_id for delta in deltas if delta.sign > 0 for document_id in delta.document_ids.tolist()],
        removed=[document_id for delta in deltas if delta.sign < 0 for document_id in delta.document_ids.tolist()],
        tokens=sum(delta.sign * delta.token_count for delta in deltas),
    )
    _write_counts(connection, vocabulary, segment_id, deltas)


def append_counts(connection: Connection, corpus_id: int, kind: TermKind, counts: Counts, token_count: int) -> None:
    """Append the `counts` of `token_count` tokens, which belong to no stored document, as one segment."""
    empty = np.empty(0, np.int64)
    delta = CountDelta(empty, token_count, BatchCounts(counts, empty, empty, empty))
    append_segment(connection, Vocabulary(), corpus_id, kind, [delta])


def update_segments(connection: Connection, corpus_id: int, kinds: Sequence[TermKind]) -> None:
    """Append segments, counted from stored parses, until those of `kinds` match the documents of `corpus_id`.

    A load counts common nouns itself. This is for subsets, and for other kinds on their first use. It holds
    `Lock.WRITE` until the transaction ends, so the caller sees the same documents in every kind.
    """
    acquire_lock(connection, Lock.WRITE)
    vocabulary = Vocabulary()
    for kind in kinds:
        rows = execute_sql(connection, _SQL["select_pending_documents"], corpus_id=corpus_id, kind=kind).all()
        for sign, document_ids in rows:
            batches = list(batch_document_ids(connection, document_ids, SEGMENT_TOKENS))
            for batch in progress.track_items(f"Counting terms of the kind {kind}", batches):
                delta = compute_count_delta(connection, batch, kind, sign)
                append_segment(connection, vocabulary, corpus_id, kind, [delta])


def erase_from_segments(connection: Connection, document_ids: Sequence[int]) -> None:
    """Recount each segment that adds or removes one of `document_ids`, as if those had never been loaded.

    A snapshot that does not pin such a document has both segments or neither, so its sum does not change. The caller
    must have begun maintenance.
    """
    vocabulary = Vocabulary()
    segments = execute_sql(connection, _SQL["remove_documents"], document_ids=format_int_array(document_ids)).all()
    for segment_id, kind, added_ids, removed_ids in progress.track_items("Recounting segments", segments):
        execute_sql(connection, _SQL["delete_counts"], segment_id=segment_id)
        deltas = [
            compute_count_delta(connection, ids, kind, sign) for sign, ids in ((1, added_ids), (-1, removed_ids)) if ids
        ]
        if deltas:
            _write_counts(connection, vocabulary, segment_id, deltas)


def _write_counts(
    connection: Connection, vocabulary: Vocabulary, segment_id: int, deltas: Sequence[CountDelta]
) -> None:
    delta_counts = [delta.batch_counts.counts for delta in deltas]
    term_ids_by_delta = vocabulary.terms.get_ids(connection, *(counts.terms for counts in delta_counts))
    feature_ids_by_delta = vocabulary.features.get_ids(connection, *(counts.features for counts in delta_counts))
    cells = _sum_cells(deltas, term_ids_by_delta, feature_ids_by_delta)
    occurrences = _merge_occurrences(deltas, term_ids_by_delta)

    term_ids = np.union1d(cells.term_ids, occurrences.term_ids)
    cell_offsets = _find_term_offsets(cells.term_ids, term_ids)
    occurrence_offsets = _find_term_offsets(occurrences.term_ids, term_ids)
    columns = {
        "term_id": term_ids,
        "segment_id": segment_id,
        "feature_ids": encode_arrays(cells.feature_ids, cell_offsets),
        "counts": encode_arrays(cells.counts, cell_offsets),
        "document_ids": encode_arrays(occurrences.document_ids, occurrence_offsets),
        "start_chars": encode_arrays(occurrences.start_chars, occurrence_offsets),
    }
    copy_columns(connection, "triple_counts", columns)


def _sum_cells(
    deltas: Sequence[CountDelta], term_ids_by_delta: Sequence[Ints], feature_ids_by_delta: Sequence[Ints]
) -> _Cells:
    """Return the signed sum of the matrices of `deltas`. Cells that sum to 0 are included."""
    blocks = []
    for delta, term_ids, feature_ids in zip(deltas, term_ids_by_delta, feature_ids_by_delta, strict=True):
        matrix = delta.batch_counts.counts.matrix.tocoo()
        cell_keys = term_ids[matrix.row] << _FEATURE_ID_BITS | feature_ids[matrix.col]
        blocks.append(np.stack([cell_keys, delta.sign * matrix.data]))
    keys, counts = _merge_blocks(blocks)
    run_starts = find_run_offsets(keys)[:-1]
    keys = keys[run_starts]
    return _Cells(keys >> _FEATURE_ID_BITS, keys & (2**_FEATURE_ID_BITS - 1), np.add.reduceat(counts, run_starts))


def _merge_occurrences(deltas: Sequence[CountDelta], term_ids_by_delta: Sequence[Ints]) -> _Occurrences:
    """Return the occurrences in the positive `deltas`. Those of one term stay in input order."""
    blocks: list[Ints] = [np.empty((3, 0), np.int64)]
    for delta, term_ids in zip(deltas, term_ids_by_delta, strict=True):
        if delta.sign > 0:
            batch = delta.batch_counts
            blocks.append(np.stack([term_ids[batch.term_index], delta.document_ids[batch.document_index], batch.start]))
    return _Occurrences(*_merge_blocks(blocks))


def _merge_blocks(blocks: Sequence[Ints]) -> Ints:
    """Concatenate `blocks` of shape `(n_fields, n_i)` along axis 1, and sort the columns stably by the first field."""
    merged = np.concatenate(blocks, axis=1)
    return merged[:, np.argsort(merged[0], kind="stable")]


def _find_term_offsets(sorted_term_ids: Ints, distinct_term_ids: Ints) -> Ints:
    """Return the offsets in `sorted_term_ids` of the run, possibly empty, of each of `distinct_term_ids`."""
    return np.append(np.searchsorted(sorted_term_ids, distinct_term_ids), len(sorted_term_ids))
