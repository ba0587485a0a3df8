"""Bootstrapping a lexicon: input roles, seed lists, term kinds and recipe files."""

import pytest

from eventdb import Document
from eventdb.errors import InputError, UsageError
from tests import samples
from tests.models.support import SEEDS, list_event_spans
from tests.support import fetch_value


def test_validation_keeps_the_best_round(db):
    parameters = {"recipe": "creswell2006", "add_positive": 1, "add_negative": 1, "patience": 2}
    summary = db.bootstrap("m", corpus="text", validate="gold", **parameters, **SEEDS).summary
    accuracies, best_round = summary["validation_by_round"], summary["rounds"]
    assert accuracies.index(max(accuracies)) == best_round
    assert len(accuracies) == best_round + 3
    assert fetch_value(db, "SELECT max(round) FROM seed_history WHERE model = 'm'") == best_round
    assert db.models.reproduce("m").matches


def test_validation_corpus_without_the_class_is_rejected(db):
    with pytest.raises(InputError, match="No noun of heldout is labelled WEAPON"):
        db.bootstrap("m", corpus="text", validate="heldout", positive=samples.WEAPONS[:3], label="WEAPON")


def test_candidate_corpus_restricts_new_seeds(db):
    db.load(Document("a", "The parade passed a towel."), corpus="candidates")
    db.bootstrap("m", corpus="text", recipe="creswell2006", candidates="candidates", **SEEDS)
    assert {row["term"] for row in db.seeds.show("m") if row["round"]} == {"parade", "towel"}


def test_custom_class_from_only_positive_seeds(db):
    db.bootstrap(
        "m", corpus="text", positive=["Rifles", "pistol", "cannon"], label="WEAPON", wordnet=False, method="linear"
    )
    ranked_terms = fetch_value(db, "SELECT array_agg(term ORDER BY score DESC) FROM term_scores WHERE model = 'm'")
    assert set(ranked_terms[:6]) == set(samples.WEAPONS)
    assert {row["label"] for row in db.seeds.show("m") if row["source"] == "chosen"} == {"NONWEAPON"}
    text = "The pilot fired a rusty musket."
    assert list_event_spans(text, db.tagger("m")(text)) == [("musket", "WEAPON")]


def test_compounds_and_proper_nouns_as_terms(db):
    text = "The heart attack began on Monday. The heart attack ended. They slept during Hurricane Ida. "
    db.load(Document("more", text * 5), corpus="text")
    db.bootstrap("m", corpus="text", recipe="creswell2006", compounds=True, proper_nouns=True, rounds=0, **SEEDS)
    assert list_event_spans(text, db.tagger("m")(text))[0] == ("heart attack", "EVENT")
    assert db.explain("m", "hurricane ida").examples[0]["before"] == "They slept during Hurricane "
    assert db.models.reproduce("m").matches


def test_command_options_override_the_recipe_file(db, run_cli, write_file):
    content = 'base = "creswell2006"\nrounds = 9\nsmoothing = 0.5\npositive = ["War"]\nnegative = ["desk"]'
    options = "--recipe", write_file("recipe.toml", content), "--rounds", 1, "--set", "add_positive=1"
    assert run_cli("bootstrap", "m", "--corpus", "text", *options).exit_code == 0
    parameters = db.models.show("m")["parameters"]
    assert parameters["rounds"] == 1
    assert parameters["add_positive"] == 1
    assert parameters["smoothing"] == 0.5
    assert parameters["positive"] == ["war"]


@pytest.mark.parametrize(
    ("content", "error_type", "message"),
    [
        ('recipe = "creswell2006"', UsageError, "Use the key 'base'"),
        ('method = "linear"\nrejected = [["laserz", true]]', InputError, "no term laserz"),
        ('label = "WEAPON"', UsageError, "The class WEAPON has no seeds"),
        ('method = "linear"\npositive = ["zebra"]', InputError, "none of the positive seeds"),
    ],
)
def test_invalid_recipe_file_is_rejected(db, write_file, content, error_type, message):
    with pytest.raises(error_type, match=message):
        db.bootstrap("m", corpus="text", recipe=write_file("recipe.toml", content))
