import numpy as np
import pytest

from eventdb.documents import Event
from eventdb.parsing.spans import find_head_tokens, locate_events
from tests.parsing.support import build_parse

SENTENCE = "The/DET/2/det long/ADJ/2/amod strike/NOUN/3/nsubj ended/VERB/3/ROOT ./PUNCT/3/punct"


def test_locate_events_returns_overlapping_tokens_of_each_document():
    events_by_document = [[Event(4, 15)], [], [Event(10, 12)]]
    first_tokens, last_tokens = locate_events(build_parse(SENTENCE, SENTENCE, SENTENCE), events_by_document)
    assert first_tokens.tolist() == [1, 12]
    assert last_tokens.tolist() == [2, 12]


def test_locate_events_returns_empty_span_for_whitespace():
    first_tokens, last_tokens = locate_events(build_parse(SENTENCE), [[Event(3, 4)]])
    assert first_tokens.tolist() == [1]
    assert last_tokens.tolist() == [0]


@pytest.mark.parametrize(
    ("first_token", "last_token", "expected_head"),
    [(1, 1, 1), (0, 2, 2), (0, 1, 1), (0, 4, 3), (1, 0, -1)],
    ids=["single-token", "phrase", "two-candidates", "root", "empty"],
)
def test_find_head_tokens_returns_span_root(first_token, last_token, expected_head):
    head_tokens = find_head_tokens(build_parse(SENTENCE), np.array([first_token]), np.array([last_token]))
    assert head_tokens.tolist() == [expected_head]
