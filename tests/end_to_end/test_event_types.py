"""A version with several classes of nouns and verbs, from seeds to SQL, review and a bundle."""

import csv
import io

import pytest

from eventdb import Document
from eventdb.corpus.repository import create_corpus
from eventdb.errors import InputError
from tests.support import fetch_value

CLASSES = 'PROTEST = ["protest", "riot", "march"]\nWEAPON = ["rifle", "pistol", "cannon"]\n'
TEXT = "Students protested after the riot."


@pytest.fixture
def types_db(db, run_cli, write_file):
    classes_path = write_file("classes.toml", CLASSES)
    assert (
        run_cli("bootstrap", "types", "--corpus", "text", "--classes", classes_path, "--pos", "noun,verb").exit_code
        == 0
    )
    return db


def test_classes_and_verbs_reach_sql_and_a_bundle(types_db, tmp_path):
    db = types_db
    for model in ("types", "starter"):
        db.tag(Document("a", TEXT), corpus="news", model=model)
    rows = db.sql("SELECT text, types FROM current_events ORDER BY start_char")
    assert rows == [{"text": "protested", "types": ["PROTEST"]}, {"text": "riot", "types": ["PROTEST"]}]
    for view in ("term_scores", "seed_history"):
        rows = db.sql(f"SELECT pos, label FROM {view} WHERE model = 'types' AND term = 'protest' ORDER BY pos")
        assert rows == [{"pos": "NOUN", "label": "PROTEST"}, {"pos": "VERB", "label": "PROTEST"}]
    assert db.explain("types", "desk").label == "NONE"
    assert "derived from protest" in db.explain("types", "to protest").notes[0]
    assert db.explain("types", "flintlock").notes[-1].startswith("The corpus lacks this term")
    assert db.models.reproduce("types").matches
    copy = db.models.import_(db.models.export("types", tmp_path / "types.eventdb"), "copy")
    assert db.tagger(copy)(TEXT) == db.tagger("types")(TEXT)
    assert db.models.reproduce(copy).matches


def test_edited_export_and_new_words_are_applied(types_db, tmp_path):
    db, path = types_db, tmp_path / "terms.csv"
    db.seeds.export("types", path)
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    row_by_key = {(row["term"], row["pos"]): row for row in rows}
    borderline_row = next(row for row in rows if row["tagged"] == "no" and row["pos"] == "NOUN")
    borderline_row["decision"] = "accept"
    row_by_key["protest", "VERB"]["decision"] = "reject"
    row_by_key["shotgun", "NOUN"]["label"] = "PROTEST"
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
    child = db.seeds.revise("types", path, accept=["Tear Gas=weapon"])
    assert {tuple(row.values()) for row in db.sql("SELECT term, pos, label, decision FROM seed_decisions")} == {
        (borderline_row["term"], "NOUN", borderline_row["label"], "accept"),
        ("protest", "VERB", "PROTEST", "reject"),
        ("shotgun", "NOUN", "PROTEST", "accept"),
        ("tear gas", "NOUN", "WEAPON", "accept"),
    }
    text = "They protested with a shotgun and tear gas."
    events = [(text[event.start : event.end], event.label) for event in db.tagger(child)(text)]
    assert events == [("shotgun", "PROTEST"), ("tear gas", "WEAPON")]
    assert fetch_value(db, "SELECT count(*) FROM snapshot_vectors") == 2  # One is that of default-lexicon.


def test_rejections_from_several_classes_accumulate(types_db):
    types_db.seeds.revise("types", reject=["shotgun=WEAPON"])
    child = types_db.seeds.revise("types", reject=["shotgun=PROTEST"])
    assert child.parameters["rejected"] == [["shotgun", "PROTEST"], ["shotgun", "WEAPON"]]
    assert types_db.explain(child, "shotgun").label == "NONE"


def test_prompted_verdict_on_a_noun_does_not_apply_to_its_verb(db, run_cli, monkeypatch):
    db.bootstrap("m", corpus="text", positive=["strike", "protest"], label="PROTEST", pos="noun,verb")
    rows = [row for row in db.seeds.list_examples("m", 0) if row["source"] != "given"]
    index = [(row["term"], row["pos"]) for row in rows].index(("strike", "NOUN"))
    monkeypatch.setattr("sys.stdin", io.StringIO("s\n" * index + "r\nq\n"))
    assert run_cli("seeds", "revise", "m").exit_code == 0
    assert db.sql("SELECT term, pos FROM seed_decisions") == [{"term": "strike", "pos": "NOUN"}]


def test_term_that_is_far_from_every_class_needs_a_label(types_db):
    with pytest.raises(InputError, match="'desk' is not in or near a class"):
        types_db.seeds.revise("types", accept=["desk"])


@pytest.mark.slow
def test_rebuilt_starter_corpus_arrives_beside_an_earlier_one(empty_db):
    with empty_db.connection() as connection:
        create_corpus(connection, "starter", kind="counts", parser="en_core_web_sm", definition={"tokens": 1})
        connection.commit()
    version = empty_db.bootstrap("m", corpus="starter", positive=["protest", "riot"], label="P", pos="noun,verb")
    assert version.summary["terms"] > 20_000
    assert empty_db.sql("SELECT name FROM corpora ORDER BY id") == [{"name": "starter-1"}, {"name": "starter"}]
