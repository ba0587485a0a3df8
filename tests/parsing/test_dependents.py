import numpy as np

from eventdb.parsing.dependents import find_first_dependents, find_last_dependents, match_heads

HEADS = np.array([2, 2, 2, 2, 3])
MASK = np.array([False, True, False, True, False])


def test_heads_of_masked_tokens_match():
    assert match_heads(HEADS, MASK).tolist() == [False, False, True, False, False]


def test_first_dependent_replaces_its_default():
    assert find_first_dependents(HEADS, MASK, np.arange(5)).tolist() == [0, 1, 1, 3, 4]


def test_last_dependent_defaults_to_minus_one():
    assert find_last_dependents(HEADS, MASK).tolist() == [-1, -1, 3, -1, -1]
