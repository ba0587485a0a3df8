"""Evaluation of the layers of event records against a stored corpus."""

import json

import pytest

from eventdb.errors import InputError, UsageError
from tests.support import fetch_value

TEXT = "Dock workers ended their strike in Leeds on Tuesday."
TIME_EXPRESSIONS = [{"start": 44, "end": 51, "type": "DATE", "value": "2020-05-05"}]
VERB_EVENT = {
    "start": 13,
    "end": 18,
    "factuality": "actual",
    "arguments": [{"role": "agent", "head_start": 5, "head_end": 12}],
    "event_time": "2020-05-05",
}
UNDETECTED_EVENT = {"start": 0, "end": 4, "factuality": "actual", "arguments": [], "event_time": "2020-05-01"}


@pytest.fixture
def write_record(write_file):
    """A function that writes one dated document with the given fields, and returns the file's path."""
    return lambda name, **fields: write_file(
        name, json.dumps({"id": "a", "date": "2020-05-07", "text": TEXT, **fields})
    )


@pytest.fixture
def gold_db(empty_db, write_record):
    path = write_record("gold.jsonl", events=[UNDETECTED_EVENT, VERB_EVENT], time_expressions=TIME_EXPRESSIONS)
    empty_db.load(path, corpus="c")
    return empty_db


def test_version_is_scored_on_each_layer(gold_db, run_cli, tmp_path):
    # One test covers all layers, because storing the starter takes most of its time.
    dates = run_cli("evaluate", "starter", "--corpus", "c", "--layer", "dates", "--json").json
    assert dates["scope"] == "all"
    assert dates["recall"] == 0.5
    assert dates["found"]["recall"] == 1
    assert "dates" in fetch_value(gold_db, "SELECT parameters->'stages' FROM evaluations")
    assert fetch_value(gold_db, "SELECT figures FROM evaluations WHERE parameters->>'layer' = 'dates'") == dates

    arguments = gold_db.evaluate("starter", corpus="c", layer="arguments")
    assert arguments["coverage"] == 0.5
    assert arguments["by_role"]["agent"]["f1"] == 1
    assert gold_db.evaluate("starter", corpus="c", layer="factuality")["found"]["accuracy"] == 1
    assert gold_db.evaluate("starter", corpus="c", layer="time_expressions")["value"]["f1"] == 1

    run_cli("tag", "--corpus", "c", "--to", "jsonl", "--output", tmp_path / "out.jsonl")
    file_metrics = gold_db.evaluate(predictions=tmp_path / "out.jsonl", corpus="c", layer="dates")
    assert file_metrics.items() >= dates["found"].items()


def test_time_expressions_need_no_events(empty_db, write_record):
    path = write_record("gold.jsonl", time_expressions=TIME_EXPRESSIONS)
    empty_db.load(path, corpus="c")
    assert empty_db.evaluate(predictions=path, corpus="c", layer="time_expressions")["value"]["f1"] == 1


def test_corpus_without_the_layer_is_refused(empty_db, write_record):
    empty_db.load(write_record("gold.jsonl", events=[{"start": 13, "end": 18}]), corpus="c")
    for layer in ("arguments", "factuality", "time_expressions", "dates"):
        with pytest.raises(InputError, match=f"'c' has no gold labels of the layer '{layer}'"):
            empty_db.evaluate("starter", corpus="c", layer=layer)


def test_unsuitable_predictions_are_refused(gold_db, write_record):
    for fields, message in [
        ({"events": [{"start": 13, "end": 18}]}, "no predictions of the layer 'dates'"),
        ({"events": [VERB_EVENT], "text": TEXT + " Again."}, "differs from the stored one"),
    ]:
        with pytest.raises(InputError, match=message):
            gold_db.evaluate(predictions=write_record("p.jsonl", **fields), corpus="c", layer="dates")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": "places"}, "There is no layer 'places'"),
        ({"layer": "dates", "errors": True}, "'errors' is for the layer 'events'"),
        ({"layer": "dates", "match": "head"}, "'match' is for the layer 'events'"),
    ],
)
def test_invalid_options_are_refused(empty_db, options, message):
    with pytest.raises(UsageError, match=message):
        empty_db.evaluate("starter", corpus="c", **options)


@pytest.mark.slow
def test_exact_days_on_event_times(empty_db, data_directory):
    empty_db.load(data_directory / "event-times.jsonl", corpus="c")
    metrics = empty_db.evaluate("starter", corpus="c", layer="dates")
    assert metrics["f1"] >= 0.6
    assert metrics["precision"] >= 0.8
