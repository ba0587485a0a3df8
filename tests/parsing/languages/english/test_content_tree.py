import numpy as np

from eventdb.parsing.languages.english.content_tree import ContentTree
from tests.parsing.support import build_parse

SENTENCE = "The/DET/1/det men/NOUN/2/nsubj ran/VERB/2/ROOT out/ADP/2/prep of/ADP/3/prep town/NOUN/4/pobj"


def test_object_of_nested_prepositions_depends_on_their_head():
    assert ContentTree(build_parse(SENTENCE)).heads[5] == 2


def test_object_has_the_relation_of_its_preposition():
    assert ContentTree(build_parse(SENTENCE)).match_relations("prep")[5]


def test_marker_is_the_outermost_preposition():
    assert ContentTree(build_parse(SENTENCE)).markers[5] == 3


def test_children_exclude_function_words():
    rows, children = ContentTree(build_parse(SENTENCE)).list_children(np.array([1, 2]))
    assert list(zip(rows, children, strict=True)) == [(1, 1), (1, 5)]


def test_relative_pronoun_is_not_a_subject():
    tree = ContentTree(build_parse("men/NOUN/0/ROOT that/PRON/2/nsubj ran/VERB/0/relcl"))
    assert not tree.has_subject[2]
