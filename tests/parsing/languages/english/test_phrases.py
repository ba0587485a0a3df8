import numpy as np
import pytest

from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.names import Names
from eventdb.parsing.languages.english.phrases import find_phrase_extents, find_phrase_heads
from tests.parsing.support import build_parse, parse_texts

NURSES = "500/NUM/1/nummod nurses/NOUN/1/ROOT in/ADP/1/prep Leeds/PROPN/2/pobj ./PUNCT/1/punct"


def find_token(parse, form):
    return [parse.words[index].form for index in parse.word_index].index(form)


def find_extent(parse, root, lower_bound=-1, upper_bound=None):
    arrays = (np.array([value]) for value in (root, lower_bound, upper_bound or len(parse)))
    return tuple(int(tokens[0]) for tokens in find_phrase_extents(parse, *arrays))


@pytest.mark.parametrize(
    ("text", "root", "expected"),
    [
        ("Mary Smith resigned.", "Smith", "Mary"),
        ("The Supreme Court ruled.", "Court", "Court"),
        ("They paid $5 million.", "million", "$"),
        ("The plan is dead.", "is", "dead"),
        ("The mayor is in prison.", "is", "prison"),
        ("There is a plan.", "is", "is"),
    ],
)
def test_phrase_head(text, root, expected):
    parse = parse_texts(text)
    assert find_phrase_heads(ContentTree(parse), Names(parse))[find_token(parse, root)] == find_token(parse, expected)


@pytest.mark.parametrize(
    ("text", "root", "expected"),
    [
        ("The mayor, who lost the vote, resigned.", "mayor", "The mayor"),
        ("The mayor who lost the vote resigned.", "mayor", "The mayor who lost the vote"),
        ("The army's attack failed.", "army", "The army"),
        ("She said that talks failed.", "failed", "talks failed"),
        ("They joined the union (NUT).", "union", "the union (NUT)"),
        ('They joined "Fair Pay" marches.', "marches", '"Fair Pay" marches'),
    ],
)
def test_phrase_text(text, root, expected):
    parse = parse_texts(text)
    first_token, last_token = find_extent(parse, find_token(parse, root))
    assert text[parse.start[first_token] : parse.end[last_token]] == expected


def test_phrase_excludes_trailing_punctuation():
    assert find_extent(build_parse(NURSES), 1) == (0, 3)


def test_upper_bound_removes_the_whole_dependent_that_contains_it():
    assert find_extent(build_parse(NURSES), 1, upper_bound=3) == (0, 1)


def test_lower_bound_is_exclusive():
    assert find_extent(build_parse(NURSES), 1, lower_bound=0) == (1, 3)
