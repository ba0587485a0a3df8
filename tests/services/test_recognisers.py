"""Training and cross-validation of recognisers."""

import random
from dataclasses import replace

import pytest

from eventdb import Event
from eventdb.errors import InputError
from eventdb.parsing.pipelines import parse_documents
from tests import samples
from tests.models.support import SAMPLE_SPANS, SAMPLE_TEXT, list_event_spans, relabel_events
from tests.support import fetch_value


@pytest.mark.parametrize(
    ("select", "classifier"), [("none", "svm"), ("ig", "maxent"), ("chi2", "svm"), ("tsel", "maxent")]
)
def test_selection_methods_and_classifiers(db, select, classifier):
    db.train("m", corpus="gold", recipe="jeong2013", select=select, classifier=classifier, senses="lesk")
    assert db.evaluate("m", corpus="heldout")["f1"] > 0.9


def test_corpus_without_classes_gives_the_default_class(db):
    db.load(relabel_events(samples.generate_corpus(8, seed=6, labelled=True), None), corpus="unclassified")
    db.train("m", corpus="unclassified", recipe="jeong2013")
    assert {event.label for event in db.tagger("m")(SAMPLE_TEXT)} == {"EVENT"}


def test_weighted_corpora_in_either_order(db):
    db.load(relabel_events(samples.generate_corpus(8, seed=6, labelled=True), None), corpus="unclassified")
    first, second = (
        db.train("m", corpus=names, weights={"unclassified": 0.3}, lexicon="default-lexicon")
        for names in (["gold", "unclassified"], ["unclassified", "gold"])
    )
    assert first.fingerprint == second.fingerprint
    assert sorted(first.parameters["weights"]) == [0.3, 1]
    assert list_event_spans(SAMPLE_TEXT, db.tagger("m")(SAMPLE_TEXT)) == SAMPLE_SPANS
    assert db.models.show("m")["parents"] == ["default-lexicon@1"]


def test_event_is_a_class_if_a_document_has_it_with_another(db):
    documents = samples.generate_corpus(24, seed=1, labelled=True)
    for document in documents:
        document.events = [
            event if event.label == "REPORTING" else replace(event, label="EVENT") for event in document.events
        ]
    db.load(documents, corpus="binary")
    assert db.train("m", corpus="binary", lexicon="default-lexicon").summary["classes"] == ["EVENT", "REPORTING"]
    assert db.evaluate("m", corpus="binary")["class_f1"] > 0.9


def test_event_is_not_a_class_if_no_document_has_it_with_another(db):
    documents = samples.generate_corpus(24, seed=1, labelled=True)
    db.load(relabel_events(documents[::2], "EVENT") + documents[1::2], corpus="mixed")
    classes = db.train("m", corpus="mixed", lexicon="default-lexicon").summary["classes"]
    assert classes == ["ASPECTUAL", "OCCURRENCE", "PERCEPTION", "REPORTING", "STATE"]


def test_empty_selection_is_rejected(db):
    db.load(samples.parse_marked_text("a", "Dogs [bark|X]."), corpus="tiny")
    with pytest.raises(InputError, match="keeps no feature"):
        db.train("m", corpus="tiny", recipe="jeong2013")


def test_weights_in_a_recipe_file_are_rejected(db, run_cli, write_file):
    path = write_file("r.toml", 'base = "jeong2013"\nweights = [0.2]')
    result = run_cli("train", "m", "--corpus", "gold", "--recipe", path)
    assert "A recipe cannot set weights" in result.stderr
    assert "--weight" in result.stderr


def test_few_training_events_cause_a_warning(db, run_cli):
    db.load(relabel_events(samples.generate_corpus(2, seed=3, labelled=True), None), corpus="small")
    assert "too few to learn from" in run_cli("train", "m", "--corpus", "small", "--lexicon", "default-lexicon").stderr


def test_evaluation_on_gold_without_classes_causes_a_warning(db, run_cli):
    db.load(relabel_events(samples.generate_corpus(2, seed=3, labelled=True), None), corpus="unclassified")
    assert "no class in the gold" in run_cli("evaluate", "default-recogniser", "--corpus", "unclassified").stderr
    assert "no class in the gold" not in run_cli("evaluate", "default-recogniser", "--corpus", "heldout").stderr


def test_evaluation_on_training_documents_causes_a_warning(db, run_cli):
    documents = samples.generate_corpus(3, seed=1, labelled=True)
    db.load([replace(document, id=f"copy of {document.id}") for document in documents], corpus="heldout")
    result = run_cli("evaluate", "jeong", "--corpus", "heldout")
    assert "trained on the labels of 3 of these 11 documents" in result.stderr


def test_cross_validation_stores_folds_and_reports_a_rare_class(db, run_cli):
    db.load(samples.parse_marked_text("rare", "The mayor [hoped|I_STATE]."), corpus="gold")
    result = run_cli("crossval", "--corpus", "gold", "--recipe", "jeong2013", "--folds", 3, "--json")
    assert result.json["f1"] > 0.9
    assert "too rare for 3 folds: I_STATE" in result.stderr
    held_out_ids = fetch_value(db, "SELECT array_agg(id) FROM folds, unnest(document_ids) id")
    assert len(held_out_ids) == 25
    assert len(set(held_out_ids)) == 25
    assert fetch_value(db, "SELECT array_agg(figures ORDER BY fold) FROM folds") == result.json["folds"]


def test_cross_validation_on_random_labels_is_at_chance_level(db):
    rng, documents = random.Random(0), samples.generate_corpus(20, seed=4)
    parse = parse_documents(documents)
    for index, document in enumerate(documents):
        nouns = [token for sentence in parse.get_sentences(index) for token in sentence if token.pos == "NOUN"]
        document.events = [Event(noun.start, noun.end) for noun in nouns if rng.random() < 0.1]
    db.load(documents, corpus="noise")
    assert db.crossval(corpus="noise", recipe="jeong2013", folds=2, split="token")["f1"] < 0.3
