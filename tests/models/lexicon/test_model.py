"""The scores of a fitted lexicon, for known and unseen terms."""

import math

import pytest

from eventdb.errors import DatabaseError
from eventdb.models.lexicon.model import compute_unseen_term_score
from eventdb.models.lexicon.recipe import BootstrapRecipe
from tests import samples
from tests.models.support import LEXICON_NAMES, list_event_spans
from tests.support import fetch_value


@pytest.mark.parametrize("model", LEXICON_NAMES)
def test_scores_separate_events_from_other_nouns(module_db, model):
    rows = module_db.sql("SELECT term, score FROM term_scores WHERE model = %s", [model])
    scores = {row["term"]: row["score"] for row in rows}
    assert min(scores[term] for term in samples.EVENTS) > 0
    assert max(scores[term] for term in samples.THINGS + samples.PEOPLE) < 0


@pytest.mark.parametrize("model", LEXICON_NAMES)
def test_sql_score_function_matches_the_model(module_db, model):
    rows = module_db.sql("SELECT score(model, term) FROM term_scores WHERE model = %s ORDER BY term", [model])
    assert [row["score"] for row in rows] == pytest.approx(module_db.tagger(model).model.scores.tolist(), abs=1e-9)
    assert fetch_value(module_db, "SELECT score(%s, 'zebra')", model) is None


@pytest.mark.parametrize("call", ["explain('jeong', 'riot')", "score('jeong', 'riot')", "seeds_at('jeong', 0)"])
def test_sql_lexicon_functions_reject_a_trained_version(module_db, call):
    with pytest.raises(DatabaseError, match="is a trained model"):
        module_db.sql(f"SELECT * FROM {call}")


@pytest.mark.parametrize("model", LEXICON_NAMES)
def test_unseen_term_backs_off_to_its_context_or_abstains(module_db, model):
    text = "A mayor witnessed the sudden avalanche. A mayor bought a wooden canoe. Quiet zebras graze."
    assert list_event_spans(text, module_db.tagger(model)(text)) == [("avalanche", "EVENT")]


@pytest.mark.parametrize(
    ("parameters", "positive_term_count", "expected"),
    [
        ({"method": "mixture", "label": "WEAPON"}, 9, 0),
        ({"method": "linear", "negative": ["desk"]}, 9, 0),
        ({"method": "linear"}, 9, math.log(10 / 92)),
        ({"method": "linear", "label": "WEAPON", "negative": ["desk"]}, 9, math.log(10 / 92)),
        ({"method": "linear", "label": "WEAPON"}, 90, 0),
    ],
)
def test_unseen_term_prior(parameters, positive_term_count, expected):
    assert compute_unseen_term_score(BootstrapRecipe(**parameters), positive_term_count, 100) == pytest.approx(expected)
