"""The built-in seed lists, and the normalisation of seeds."""

from importlib.resources import files

import pytest

from eventdb.errors import InputError
from eventdb.formats.words import read_words
from eventdb.models.lexicon.seeds import require_disjoint_seeds, singularize_word
from eventdb.parsing.languages.english.wordnet import get_wordnet


def test_built_in_seeds_meet_the_criteria_of_the_paper():
    positive, negative = (read_words(files("eventdb.data") / name) for name in ("events.txt", "nonevents.txt"))
    assert len(positive) == 95
    assert len(negative) == 295
    assert set(positive) & set(negative) == set()
    assert [term for term in negative if len(get_wordnet().get_senses(term, "n")) != 1] == []


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("wars", "war"),
        ("crises", "crisis"),
        ("parties", "party"),
        ("news", "news"),
        ("loss", "loss"),
        ("unseen", "unseen"),
    ],
)
def test_plural_seed_maps_to_a_more_frequent_singular(word, expected):
    frequencies = {"war": 9, "wars": 1, "crisis": 3, "party": 2, "news": 5, "new": 1, "los": 9, "loss": 2}
    assert singularize_word(word, frequencies) == expected


def test_seeds_in_both_lists_are_rejected():
    with pytest.raises(InputError, match=r"in both lists: riot, war\."):
        require_disjoint_seeds(["war", "riot", "trial"], ["desk", "war", "riot"])
