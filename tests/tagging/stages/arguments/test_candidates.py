import numpy as np

from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.tagging.stages.arguments.candidates import PathTrie
from tests.parsing.support import build_parse

CONTROL = "Men/NOUN/1/nsubj tried/VERB/1/ROOT to/PART/3/aux flee/VERB/1/xcomp"


def list_candidate_tokens(path, annotation, event_token):
    tree = ContentTree(build_parse(annotation))
    return PathTrie([path]).find_candidates(tree, np.array([event_token])).token.tolist()


def test_only_the_end_of_a_path_is_a_candidate():
    assert list_candidate_tokens("verb up:xcomp down:nsubj", CONTROL, 3) == [0]


def test_path_applies_only_to_its_kind_of_event():
    assert list_candidate_tokens("noun up:xcomp down:nsubj", CONTROL, 3) == []


def test_path_does_not_return_to_the_event():
    assert list_candidate_tokens("verb up:xcomp down:xcomp", CONTROL, 3) == []


def test_clause_with_a_subject_does_not_share_another():
    annotation = "Men/NOUN/1/nsubj ran/VERB/1/ROOT dogs/NOUN/3/nsubj barked/VERB/1/conj"
    assert list_candidate_tokens("verb up:conj down:nsubj", annotation, 3) == []


def test_candidate_count_is_bounded_in_a_long_list():
    annotation = "sang/VERB/0/ROOT " + "sang/VERB/0/conj " * 500
    assert len(list_candidate_tokens("verb up:conj down:conj", annotation, 1)) < 30
