"""The paired permutation test on F1."""

import numpy as np

from eventdb.evaluation.significance import compute_paired_p_value

LOW_COUNTS, HIGH_COUNTS = np.tile([5, 10, 10], (20, 1)), np.tile([7, 10, 10], (20, 1))


def test_gain_on_every_document_is_significant():
    assert compute_paired_p_value(LOW_COUNTS, HIGH_COUNTS) < 0.001


def test_equal_gains_and_losses_are_not_significant():
    assert compute_paired_p_value(np.vstack([LOW_COUNTS, HIGH_COUNTS]), np.vstack([HIGH_COUNTS, LOW_COUNTS])) == 1
