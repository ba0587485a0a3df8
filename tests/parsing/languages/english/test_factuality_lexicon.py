import numpy as np
import pytest

from eventdb.parsing.languages.english.factuality.lexicon import get_lexicon


@pytest.mark.parametrize("table_name", ["contexts", "operators"])
def test_rule_names_are_distinct(table_name):
    names = getattr(get_lexicon(), table_name).names
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("table_name", ["contexts", "operators"])
def test_last_rule_matches_any_cues(table_name):
    assert getattr(get_lexicon(), table_name).match_cues(np.array([0, -1]))[:, -1].all()


def test_no_governor_is_shadowed_by_earlier_unconditional_rule():
    rule_by_key, shadowed_keys = {}, []
    for entry in get_lexicon().contexts.entries:
        keys = [(link, word) for link, words in entry.get("links", {}).items() for word in words.split()]
        shadowed_keys += [key for key in keys if key in rule_by_key]
        if "cues" not in entry and "unless" not in entry:
            rule_by_key |= dict.fromkeys(keys, entry["name"])
    assert shadowed_keys == []
