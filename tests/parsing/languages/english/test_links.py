import pytest

from eventdb.parsing.languages.english.links import extract_links
from tests.parsing.support import build_parse

CONJOINED_OBJECTS = "They/PRON/1/nsubj fear/VERB/1/ROOT riots/NOUN/1/dobj and/CCONJ/2/cc floods/NOUN/2/conj"


@pytest.mark.parametrize(
    ("annotation", "expected_links"),
    [
        (CONJOINED_OBJECTS, [(1, "object", 2), (1, "object", 4), (1, "subject", 0), (2, "conjunction", 4)]),
        (
            "It/PRON/2/nsubjpass was/AUX/2/auxpass hit/VERB/2/ROOT by/ADP/2/agent hail/NOUN/3/pobj",
            [(2, "object", 0), (2, "subject", 4)],
        ),
        ("Sleep/VERB/0/ROOT at/ADP/0/prep night/NOUN/1/pobj", [(0, "prep_at", 2)]),
    ],
    ids=["conjunction", "passive", "preposition"],
)
def test_extract_links_returns_logical_dependencies(annotation, expected_links):
    links = extract_links(build_parse(annotation))
    relations = [links.relations[index] for index in links.relation_index]
    assert sorted(zip(links.head.tolist(), relations, links.dependent.tolist(), strict=True)) == expected_links


def test_find_first_dependents_returns_lowest_token_index():
    parse = build_parse(CONJOINED_OBJECTS)
    assert extract_links(parse).find_first_dependents("object", len(parse)).tolist() == [-1, 2, -1, -1, -1]
