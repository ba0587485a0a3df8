"""The evidence for terms and for stored mentions."""

import pytest
from scipy.special import expit

from eventdb import Document
from eventdb.errors import NotFoundError, UsageError
from tests import samples
from tests.models.support import LEXICON_NAMES, RECOGNISER_NAMES, SAMPLE_TEXT
from tests.support import fetch_value


def test_lexicon_term_has_seeds_contexts_and_examples(db, run_cli):
    evidence_by_kind = {}
    for row in run_cli("explain", "creswell", "Parade", "--json").json:
        evidence_by_kind.setdefault(row["kind"], set()).add(row["evidence"])
    assert evidence_by_kind["positive seed"] <= set(samples.EVENTS)
    assert "(witness, object, *)" in evidence_by_kind["context"]
    assert [sentence for sentence in evidence_by_kind["example"] if "[parade]" not in sentence] == []


def test_unknown_lexicon_term_is_rejected(db):
    with pytest.raises(NotFoundError, match="creswell@1 has no term 'zebra'"):
        db.explain("creswell", "zebra")


def test_recogniser_term_evidence_equals_the_stored_weights(db):
    sql = "SELECT feature, weight FROM feature_weights WHERE model = 'default-recogniser' AND task = 'recognition'"
    stored_weights = {row["feature"]: row["weight"] for row in db.sql(sql)}
    evidence = db.explain("default-recogniser", "Riot").evidence
    weights = {row["evidence"]: row["contribution"] for row in evidence if "other features" not in row["evidence"]}
    assert {"riot/n", "noun vector=riot/n", "(bias)"} <= weights.keys()
    assert weights == {feature: stored_weights[feature] for feature in weights}


@pytest.mark.parametrize("model", LEXICON_NAMES + RECOGNISER_NAMES)
def test_mention_evidence_sums_to_its_score(db, model):
    text = f"{SAMPLE_TEXT} We slept during the avalanche. The pilot was on board the ship."
    db.tag(Document("a", text), corpus="c", model=model)
    mentions = db.sql("SELECT * FROM events")
    assert "riot" in [mention["text"] for mention in mentions]
    for mention in mentions:
        explanation = db.explain(mention=mention["mention_id"])
        assert explanation.subject == mention["text"]
        assert explanation.label == mention["class"]
        assert expit(explanation.score) == pytest.approx(mention["score"])


def test_mention_evidence_has_tree_paths(db):
    db.tag(Document("a", SAMPLE_TEXT), corpus="c", model="jeong")
    evidence = db.explain(mention=fetch_value(db, "SELECT mention_id FROM events WHERE text = 'on board'")).evidence
    assert {row["tree_path"].partition(" > ")[0] for row in evidence} == {"root", ""}


def test_mention_of_another_model_is_rejected(db):
    db.tag(Document("a", "The riot ended."), corpus="c", model="creswell")
    with pytest.raises(UsageError, match="predicted by creswell@1, not jeong"):
        db.explain("jeong", mention=fetch_value(db, "SELECT mention_id FROM events"))


def test_prior_of_a_narrow_class_outweighs_one_context(db):
    db.bootstrap("weapons", corpus="text", positive=samples.WEAPONS[:3], label="WEAPON", wordnet=False, method="linear")
    db.tag(Document("a", "We saw a rusty gate."), corpus="c", model="weapons", threshold=0)
    [mention] = db.sql("SELECT mention_id, score FROM events")
    contributions = {row["kind"]: row["contribution"] for row in db.explain(mention=mention["mention_id"]).evidence}
    assert contributions["prior"] < 0
    assert contributions["this mention"] > 0
    assert expit(sum(contributions.values())) == pytest.approx(mention["score"])
    assert mention["score"] < 0.5
