"""The significance of a difference in F1 between two systems."""

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints

_RESAMPLE_COUNT = 9999
_RESAMPLES_PER_BATCH = 100


def compute_paired_p_value(first_counts: Ints, second_counts: Ints) -> float:
    """Return the two-sided p-value of a seeded permutation test that swaps the systems' results by document.

    Args:
        first_counts: The numbers of correct, predicted and gold events, with shape `(n_documents, 3)`.
        second_counts: The same for the other system.
    """
    if len(first_counts) < 2:  # Swapping the only pair preserves the absolute difference. SciPy requires two.
        return 1.0
    counts = np.vstack([first_counts, second_counts])

    def compute_f1(rows: Ints) -> Floats:
        correct, predicted, gold = np.moveaxis(counts[rows].sum(axis=-2), -1, 0)
        return np.asarray(2 * correct / np.maximum(predicted + gold, 1))

    # SciPy permutes scalar observations, so each observation is the index of a row of `counts`.
    result = scipy.stats.permutation_test(
        np.split(np.arange(len(counts)), 2),
        lambda first_rows, second_rows, axis: np.abs(
            compute_f1(first_rows.astype(int)) - compute_f1(second_rows.astype(int))
        ),
        permutation_type="samples",
        alternative="greater",
        vectorized=True,
        n_resamples=_RESAMPLE_COUNT,
        batch=_RESAMPLES_PER_BATCH,
        rng=np.random.default_rng(0),
    )
    return float(result.pvalue)
