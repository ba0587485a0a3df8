"""A tagged corpus stays tagged, each event is current once, and exporting changes nothing."""

import csv
import io
import json

import pytest

from eventdb import Document
from eventdb.corpus import loader
from eventdb.parsing import batches
from eventdb.tagging import corpus_tagger
from tests import samples
from tests.support import fetch_value

TEXT = "A mayor witnessed the sudden riot."
STATE_SQL = """SELECT (SELECT count(*) FROM runs), (SELECT array_agg(m ORDER BY id)::text FROM mentions m),
                      (SELECT array_agg(c ORDER BY id)::text FROM corpus_models c)"""


def list_current_models(db):
    return fetch_value(db, "SELECT array_agg(DISTINCT model) FROM current_events")


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_corrected_date_keeps_the_mentions(db, write_file):
    db.tag(write_file("a.csv", f"id,date,text\n1,2012,{TEXT}\n"), corpus="c", model="jeong")
    expected_rows = db.sql("SELECT mention_id, text FROM current_events ORDER BY 1")
    db.load(write_file("a.csv", f"id,date,text\n1,2021,{TEXT}\n"), corpus="c")
    assert [row["text"] for row in expected_rows] == ["witnessed", "riot"]
    assert db.sql("SELECT mention_id, text FROM current_events ORDER BY 1") == expected_rows
    assert fetch_value(db, "SELECT DISTINCT metadata FROM current_events") == {"date": "2021"}


def test_new_and_revised_documents_get_the_same_versions_and_thresholds(db):
    db.tag(Document("a", "The war began."), corpus="c", model="jeong", threshold=0.3)
    db.tag(corpus="c", model="creswell", threshold=1)
    db.load([Document("a", TEXT), Document("b", TEXT)], corpus="c")
    sql = """SELECT d.name || ' ' || m.name || ' ' || threshold FROM taggings
             JOIN documents d ON d.id = document_id JOIN models m ON m.id = model_id WHERE is_current ORDER BY 1"""
    assert fetch_value(db, f"SELECT ARRAY({sql})") == ["a creswell 1", "a jeong 0.3", "b creswell 1", "b jeong 0.3"]
    assert fetch_value(db, "SELECT count(*) FROM current_events WHERE text = 'witnessed'") == 2


