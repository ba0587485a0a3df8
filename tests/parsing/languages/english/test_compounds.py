from eventdb.parsing.languages.english.compounds import find_noun_compounds, find_proper_names
from tests.parsing.support import build_parse


def test_noun_compound_requires_adjacent_modifier():
    parse = build_parse("city/NOUN/2/compound bus/NOUN/2/compound strike/NOUN/2/ROOT")
    first_tokens, last_tokens = find_noun_compounds(parse, parse.match_tokens("pos", "NOUN"))
    assert first_tokens.tolist() == [1]
    assert last_tokens.tolist() == [2]


def test_proper_name_is_truncated_to_last_three_tokens():
    parse = build_parse(
        "Leeds/PROPN/0/ROOT", "New/PROPN/1/compound York/PROPN/3/compound Stock/PROPN/3/compound Exchange/PROPN/3/ROOT"
    )
    first_tokens, last_tokens = find_proper_names(parse, parse.match_tokens("pos", "PROPN"))
    assert first_tokens.tolist() == [0, 2]
    assert last_tokens.tolist() == [0, 4]
