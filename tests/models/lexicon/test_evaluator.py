"""The accuracy of a lexicon on the nouns of labelled documents."""

from tests import samples
from tests.support import fetch_value


def test_modes_and_their_abstentions(db):
    db.load(samples.parse_marked_text("a", "The [riot|X] ended. Zebras graze. Cold desks melt."), corpus="tiny")
    word_metrics = db.evaluate("creswell", corpus="tiny", mode="word")
    assert word_metrics["attempted"] == 2 / 3
    assert word_metrics["nonevent_accuracy"] == 0.5
    assert word_metrics["average_accuracy"] == 0.75
    context_metrics = db.evaluate("creswell", corpus="tiny", mode="context")
    assert context_metrics["attempted"] == 1 / 3
    assert context_metrics["total_accuracy"] == 1 / 3
    assert context_metrics["fair"]["total_accuracy"] == 1
    assert db.evaluate("creswell", corpus="heldout", mode="word+context")["event_accuracy"] == 1
    assert fetch_value(db, "SELECT count(*) FROM evaluations") == 3


def test_threshold_applies_to_the_accuracies(module_db):
    low_metrics, high_metrics = (module_db.evaluate("default-lexicon", corpus="gold", threshold=t) for t in (0, 1))
    assert low_metrics["event_accuracy"] == 1
    assert low_metrics["nonevent_accuracy"] == 0
    assert high_metrics["event_accuracy"] == 0
    assert high_metrics["nonevent_accuracy"] == 1


def test_custom_class_is_scored_only_on_gold_spans_of_that_class(db, run_cli):
    db.load(samples.parse_marked_text("d", "The [farmer|PERSON] fired a rusty [rifle|Weapon] at a desk."), corpus="ner")
    seeds = {"positive": samples.WEAPONS[:3], "negative": samples.THINGS[:3] + samples.PEOPLE}
    db.bootstrap("weapons", corpus="text", label="WEAPON", rounds=0, **seeds)
    metrics = db.evaluate("weapons", corpus="ner")
    assert metrics["gold"] == 1
    assert metrics["average_accuracy"] == 1
    assert metrics["class_f1"] == 1
    assert "is labelled WEAPON" in run_cli("evaluate", "weapons", "--corpus", "heldout").stderr
