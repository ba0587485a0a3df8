"""Array type aliases, and operations on segmented arrays.

A segmented array stores n variable-length segments consecutively. Its `offsets` have n + 1 entries, as a CSR matrix's
`indptr` does: segment i is `values[offsets[i]:offsets[i + 1]]`.
"""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any  # A scipy.sparse array. SciPy has no type annotations.

KeyT = TypeVar("KeyT", bound=Hashable)


def factorize(values: Iterable[KeyT]) -> tuple[list[KeyT], Ints]:
    """Return the distinct `values` in order of first occurrence, and the index of each value among them."""
    index_by_value: dict[KeyT, int] = {}
    codes = np.array([index_by_value.setdefault(value, len(index_by_value)) for value in values], dtype=np.int64)
    return list(index_by_value), codes


def compute_offsets(lengths: Iterable[int] | Ints) -> Ints:
    """Return the n + 1 offsets of n consecutive segments with the given `lengths`."""
    length_array = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(length_array, dtype=np.int64)])


def get_segment_ids(offsets: Ints) -> Ints:
    """Return the segment index of each element, with shape `(offsets[-1],)`."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def concatenate_ranges(starts: Ints, lengths: Ints) -> Ints:
    """Return the concatenation of `range(start, start + length)` for each pair of `starts` and `lengths`."""
    return np.repeat(starts - compute_offsets(lengths)[:-1], lengths) + np.arange(lengths.sum())


def find_run_offsets(sorted_values: Ints) -> Ints:
    """Return the n + 1 offsets of the n runs of equal values in `sorted_values`."""
    return np.append(np.flatnonzero(np.diff(sorted_values, prepend=sorted_values[:1] - 1)), len(sorted_values))
