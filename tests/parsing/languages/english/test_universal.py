import pytest

from eventdb.parsing.languages.english.universal import convert_universal_sentence
from tests.parsing.support import build_sentence


@pytest.mark.parametrize(
    ("universal_annotation", "expected_annotation"),
    [
        pytest.param(
            "It/PRON/2/nsubj was/AUX/2/cop cold/ADJ/2/ROOT",
            "It/PRON/1/nsubj was/AUX/1/ROOT cold/ADJ/1/acomp",
            id="copula",
        ),
        pytest.param(
            "Sleep/VERB/0/ROOT at/ADP/2/case night/NOUN/0/obl",
            "Sleep/VERB/0/ROOT at/ADP/0/prep night/NOUN/1/pobj",
            id="preposition",
        ),
        pytest.param(
            "It/PRON/2/nsubj:pass was/AUX/2/aux:pass hit/VERB/2/ROOT by/ADP/4/case hail/NOUN/2/obl:agent",
            "It/PRON/2/nsubjpass was/AUX/2/auxpass hit/VERB/2/ROOT by/ADP/2/agent hail/NOUN/3/pobj",
            id="passive",
        ),
        pytest.param(
            "Never/ADV/1/advmod take/VERB/1/ROOT Ann/PROPN/4/nmod:poss 's/PART/2/case car/NOUN/1/obj",
            "Never/ADV/1/neg take/VERB/1/ROOT Ann/PROPN/4/poss 's/PART/2/case car/NOUN/1/dobj",
            id="labels-only",
        ),
    ],
)
def test_universal_tree_converts_to_spacy_scheme(universal_annotation, expected_annotation):
    _, universal_tokens = build_sentence(universal_annotation)
    _, expected_tokens = build_sentence(expected_annotation)
    assert convert_universal_sentence(universal_tokens) == expected_tokens
