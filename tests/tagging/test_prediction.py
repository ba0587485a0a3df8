"""Prediction over chunks of sentences: its results, and its peak memory."""

import datetime
import json
import os
import subprocess
from dataclasses import replace

import pytest

from eventdb.documents import MAX_CHARACTERS, Document
from eventdb.formats.writer import write_documents
from eventdb.parsing.parse import Parse
from eventdb.tagging.events import compute_event_columns, create_record_events
from eventdb.tagging.prediction import predict_spans
from eventdb.tagging.records import find_document_times
from tests.models.support import LEXICON_NAMES, RECOGNISER_NAMES
from tests.parsing.support import NORMALIZED_TEXT, generate_long_text, parse_texts, use_small_chunks
from tests.support import CLI_COMMAND

MAX_PEAK_BYTES = 1.5e9
EVENTLESS_SENTENCE = "The wooden bicycle in the farmer's kitchen was extremely rusty. "
DOCUMENTS = [
    Document("", text, date=datetime.date(2020, 5, 7))
    for text in ("", NORMALIZED_TEXT, generate_long_text(50), "", generate_long_text(20))
]


@pytest.fixture(scope="module")
def parse():
    return parse_texts(*(document.text for document in DOCUMENTS))


def describe_events(parse, spans):
    columns = compute_event_columns(parse, spans, find_document_times(parse, [document.date for document in DOCUMENTS]))
    events_by_document = create_record_events(DOCUMENTS, parse, columns, detailed=True)
    return [[replace(event, score=None) for event in events] for events in events_by_document]


def measure_peak_bytes(*arguments):
    """Run a command, and return the peak resident memory of its largest process."""
    process = subprocess.Popen([*CLI_COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_maxrss * (1 if os.uname().sysname == "Darwin" else 1024)


@pytest.mark.parametrize("model_name", [*LEXICON_NAMES, *RECOGNISER_NAMES])
def test_chunked_prediction_equals_unchunked(db, parse, monkeypatch, model_name):
    model = db.tagger(model_name).model
    expected = model.predict(parse, 0.3)
    expected_events = describe_events(parse, expected)
    use_small_chunks(monkeypatch)
    actual = predict_spans(model, parse, 0.3)
    assert len(actual.labels) > 200
    assert describe_events(parse, actual) == expected_events
    assert actual.focus_token.tolist() == expected.focus_token.tolist()
    # BLAS may round the last bit of a double-precision product according to the row's index.
    assert actual.scores == pytest.approx(expected.scores, abs=1e-12)
    assert actual.context_scores == pytest.approx(expected.context_scores, abs=1e-12)


@pytest.mark.parametrize("output_format", ["jsonl", "csv", "text"])
def test_events_that_are_written_in_chunks_equal_those_written_whole(db, monkeypatch, tmp_path, output_format):
    documents = [replace(document, id=str(index)) for index, document in enumerate(DOCUMENTS)]
    result = db.tag(documents, model=["jeong", "creswell"], workers=1)
    use_small_chunks(monkeypatch)
    write_documents(result, output_format, tmp_path / "whole")
    result.write(output_format, tmp_path / "chunks")
    assert (tmp_path / "whole").stat().st_size > 5000
    assert (tmp_path / "chunks").read_bytes() == (tmp_path / "whole").read_bytes()


def test_empty_parse_has_no_spans(db):
    assert predict_spans(db.tagger("jeong").model, Parse.from_sentences([]), 0.5).labels == []


@pytest.mark.slow
@pytest.mark.parametrize("stored", [False, True], ids=["file", "corpus"])
def test_peak_memory_on_a_document_of_the_maximum_length(db, write_file, tmp_path, stored):
    # The paragraphs without events give about one event in 40 characters, as news has.
    block = f"{generate_long_text(200)}\n\n".replace("\n\n", f"\n\n{EVENTLESS_SENTENCE * 6}\n\n")
    path = write_file("long.txt", (block * (MAX_CHARACTERS // len(block) + 1))[:MAX_CHARACTERS])
    if stored:
        assert measure_peak_bytes("load", path, "--corpus", "long") < MAX_PEAK_BYTES
    arguments = ["--corpus", "long"] if stored else [path, "--output", tmp_path / "events.jsonl"]
    assert measure_peak_bytes("tag", *arguments, "--model", "default-recogniser") < MAX_PEAK_BYTES


@pytest.mark.parametrize("arguments", [[], ["--corpus", "mixed"]], ids=["file", "corpus"])
def test_foreign_document_is_named_and_has_no_events(empty_db, run_cli, write_file, arguments):
    write_file("input/english.txt", "Workers protested.")
    path = write_file("input/german.txt", "Die Gewerkschaft hat den Streik gestern beendet.")
    result = run_cli("tag", path.parent, "--to", "jsonl", *arguments)
    event_counts = {record["id"]: len(record["events"]) for record in map(json.loads, result.stdout.splitlines())}
    assert result.exit_code == 0
    assert event_counts == {"english": 1, "german": 0}
    assert "german: no events" in result.stderr
    assert "not in English, and have no events: 1" in result.stderr
