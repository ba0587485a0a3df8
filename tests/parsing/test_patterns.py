import numpy as np
import pytest

from eventdb.parsing.patterns import TokenPatterns, merge_bits
from tests.parsing.support import build_parse


def test_token_must_match_every_field_of_pattern():
    patterns = TokenPatterns({"noun": {"pos": "NOUN"}, "subject": {"form": "cats dogs", "relation": "nsubj"}})
    parse = build_parse("Dogs/NOUN/1/nsubj chase/VERB/1/ROOT cats/NOUN/1/dobj")
    assert list(map(patterns.get_names, patterns.match(parse))) == [{"noun", "subject"}, set(), {"noun"}]


def test_too_many_patterns_are_rejected():
    with pytest.raises(ValueError, match="There are 64 patterns"):
        TokenPatterns({str(index): {} for index in range(64)})


def test_merge_bits_unites_each_group():
    assert merge_bits(np.array([2, 0, 2]), np.array([1, 4, 3]), 3).tolist() == [4, 0, 3]
