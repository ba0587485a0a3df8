"""Evaluation of a file of predictions against a stored corpus."""

import json

import pytest

from eventdb.parsing.pipelines import parse_documents
from tests import samples
from tests.formats.support import OUTPUT_NAMES_BY_FORMAT

TRUE_POSITIVE = {"start": 4, "end": 8, "score": 0.9}
FALSE_POSITIVE = {"start": 0, "end": 3, "score": 0.2}


def format_jsonl(**fields):
    return json.dumps({"id": "a", "text": "The riot ended.", **fields})


def format_csv(end):
    return f"document,start_char,end_char,text,score\na,4,{end},riot,\n"


@pytest.fixture
def evaluate_file(empty_db, run_cli, write_file):
    """A function that writes a file of predictions, and evaluates it against a corpus with one gold event."""
    empty_db.load(samples.parse_marked_text("a", "The [riot|X] ended."), corpus="c")

    def run_evaluate(name, content, *options):
        return run_cli("evaluate", write_file(name, content), "--corpus", "c", "--json", *options)

    return run_evaluate


@pytest.mark.parametrize(("format_name", "output_name"), OUTPUT_NAMES_BY_FORMAT.items())
def test_exported_predictions_have_the_metrics_of_their_model(db, run_cli, tmp_path, format_name, output_name):
    output = tmp_path / output_name
    tag_result = run_cli("tag", "--corpus", "heldout", "--model", "creswell", "--to", format_name, "--output", output)
    assert tag_result.exit_code == 0
    file_metrics = run_cli("evaluate", output, "--corpus", "heldout", "--json").json
    model_metrics = db.evaluate("creswell", corpus="heldout")
    assert file_metrics["by_pos"] == model_metrics["by_pos"]
    assert 0 < file_metrics["f1"] < 1


def test_predictions_are_aligned_if_only_whitespace_differs(db, write_file):
    document = samples.generate_corpus(8, seed=2, labelled=True)[0]
    labels_by_start = {event.start: f"B-{event.label}" for event in document.events}
    lines = [
        f"{document.text[token.start : token.end]}\t{labels_by_start.get(token.start, 'O')}\n"
        for sentence in parse_documents([document]).get_sentences(0)
        for token in sentence
    ]
    metrics = db.evaluate(predictions=write_file(f"{document.id}.bio", "".join(lines)), corpus="heldout", match="head")
    assert metrics["by_pos"]["VERB"]["precision"] == 1
    assert metrics["documents_without_predictions"] == 7


def test_threshold_filters_predictions(evaluate_file):
    content = format_jsonl(events=[TRUE_POSITIVE, FALSE_POSITIVE])
    assert evaluate_file("p.jsonl", content).json["precision"] == 0.5
    assert evaluate_file("p.jsonl", content, "--threshold", 0.5).json["precision"] == 1


def test_event_table_without_scores_is_evaluated(evaluate_file):
    assert evaluate_file("p.csv", format_csv(end=8)).json["f1"] == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [("p.jsonl", format_jsonl(events=[{"start": 4, "end": 8}])), ("p.csv", format_csv(end=8))],
    ids=["jsonl", "csv"],
)
def test_threshold_requires_scores(evaluate_file, name, content):
    assert "needs a score" in evaluate_file(name, content, "--threshold", 0.5).stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [("p.jsonl", format_jsonl(events=[TRUE_POSITIVE, {"start": 90, "end": 95}])), ("p.csv", format_csv(end=7))],
    ids=["jsonl", "csv"],
)
def test_file_with_invalid_offsets_is_rejected(evaluate_file, name, content):
    stderr = evaluate_file(name, content).stderr
    assert "do not fit" in stderr
    assert "--label-field" not in stderr


def test_file_without_events_is_rejected(evaluate_file):
    assert "no predictions" in evaluate_file("p.jsonl", format_jsonl(spans=[TRUE_POSITIVE])).stderr


def test_mode_option_is_rejected(evaluate_file):
    result = evaluate_file("p.jsonl", format_jsonl(events=[TRUE_POSITIVE]), "--mode", "word")
    assert result.exit_code == 2
    assert "--mode" in result.stderr
