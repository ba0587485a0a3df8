import numpy as np
import pytest

from eventdb.arrays import compute_offsets, concatenate_ranges, factorize, find_run_offsets, get_segment_ids


def test_factorize_orders_values_by_first_occurrence():
    values, codes = factorize("banana")
    assert values == ["b", "a", "n"]
    assert codes.tolist() == [0, 1, 2, 1, 2, 1]


def test_factorize_returns_integer_codes_for_empty_input():
    values, codes = factorize([])
    assert values == []
    assert codes.dtype == np.int64


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [([2, 0, 3], [0, 2, 2, 5]), ([], [0]), (np.array([200, 200], np.uint8), [0, 200, 400])],
    ids=["list", "empty", "narrow-dtype"],
)
def test_compute_offsets_accumulates_lengths(lengths, expected):
    assert compute_offsets(lengths).tolist() == expected


def test_get_segment_ids_skips_empty_segments():
    assert get_segment_ids(np.array([0, 2, 2, 5])).tolist() == [0, 0, 2, 2, 2]


def test_concatenate_ranges_preserves_input_order():
    assert concatenate_ranges(np.array([10, 7, 3]), np.array([2, 0, 3])).tolist() == [10, 11, 3, 4, 5]


@pytest.mark.parametrize(("sorted_values", "expected"), [([0, 0, 4, 7, 7], [0, 2, 3, 5]), ([3], [0, 1]), ([], [0])])
def test_find_run_offsets_delimits_equal_values(sorted_values, expected):
    assert find_run_offsets(np.array(sorted_values, np.int64)).tolist() == expected
