"""Searches among the dependents of every token at once. `heads` and each mask have shape `(n_tokens,)`."""

import numpy as np

from eventdb.arrays import Ints, Mask


def match_heads(heads: Ints, mask: Mask) -> Mask:
    """Return whether each token is the head of a token in `mask`."""
    is_head = np.zeros(len(heads), bool)
    is_head[heads[mask]] = True
    return is_head


def find_first_dependents(heads: Ints, mask: Mask, defaults: Ints | int = -1) -> Ints:
    """Return each token's first dependent in `mask`, or else its value in `defaults`."""
    return _select_dependents(heads, mask, defaults, np.minimum)


def find_last_dependents(heads: Ints, mask: Mask) -> Ints:
    """Return each token's last dependent in `mask`, or else -1."""
    return _select_dependents(heads, mask, -1, np.maximum)


def _select_dependents(heads: Ints, mask: Mask, defaults: Ints | int, select: np.ufunc) -> Ints:
    (dependents,) = mask.nonzero()
    dependent_heads = heads[dependents]
    selected = np.empty(len(heads), np.int64)
    selected[:] = defaults
    selected[dependent_heads] = dependents  # NumPy does not specify which value a repeated index gets.
    select.at(selected, dependent_heads, dependents)
    return selected
