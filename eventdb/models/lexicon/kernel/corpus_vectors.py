"""What the kernel method derives from a corpus's counts. It does not depend on seeds, so each snapshot keeps it."""

import io
from dataclasses import dataclass, fields
from itertools import compress
from typing import Self

import numpy as np
import scipy
from numpy.typing import NDArray

from eventdb.arrays import Floats, Ints, Sparse, get_segment_ids
from eventdb.models.lexicon.archives import Archive, write_archive
from eventdb.models.lexicon.evidence import rank_entries
from eventdb.models.lexicon.pretrained import (
    DEPENDENCY_COLUMNS,
    MEANING_COLUMNS,
    PretrainedVocabulary,
    quantize_vectors,
)
from eventdb.models.lexicon.vectors import compute_ppmi
from eventdb.parsing.triples import Counts, Feature

_CONTEXT_COUNT = 48
_MIN_NEW_FEATURE_COUNT = 20
_SHRINKAGE_COUNT = 10  # The vectors of a term with this many triples have half of their full length.
_ESTIMATE_LENGTH = 0.7  # An estimate is a mean of many vectors, and would otherwise resemble too many classes.


@dataclass(frozen=True)
class CorpusVectors:
    """The terms of a snapshot.

    Attributes:
        terms: The terms, sorted. They are the rows of `totals`, `contexts` and `excess_counts`.
        totals: The triple count of each term.
        context_names: The feature of each column of `contexts`.
        contexts: Each term's most informative contexts, as a vector that is no longer than 1.
        excess_counts: How far its repeated counts exceed those of the pretrained vocabulary.
        new_features: The frequent features that the vocabulary lacks. They are the last columns of `excess_counts`.
        estimated_vectors: For the terms that the vocabulary lacks, in order, an estimate of their quantized vectors.
        feature_count: The number of features in the snapshot.
        counts_digest: The result of `Counts.compute_digest`.
    """

    terms: list[str]
    totals: Ints
    context_names: list[str]
    contexts: Sparse
    excess_counts: Sparse
    new_features: list[Feature]
    estimated_vectors: NDArray[np.int8]
    feature_count: int
    counts_digest: str

    @classmethod
    def from_counts(cls, counts: Counts, vocabulary: PretrainedVocabulary) -> Self:
        """Derive the vectors from the thresholded `counts` of a snapshot."""
        totals = counts.matrix.sum(axis=1)
        rows = np.array([vocabulary.row_by_term.get(term, -1) for term in counts.terms], np.int64)
        columns, contexts = _select_contexts(counts.matrix)
        frequent_features = compress(counts.features, counts.matrix.sum(axis=0) >= _MIN_NEW_FEATURE_COUNT)
        new_features = sorted(set(frequent_features).difference(vocabulary.features))
        return cls(
            terms=counts.terms,
            totals=totals,
            context_names=[str(counts.features[column]) for column in columns.tolist()],
            contexts=_scale_rows(contexts, totals / (totals + _SHRINKAGE_COUNT)).astype(np.float32),
            excess_counts=_compute_excess_counts(counts, rows, vocabulary, new_features),
            new_features=new_features,
            estimated_vectors=_estimate_vectors(rows, contexts, totals, vocabulary),
            feature_count=len(counts.features),
            counts_digest=counts.compute_digest(),
        )

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Invert `to_bytes`."""
        archive = Archive(io.BytesIO(content))
        return cls(
            totals=archive.read_array("totals"),
            contexts=archive.read_sparse("contexts"),
            excess_counts=archive.read_sparse("excess_counts"),
            new_features=list(map(Feature._make, archive.read_json("new_features"))),
            estimated_vectors=archive.read_array("estimated_vectors"),
            **{name: archive.read_json(name) for name in ("terms", "context_names", "feature_count", "counts_digest")},
        )

    def to_bytes(self) -> bytes:
        """Return the content of a row of `snapshot_vectors`."""
        buffer = io.BytesIO()
        write_archive(buffer, {field.name: getattr(self, field.name) for field in fields(self)}, compress=False)
        return buffer.getvalue()


def gather_rows(matrix: Sparse, rows: Ints) -> Sparse:
    """Return the `rows` of `matrix` in double precision, with an empty row for each -1."""
    selected = matrix[rows[rows >= 0]]
    offsets = selected.indptr[np.append(0, np.cumsum(rows >= 0))]
    arrays = selected.data.astype(np.float64), selected.indices, offsets
    return scipy.sparse.csr_array(arrays, shape=(len(rows), matrix.shape[1]))


def _select_contexts(counts: Sparse) -> tuple[Ints, Sparse]:
    """Return the columns of `counts` that are among some term's top contexts, and each term's unit vector over them."""
    weights = compute_ppmi(counts) * np.log1p(counts.data)
    order, ranks = rank_entries(counts.indptr, weights)
    entries = np.sort(order[(ranks < _CONTEXT_COUNT) & (weights[order] > 0)])
    rows, values = get_segment_ids(counts.indptr)[entries], weights[entries]
    columns, column_indices = np.unique(counts.indices[entries], return_inverse=True)
    values /= np.sqrt(np.bincount(rows, values**2))[rows]
    return columns, scipy.sparse.csr_array((values, (rows, column_indices)), shape=(counts.shape[0], len(columns)))


def _scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    values = matrix.data * factors[get_segment_ids(matrix.indptr)]
    return scipy.sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _compute_excess_counts(
    counts: Counts, rows: Ints, vocabulary: PretrainedVocabulary, new_features: list[Feature]
) -> Sparse:
    column_by_feature = {feature: column for column, feature in enumerate([*vocabulary.features, *new_features])}
    columns = np.array([column_by_feature.get(feature, -1) for feature in counts.features], np.int64)
    shared = counts.matrix[:, np.flatnonzero(columns >= 0)]
    arrays = shared.data.astype(np.int32), columns[columns >= 0][shared.indices], shared.indptr
    projected = scipy.sparse.csr_array(arrays, shape=(len(counts.terms), len(column_by_feature)))
    projected.data[projected.data < 2] = 0
    known_counts = gather_rows(vocabulary.repeated_counts, rows)
    known_counts.resize(projected.shape)
    excess = (projected - known_counts).maximum(0).astype(np.int32)
    excess.eliminate_zeros()
    excess.sort_indices()
    return excess


def _estimate_vectors(rows: Ints, contexts: Sparse, totals: Ints, vocabulary: PretrainedVocabulary) -> NDArray[np.int8]:
    """Estimate the vector of each unknown term from the known terms that share its contexts."""
    known, unknown = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
    used_columns = np.unique(contexts[unknown].indices)
    known_contexts = contexts[known][:, used_columns]
    context_vectors = known_contexts.T @ vocabulary.vectors[rows[known]].astype(np.float64)
    context_vectors /= (known_contexts.sum(axis=0) + 1)[:, None]
    vectors = contexts[unknown][:, used_columns] @ context_vectors
    lengths = _ESTIMATE_LENGTH * totals[unknown] / (totals[unknown] + _SHRINKAGE_COUNT)
    for columns in (MEANING_COLUMNS, DEPENDENCY_COLUMNS):
        vectors[:, columns] *= (lengths / np.maximum(np.linalg.norm(vectors[:, columns], axis=1), 1e-9))[:, None]
    return quantize_vectors(vectors)