def test_interrupted_load_leaves_no_untagged_document(db, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTER_COUNT", 1)
    monkeypatch.setattr(loader, "SEGMENT_TOKENS", 1)
    db.tag(Document("a", TEXT), corpus="c", model="creswell")

    def generate_documents():
        yield from (Document(name, TEXT) for name in "bcd")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        db.load(generate_documents(), corpus="c", workers=1)
    assert [row["tagged_events"] for row in db.documents.list(corpus="c")] == [1, 1, 1, 1]


@pytest.mark.parametrize("is_tagged", [False, True])
def test_documents_loaded_during_tagging_get_its_version_and_threshold(db, monkeypatch, is_tagged):
    db.load(Document("a", TEXT), corpus="c")
    if is_tagged:
        db.tag(corpus="c", model="creswell", threshold=1)
    read_parse = corpus_tagger.read_parse

    def load_and_read_parse(connection, document_ids):
        monkeypatch.setattr(corpus_tagger, "read_parse", read_parse)
        db.load(Document("b", TEXT), corpus="c")
        return read_parse(connection, document_ids)

    monkeypatch.setattr(corpus_tagger, "read_parse", load_and_read_parse)
    db.tag(corpus="c", model="creswell", threshold=0.5)
    assert fetch_value(db, "SELECT array_agg(document ORDER BY document) FROM current_events") == ["a", "b"]


def test_active_version_is_the_last_recogniser_or_else_the_last_lexicon(db):
    active_models = []
    for model in ("creswell", "default-lexicon", "jeong", "creswell", "default-recogniser", "jeong"):
        db.tag(corpus="heldout", model=model)
        active_models += list_current_models(db)
    assert active_models == ["creswell", "default-lexicon", "jeong", "jeong", "default-recogniser", "jeong"]
    db.models.delete("jeong")
    assert list_current_models(db) == ["default-recogniser"]


def test_each_event_is_current_once(db):
    expected_count = db.tag(corpus="text", model="jeong").stored_mentions
    db.corpora.subset("half", corpus="text", fraction=0.5)
    db.tag(corpus="half", model=["jeong", "default-recogniser"])
    db.tag(corpus="text", model="creswell")
    assert fetch_value(db, "SELECT count(*) FROM events") > 2 * expected_count
    assert fetch_value(db, "SELECT count(*) FROM current_events") == expected_count
    assert db.corpora.show("text")["tagged_events"] == expected_count
    assert fetch_value(db, "SELECT DISTINCT model FROM corpus_events('half')") == "default-recogniser"


def test_events_of_overlapping_subsets_are_current_once(db):
    for name in ("first", "second"):
        db.corpora.subset(name, corpus="heldout", fraction=1)
        expected_count = db.tag(corpus=name, model="jeong").stored_mentions
    assert fetch_value(db, "SELECT count(*) FROM current_events") == expected_count


def test_types_come_from_the_last_version_of_each_lexicon(db):
    seeds = {"negative": samples.NEGATIVE, "recipe": "creswell2006", "rounds": 0}
    for label in ("OUTDATED", "UNREST"):
        db.bootstrap("unrest", corpus="text", positive=["riot", "war"], label=label, **seeds)
    db.tag(Document("a", TEXT), corpus="c", model=["jeong", "creswell", "unrest@1", "unrest@2"])
    assert db.sql("SELECT text, types FROM current_events ORDER BY start_char") == [
        {"text": "witnessed", "types": []},
        {"text": "riot", "types": ["EVENT", "UNREST"]},
    ]


def test_subset_inherits_the_events_of_the_revisions_that_it_holds(db, run_cli):
    db.load([Document(name, TEXT) for name in "abc"], corpus="c")
    db.corpora.subset("s", corpus="c", ids=["a", "b"])
    db.load(Document("a", "The war began."), corpus="c")
    db.tag(corpus="c", model="creswell")
    db.load(Document("b", TEXT, metadata={"date": "2020"}), corpus="c")
    expected_state = db.sql(STATE_SQL)
    rows = db.sql("SELECT corpus, document, text, mention_id::text FROM corpus_events('s') ORDER BY document")
    assert [row["document"] + row["text"] for row in rows] == ["ariot", "briot"]
    exported_rows = read_csv(run_cli("tag", "--corpus", "s", "--to", "csv").stdout)
    assert [{name: row[name] for name in rows[0]} for row in exported_rows] == rows
    assert db.sql(STATE_SQL) == expected_state


@pytest.mark.parametrize(
    "options", [(), ("--model", "jeong"), ("--model", "default-recogniser"), ("--threshold", 0.01)]
)
def test_export_changes_nothing(db, run_cli, tmp_path, options):
    db.tag(corpus="heldout", model=["default-recogniser", "jeong"], threshold=0.9)
    expected_state = db.sql(STATE_SQL)
    assert run_cli("tag", "--corpus", "heldout", "--output", tmp_path / "out.csv", *options).exit_code == 0
    assert db.sql(STATE_SQL) == expected_state
    lowest_score = min(float(row["score"]) for row in read_csv((tmp_path / "out.csv").read_text()))
    assert (lowest_score > 0.9) == ("--threshold" not in options)


def test_reading_a_tagged_corpus_in_python_changes_nothing(db):
    db.tag(corpus="heldout", model="jeong", threshold=0.9)
    expected_state = db.sql(STATE_SQL)
    mention_ids = [event.attributes["mention_id"] for document in db.tag(corpus="heldout") for event in document.events]
    assert mention_ids == fetch_value(db, "SELECT array_agg(mention_id ORDER BY mention_id) FROM current_events")
    assert db.sql(STATE_SQL) == expected_state


def test_further_files_keep_the_active_version_and_print_only_changes(db, run_cli, write_file, tmp_path):
    directory = write_file("news/a.txt", TEXT).parent
    db.tag(directory, corpus="c", model="jeong")
    write_file("news/b.txt", TEXT)
    lines = run_cli("tag", directory, "--corpus", "c", "--to", "jsonl").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["b"]
    assert list_current_models(db) == ["jeong"]
    run_cli("tag", directory, "--corpus", "c", "--output", tmp_path / "out.csv")
    assert {row["document"] for row in read_csv((tmp_path / "out.csv").read_text())} == {"a", "b"}


@pytest.mark.parametrize("corpus_options", [(), ("--corpus", "c")])
def test_several_models_name_their_events(db, run_cli, write_file, corpus_options):
    arguments = "tag", write_file("a.txt", TEXT), "--model", "jeong", "--model", "creswell", *corpus_options
    record = run_cli(*arguments, "--to", "jsonl").json
    assert [(event["text"], event["model"]) for event in record["events"]] == [
        ("witnessed", "jeong@1"),
        ("riot", "jeong@1"),
        ("riot", "creswell@1"),
    ]


def test_several_models_in_other_formats(db, run_cli, write_file):
    arguments = "tag", write_file("a.txt", TEXT), "--model", "jeong", "--model", "creswell"
    assert "sudden [riot OCCURRENCE,EVENT]." in run_cli(*arguments).stdout
    assert [row["model"] for row in read_csv(run_cli(*arguments, "--to", "csv").stdout)] == [
        "jeong",
        "jeong",
        "creswell",
    ]
    assert "cannot hold the overlapping events" in run_cli(*arguments, "--to", "bio").stderr


def test_export_with_another_version_changes_nothing(db, run_cli):
    db.tag(corpus="heldout", model="jeong")
    expected_state = db.sql(STATE_SQL)
    rows = read_csv(run_cli("tag", "--corpus", "heldout", "--model", "default-recogniser", "--to", "csv").stdout)
    assert {row["model"] for row in rows} == {"default-recogniser"}
    assert db.sql(STATE_SQL) == expected_state


def test_export_of_a_subset_does_not_overwrite_another_source_of_its_corpus(db, run_cli, write_file):
    paths = [write_file(f"{name}.csv", f"id,text\n{name},{TEXT}\n") for name in "ab"]
    db.tag(paths, corpus="c", model="creswell")
    db.corpora.subset("s", corpus="c", ids=["a"])
    assert "could overwrite the input" in run_cli("tag", "--corpus", "s", "--output", paths[1]).stderr
