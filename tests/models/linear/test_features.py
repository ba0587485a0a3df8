"""The feature templates."""

import numpy as np
import pytest

from eventdb.models.linear.concepts import ConceptVocabulary
from eventdb.models.linear.features import collect_features, find_candidate_tokens
from eventdb.models.linear.recipe import TrainRecipe
from tests.parsing.support import parse_texts


def extract_feature_names(parse, token, **parameters):
    vocabulary = ConceptVocabulary()
    _, keys = collect_features(parse, np.array([token]), TrainRecipe(**parameters), vocabulary).get_features()
    return set(map(str, vocabulary.decode_keys(keys)))


@pytest.mark.parametrize(
    "expected",
    [
        pytest.param({"game/n", "event.n.01", "entity.n.01"}, id="LSF"),
        pytest.param({"word-2=delay/v", "word-2=delay.v.01", "word-1=tag:DT"}, id="WF"),
        pytest.param({"OBJ.governor=delay/v", "OBJ.governor=delay.v.01"}, id="DF"),
        pytest.param({"event.n.01 & OBJ.governor=delay/v", "game/n & word-1=tag:DT"}, id="CF"),
    ],
)
def test_feature_types_of_the_paper(expected):
    assert expected <= extract_feature_names(parse_texts("Rain delayed the game."), 3)


def test_window_ends_at_the_sentence_boundary():
    names = extract_feature_names(parse_texts("Rain fell", "Games ended"), 1, wordnet=False)
    assert {name for name in names if name.startswith(("word-", "word+1", "word+2"))} == {
        "word-1=rain/n",
        "word-1=tag:NN",
    }


@pytest.mark.parametrize(
    ("features", "expected"),
    [("paper", ["The", "sell", "-", "off", "ended"]), ("default", ["sell", "-", "off", "ended"])],
)
def test_candidate_tokens(features, expected):
    text = "The sell-off ended."
    parse = parse_texts(text)
    tokens = find_candidate_tokens(parse, TrainRecipe(features=features))
    assert [text[parse.start[token] : parse.end[token]] for token in tokens] == expected
