import numpy as np
import pytest

from eventdb.documents import Document
from eventdb.errors import InputError, UsageError
from eventdb.models.lexicon.dataset import resolve_seeds
from eventdb.models.lexicon.kernel import rounds
from eventdb.models.lexicon.recipe import resolve_bootstrap_recipe
from tests import samples
from tests.models.lexicon.kernel.support import (
    PROTEST_SEEDS,
    build_data,
    fit_sample_lexicon,
    get_sample_data,
    list_tagged_terms,
)

DISASTER_SEEDS = ["earthquake", "flood", "hurricane", "wildfire", "tornado", "drought"]


@pytest.mark.parametrize("wordnet", [True, False])
def test_narrow_class_has_its_members_and_no_general_noun(wordnet):
    terms = list_tagged_terms(fit_sample_lexicon(positive=DISASTER_SEEDS, label="DISASTER", wordnet=wordnet).model)
    assert {"typhoon", "blizzard"} <= terms
    assert terms.isdisjoint({"attack", "crisis", "protest", "death", "event", "war", "riot"})


def test_evidence_sums_to_each_score():
    lexicon = fit_sample_lexicon(classes={"A": PROTEST_SEEDS, "B": ["rifle", "qwzx"]}, pos="noun,verb").model
    sums = np.add.reduceat(lexicon.evidence.contribution, lexicon.evidence.offsets[:-1])
    assert sums == pytest.approx(lexicon.scores, abs=1e-6)


def test_seed_without_features_suggests_no_other_term(caplog):
    assert list_tagged_terms(fit_sample_lexicon(positive=["qwzx"], label="X").model) == {"qwzx"}
    assert "suggest no others: qwzx" in caplog.text


def test_term_that_only_the_corpus_has_is_learned_from_its_contexts():
    corpus = [Document(item.id, item.text.replace("shotgun", "blorvet")) for item in samples.generate_corpus(60)]
    lexicon = fit_sample_lexicon(build_data(corpus), positive=samples.WEAPONS[:3], label="WEAPON").model
    score_by_term = dict(zip(lexicon.table.terms, lexicon.scores, strict=True))
    assert score_by_term["blorvet"] > max(score_by_term[term] for term in samples.THINGS if term != "sword")


@pytest.mark.parametrize(("is_gain", "expected_round"), [(False, 0), (True, 1)])
def test_round_changes_scores_only_if_held_out_seeds_gain(monkeypatch, is_gain, expected_round):
    parameters = {"positive": ["rifle", "pistol", "cannon", "carbine", "handgun"], "label": "WEAPON"}
    initial_scores = fit_sample_lexicon(rounds=0, **parameters).model.scores
    monkeypatch.setattr(rounds, "_is_significant_gain", lambda gains: is_gain)
    result = fit_sample_lexicon(rounds=1, **parameters)
    assert result.summary["trained_rounds"] == expected_round
    assert "shotgun" in {seed.term for seed in result.model.seeds if seed.round == 1}
    assert np.array_equal(result.model.scores, initial_scores) != is_gain


@pytest.mark.parametrize(
    ("gains", "expected"),
    [([0.5, 0.6, 0.4, 0.5, 0.5], True), ([3, -1, 0, 0.5, 0], False), ([0.01] * 10, False), ([1, 1], False)],
    ids=["consistent", "noisy", "negligible", "too-few"],
)
def test_significance_of_rank_gains(gains, expected):
    assert rounds._is_significant_gain(np.array(gains)) is expected


def test_seed_brings_derived_forms_only_with_verbs():
    seeds = fit_sample_lexicon(positive=["destroyed", "protests"], label="X", pos="noun,verb", rounds=0).model.seeds
    origin_by_term = {seed.term: seed.origin for seed in seeds}
    assert origin_by_term["destruction"] == "to destroy"
    assert origin_by_term["to protest"] == "protest"
    seeds = fit_sample_lexicon(positive=["destroy", "protests"], label="X", rounds=0).model.seeds
    assert [seed.term for seed in seeds] == ["protest", "to destroy"]


def test_classes_compete_for_terms():
    lexicon = fit_sample_lexicon(classes={"BLADE": ["sword", "dagger", "knife"], "GUN": ["rifle", "pistol"]}).model
    assert lexicon.table.class_indices[lexicon.row_by_term["sabre"]] == 0
    assert lexicon.table.class_indices[lexicon.row_by_term["revolver"]] == 1


@pytest.mark.parametrize(
    ("parameters", "error_type", "message"),
    [
        ({"pos": "noun,verb", "method": "linear"}, UsageError, "one class of nouns"),
        ({"pos": "adjective"}, UsageError, "pos cannot be"),
        ({"classes": {"A": ["war"]}, "positive": ["riot"]}, UsageError, "own names and seeds"),
        ({"classes": {"None": ["war"]}}, UsageError, "NONE is the label"),
        ({"classes": {"A": ["wars"]}, "negative": ["war"]}, InputError, "both lists: war"),
        ({"positive": ["war"], "rejected": [["war", True]]}, InputError, "no seed left"),
    ],
)
def test_invalid_parameters_are_refused(parameters, error_type, message):
    with pytest.raises(error_type, match=message):
        fit_sample_lexicon(**parameters)


@pytest.mark.parametrize(
    ("word", "pos", "expected_term"),
    [
        ("hearing", "noun,verb", "hearing"),
        ("shootings", "noun,verb", "shooting"),
        ("protesting", "noun,verb", "to protest"),
        ("killings", "verb", "to kill"),
        ("US", "noun", "us"),
    ],
)
def test_resolved_seed_resolves_to_itself(word, pos, expected_term):
    recipe = resolve_bootstrap_recipe("default", {"positive": [word], "label": "X", "pos": pos})
    resolved_recipe = resolve_seeds(get_sample_data(), recipe)
    assert resolved_recipe.positive == (expected_term,)
    assert resolve_seeds(get_sample_data(), resolved_recipe) == resolved_recipe


def test_derived_form_is_rejected_from_one_class_only():
    parameters = {"classes": {"A": ["to strike"], "B": ["to strike"]}, "rejected": [["strike", "A"]]}
    seeds = fit_sample_lexicon(pos="noun,verb", rounds=0, **parameters).model.seeds
    assert [seed.class_index for seed in seeds if seed.term == "strike"] == [1]


@pytest.mark.parametrize(("label", "is_warned"), [("EVENT", True), ("DISASTER", False)])
def test_few_seeds_of_a_broad_class_give_a_warning(caplog, label, is_warned):
    resolve_bootstrap_recipe("default", {"positive": ["flood"], "negative": ["rain"], "label": label})
    assert ("events of any type" in caplog.text) is is_warned
