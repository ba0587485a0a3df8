"""The mixture models of Creswell et al. (2006), section 2, on count vectors v and seeds s.

    p(v | s) = prod_f q_sf ** v_f          q_s = (1 - smoothing) * s / |s| + smoothing * background
    p(v | C) = sum_s (|s| / sum_t |t|) * p(v | s)
    d(v)     = log p(v | positive) - log p(v | negative)

The paper specifies no smoothing, but without it almost every vector has probability 0.
"""

import numpy as np
import scipy

from eventdb.arrays import Floats, Sparse

_SEEDS_PER_BLOCK = 64  # A block of this width fits in the CPU cache.


class Mixture:
    """The model of one class, with one multinomial component for each seed.

    Attributes:
        seed_totals: |s| for each seed.
        log_probability_blocks: log q, as consecutive blocks of shape `(n_features, n_block_seeds)`.
    """

    def __init__(self, background: Floats, smoothing: float) -> None:
        self._weighted_background = smoothing * background
        self._seed_weight = 1 - smoothing
        self.seed_totals = np.empty(0)
        self.log_probability_blocks: list[Floats] = []

    def add_components(self, seed_counts: Sparse) -> None:
        """Add one component for each row of `seed_counts`, of shape `(n_seeds, n_features)`."""
        for start in range(0, seed_counts.shape[0], _SEEDS_PER_BLOCK):
            counts = seed_counts[start : start + _SEEDS_PER_BLOCK].T.toarray(order="C")
            totals = counts.sum(axis=0)
            with np.errstate(divide="ignore"):
                block = np.log(counts * (self._seed_weight / totals) + self._weighted_background[:, None])
            self.log_probability_blocks.append(block)
            self.seed_totals = np.append(self.seed_totals, totals)

    def score_components(self, vectors: Sparse, first_block: int = 0) -> Floats:
        """Return log(|s| * p(v | s)) with shape `(n_vectors, n_seeds)`, for the seeds from `first_block` onwards."""
        scores = np.hstack([vectors @ block for block in self.log_probability_blocks[first_block:]])
        scores += np.log(self.seed_totals[-scores.shape[1] :])
        return scores

    def compute_log_likelihood(self, vectors: Sparse) -> Floats:
        """Return log p(v | C) for each row of `vectors`."""
        return IncrementalLikelihood(self, vectors).compute_log_likelihood()


class IncrementalLikelihood:
    """log p(v | C) of fixed `vectors`, while components are added to `mixture`.

    p(v | s) is independent of the other seeds, so each component is evaluated only once.
    """

    def __init__(self, mixture: Mixture, vectors: Sparse) -> None:
        self._mixture = mixture
        self._vectors = vectors.astype(np.float64)
        self._log_sum = np.full(vectors.shape[0], -np.inf)
        self._evaluated_block_count = 0

    def compute_log_likelihood(self) -> Floats:
        """Return log p(v | C) under the current mixture."""
        block_count = len(self._mixture.log_probability_blocks)
        if self._evaluated_block_count < block_count:
            new_scores = self._mixture.score_components(self._vectors, self._evaluated_block_count)
            self._log_sum = np.logaddexp(self._log_sum, compute_logsumexp(new_scores))
            self._evaluated_block_count = block_count
        return np.asarray(self._log_sum - np.log(self._mixture.seed_totals.sum()))


def compute_logsumexp(matrix: Floats) -> Floats:
    """Return log(sum(exp(row))) for each row. SciPy's `logsumexp` takes nearly twice as long, in the innermost loop."""
    row_max = np.nan_to_num(matrix.max(axis=1, initial=-np.inf))
    with np.errstate(divide="ignore"):
        return np.asarray(row_max + np.log(np.exp(matrix - row_max[:, None]).sum(axis=1)))


def compute_background(counts: Sparse) -> Floats:
    """Return the relative frequency of each feature (column) of `counts`."""
    totals = counts.sum(axis=0)
    return np.asarray(totals / totals.sum())


def normalize_rows(counts: Sparse) -> Sparse:
    """Return `counts` with each row scaled to sum to 1."""
    return scipy.sparse.diags_array(1 / counts.sum(axis=1)) @ counts
