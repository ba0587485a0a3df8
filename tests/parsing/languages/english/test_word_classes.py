import pytest

from eventdb.parsing.languages.english.word_classes import classify_word, get_word_classes
from eventdb.parsing.parse import Word


@pytest.mark.parametrize(
    ("lemma", "pos", "expected"),
    [
        ("nurse", "NOUN", "noun.person"),
        ("say", "VERB", "verb.communication"),
        ("Friday", "PROPN", "noun.time"),
        ("March", "PROPN", "noun.time"),
        ("1999", "NUM", "noun.time"),
        ("5000", "NUM", "NUM"),
        ("Zorbapur", "PROPN", "name"),
    ],
)
def test_word_category(lemma, pos, expected):
    assert classify_word(Word(lemma, lemma, pos, "")).split()[0] == expected


def test_noun_of_action_has_its_verb():
    assert get_word_classes().derivation["destruction"] == "destroy"
