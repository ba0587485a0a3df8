import json

import pytest

from eventdb.parsing.languages.english.wordnet import WordNet, get_wordnet


def test_senses_are_ordered_by_frequency():
    wordnet = get_wordnet()
    first_synset, second_synset, *_ = wordnet.get_senses("strike", "n")
    assert wordnet.names[first_synset] == "strike.n.01"
    assert wordnet.names[second_synset] == "strike.n.02"
    assert wordnet.categories[first_synset] == "noun.act"


def test_phrase_lookup_ignores_case():
    wordnet = get_wordnet()
    assert [wordnet.names[synset] for synset in wordnet.get_senses("Heart Attack", "n")] == ["heart_attack.n.01"]


@pytest.mark.parametrize(("lemma", "pos"), [("zzzz", "n"), ("strik", "n"), ("strike", "x")])
def test_unknown_lemma_or_pos_has_no_senses(lemma, pos):
    assert get_wordnet().get_senses(lemma, pos) == {}


def test_is_descendant_follows_hypernyms():
    wordnet = get_wordnet()
    synset = wordnet.names.index("strike.n.01")
    assert wordnet.is_descendant(synset, "animal.n.01", "event.n.01")
    assert not wordnet.is_descendant(synset, "animal.n.01")


def test_ancestor_distances_are_shortest_in_cyclic_graph(write_file):
    parents_path = write_file("parents.json", json.dumps(["1 2", "2", "0 3", ""]))
    assert WordNet(parents_path.parent).get_ancestors(0) == {0: 0, 1: 1, 2: 1, 3: 2}
