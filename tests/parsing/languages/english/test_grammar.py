import numpy as np
import pytest

from eventdb.parsing.languages.english.grammar import compute_instance_attributes
from tests.parsing.support import parse_texts


@pytest.mark.parametrize(
    ("text", "event_word", "expected_values"),
    [
        ("They have not arrived.", "arrived", ("VERB", "PRESENT", "PERFECTIVE", "NEG")),
        ("She was running.", "running", ("VERB", "PAST", "PROGRESSIVE", "POS")),
        ("Prices will rise.", "rise", ("VERB", "FUTURE", "NONE", "POS")),
        ("He wants to leave.", "leave", ("VERB", "INFINITIVE", "NONE", "POS")),
        ("The strike ended.", "strike", ("NOUN", "NONE", "NONE", "POS")),
        ("They will arrive and leave.", "leave", ("VERB", "FUTURE", "NONE", "POS")),
        ("She was not ready.", "ready", ("ADJECTIVE", "PAST", "NONE", "NEG")),
    ],
)
def test_instance_attributes_follow_verb_group(text, event_word, expected_values):
    parse = parse_texts(text)
    [attributes] = compute_instance_attributes(parse, np.flatnonzero(parse.start == text.index(event_word)))
    assert list(attributes.items()) == list(zip(["pos", "tense", "aspect", "polarity"], expected_values, strict=True))


def test_events_do_not_share_attribute_dictionaries():
    first, second = compute_instance_attributes(parse_texts("They left."), np.array([1, 1]))
    assert first is not second


def test_empty_parse_has_no_attributes():
    assert compute_instance_attributes(parse_texts(), np.zeros(0, np.int64)) == []
