"""Word sense disambiguation and the hypernym closure."""

from eventdb.models.linear.senses import compute_hypernym_closure, disambiguate_senses, get_first_sense
from eventdb.parsing.languages.english.wordnet import get_wordnet
from tests.parsing.support import parse_texts


def test_lesk_overrides_the_first_sense():
    parse = parse_texts("The bank accepts deposits and channels money into lending activities.")
    names = get_wordnet().names
    assert names[get_first_sense("bank/n")] == "bank.n.01"
    assert names[disambiguate_senses(parse)[1]] == "depository_financial_institution.n.01"


def test_lemma_is_a_child_of_its_first_sense():
    assert compute_hypernym_closure(["", "bank/n", "bank.n.01", "tag:NN"]).tolist() == [[1, 2, 1]]


def test_closure_breaks_the_cycle_in_wordnet():
    assert compute_hypernym_closure(["", "inhibit.v.04", "restrain.v.01"])[:, :2].tolist() == [[2, 1]]
