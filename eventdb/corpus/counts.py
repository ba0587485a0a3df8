"""The thresholded counts of a snapshot: summed from segments in SQL, and read as a sparse matrix."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypedDict

import numpy as np
import scipy
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Ints
from eventdb.corpus.public_words import PublicWords, filter_counts, list_count_words
from eventdb.corpus.records import SnapshotRecord, WordFilter
from eventdb.corpus.vocabulary import Vocabulary
from eventdb.corpus.word_frequencies import read_public_words
from eventdb.db.copy import copy_columns, decode_arrays, encode_arrays
from eventdb.db.queries import execute_sql, fetch_binary_rows, fetch_column, format_int_array, load_statements
from eventdb.parsing.triples import Counts, Feature

_SQL = load_statements(__package__, "counts.sql")


class _SumParameters(TypedDict):
    """The parameters of the statement `sum_vectors`. The lists of ids are array literals."""

    segment_ids: str
    min_segment_id: int
    max_segment_id: int
    feature_ids: str


class FilteredCounts(NamedTuple):
    """Counts without private words, and the number of terms that were removed."""

    counts: Counts
    omitted_term_count: int


def write_segment_sums(connection: Connection, snapshot: SnapshotRecord, segment_ids: Sequence[int]) -> None:
    """Store the sum of the segments `segment_ids` as the counts of `snapshot`, without its infrequent features."""
    with progress.start_task("Summing counts"):
        parameters = _build_sum_parameters(connection, segment_ids, snapshot.min_feature_count)
        sql = _SQL["insert_vectors"].format(vectors=_SQL["sum_vectors"])
        execute_sql(connection, sql, snapshot_id=snapshot.id, **parameters)


def write_counts(connection: Connection, snapshot: SnapshotRecord, counts: Counts) -> None:
    """Store `counts`, which are already summed and thresholded, as the counts of `snapshot`.

    The caller must hold `Lock.WRITE`, unless every term and feature is already stored.
    """
    vocabulary = Vocabulary()
    [term_ids] = vocabulary.terms.get_ids(connection, counts.terms)
    [feature_ids] = vocabulary.features.get_ids(connection, counts.features)
    matrix = counts.matrix
    columns = {
        "snapshot_id": snapshot.id,
        "term_id": term_ids,
        "feature_ids": encode_arrays(feature_ids[matrix.indices], matrix.indptr),
        "counts": encode_arrays(matrix.data, matrix.indptr),
    }
    copy_columns(connection, "snapshot_counts", columns)


def read_counts(connection: Connection, snapshot: SnapshotRecord) -> Counts:
    """Return the stored counts of `snapshot`, with terms and features in sorted order."""
    return _fetch_counts(connection, _SQL["select_stored_vectors"], snapshot_id=snapshot.id)


def recompute_counts(connection: Connection, snapshot: SnapshotRecord) -> Counts:
    """Return the counts of `snapshot` as `read_counts` does, but summed again from the segments that it pins."""
    segment_ids = fetch_column(connection, _SQL["select_segment_ids"], snapshot_id=snapshot.id)
    if snapshot.word_filter is None:
        return _sum_segments(connection, segment_ids, snapshot.min_feature_count)
    document_ids = fetch_column(connection, _SQL["select_document_ids"], snapshot_id=snapshot.id)
    return compute_filtered_counts(
        connection, segment_ids, document_ids, snapshot.min_feature_count, snapshot.word_filter
    ).counts


def compute_filtered_counts(
    connection: Connection,
    segment_ids: Sequence[int],
    document_ids: Sequence[int],
    min_feature_count: int | None,
    word_filter: WordFilter,
) -> FilteredCounts:
    """Sum `segment_ids`, which count `document_ids`, and remove the infrequent features and the private words."""
    counts = _sum_segments(connection, segment_ids, min_feature_count)
    public_words = read_public_words(connection, document_ids, word_filter["min_document_count"])
    if built_in_ids := fetch_column(connection, _SQL["select_built_in_segment_ids"], segment_ids=list(segment_ids)):
        built_in_words = list_count_words(_sum_segments(connection, built_in_ids, 1))
        public_words = PublicWords(public_words.corpus_words.union(built_in_words))
    filtered_counts = filter_counts(counts, public_words, set(word_filter["retained_terms"]))
    return FilteredCounts(filtered_counts, len(counts.terms) - len(filtered_counts.terms))


def list_counted_terms(connection: Connection, segment_ids: Sequence[int], terms: Collection[str]) -> list[str]:
    """Return those of `terms` that occur in the segments `segment_ids`, sorted."""
    sql = _SQL["select_counted_terms"]
    return sorted(fetch_column(connection, sql, segment_ids=list(segment_ids), terms=list(terms)))


def _sum_segments(connection: Connection, segment_ids: Sequence[int], min_feature_count: int | None) -> Counts:
    with progress.start_task("Summing counts"):
        parameters = _build_sum_parameters(connection, segment_ids, min_feature_count)
        return _fetch_counts(connection, _SQL["sum_vectors"], **parameters)


def _build_sum_parameters(
    connection: Connection, segment_ids: Sequence[int], min_feature_count: int | None
) -> _SumParameters:
    segment_id_array = format_int_array(segment_ids)
    frequent_feature_ids = fetch_column(
        connection,
        _SQL["select_frequent_features"],
        segment_ids=segment_id_array,
        min_feature_count=min_feature_count,
    )
    return {
        "segment_ids": segment_id_array,
        "min_segment_id": min(segment_ids, default=0),
        "max_segment_id": max(segment_ids, default=0),
        "feature_ids": format_int_array(frequent_feature_ids),
    }


def _fetch_counts(connection: Connection, vectors_sql: str, **parameters: object) -> Counts:
    """Return the result of `vectors_sql` as a matrix. It is sorted by name, so that no result depends on ids."""
    rows = sorted(fetch_binary_rows(connection, _SQL["encode_vectors"].format(vectors=vectors_sql), **parameters))
    terms = [term for term, _, _ in rows]
    feature_ids, row_offsets = decode_arrays(encoded_ids for _, encoded_ids, _ in rows)
    values, _ = decode_arrays(encoded_counts for _, _, encoded_counts in rows)
    features, column_indices = _fetch_features(connection, feature_ids)
    matrix = scipy.sparse.csr_array((values, column_indices, row_offsets), shape=(len(terms), len(features)))
    matrix.sort_indices()
    return Counts(terms, features, matrix)


def _fetch_features(connection: Connection, feature_ids: Ints) -> tuple[list[Feature], Ints]:
    """Return the distinct features of `feature_ids` in sorted order, and the index of each id among them."""
    frequency_by_id = np.bincount(feature_ids)
    distinct_ids = format_int_array(np.flatnonzero(frequency_by_id).tolist())
    rows = sorted(fetch_binary_rows(connection, _SQL["select_features"], feature_ids=distinct_ids))
    index_by_id = np.zeros(len(frequency_by_id), np.int32)
    index_by_id[[feature_id for _, _, _, feature_id in rows]] = np.arange(len(rows))
    return [Feature(role, relation, other) for role, relation, other, _ in rows], index_by_id[feature_ids]
