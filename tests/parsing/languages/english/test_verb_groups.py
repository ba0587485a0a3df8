"""The reasons for tense, aspect and polarity."""

import pytest

from eventdb.parsing.languages.english.verb_groups import explain_instance_attributes
from tests.parsing.support import parse_texts


@pytest.mark.parametrize(
    ("text", "token", "expected"),
    [
        ("They had left.", 2, ("aspect", "PERFECTIVE", '"had" (past) + "left" (past participle)')),
        ("They were angry.", 2, ("tense", "PAST", '"angry" (not a verb), the predicate of "were" (past)')),
        ("They never left.", 2, ("polarity", "NEG", '"never" negates it')),
        ("They were not angry.", 3, ("polarity", "NEG", '"not" negates it')),
        ("No strike began.", 1, ("polarity", "NEG", '"No" negates it')),
    ],
)
def test_reason_quotes_the_deciding_words(text, token, expected):
    assert expected in explain_instance_attributes(parse_texts(text), token)
