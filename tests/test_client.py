"""Argument types that only a Python caller passes: versions, paths and the values of a data frame."""

import pytest

from eventdb import Document
from eventdb.errors import InputError


def test_version_object_is_a_model_reference(db, tmp_path):
    version = db.bootstrap("m", corpus="text", recipe="creswell2006", rounds=0)
    assert db.models.show(version) == db.models.show("m@1")
    assert db.explain(version, "riot") == db.explain("m@1", "riot")
    assert db.evaluate(version, corpus="heldout") == db.evaluate("m@1", corpus="heldout")
    assert db.tag(corpus="heldout", model=version).models == ["m@1"]
    assert "<title>m@1 " in db.report(version, output=tmp_path / "m.html").read_text()
    assert db.models.delete(version) == [{"deleted": "m@1"}]


def test_exported_path_is_a_model_reference(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    version = db.tagger("creswell").version
    bundle_path = db.models.export(version)
    assert bundle_path.name == "creswell@1.eventdb"
    [event] = db.tagger(bundle_path)("The riot ended.")
    assert db.tagger(version)("The riot ended.") == [event]


def test_evaluate_accepts_the_path_of_predictions(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    db.tag(corpus="heldout", model="creswell").write(output="m.jsonl")
    expected_f1 = db.evaluate("creswell", corpus="heldout")["f1"]
    assert expected_f1 > 0
    assert db.evaluate(tmp_path / "m.jsonl", corpus="heldout")["f1"] == expected_f1


def test_imported_version_object_differs_from_its_source_in_nothing(db, tmp_path):
    imported_version = db.models.import_(db.models.export("creswell", tmp_path / "m.eventdb"), "copy")
    assert db.models.diff("creswell", imported_version) == []
    assert "documents_sha256" in {row["name"] for row in db.models.diff("jeong", imported_version)}


def test_integer_ids_are_accepted_and_missing_texts_are_reported(empty_db):
    report = empty_db.load([Document(0, "The riot ended."), Document(1, None), Document(2, float("nan"))], corpus="c")
    assert report.added == 1
    assert [problem.source for problem in report.problems] == ["1", "2"]
    assert empty_db.corpora.subset("s", corpus="c", ids=[0])[0]["documents"] == 1


@pytest.mark.parametrize("text", ["", "The strike ended. " * 30], ids=["empty", "longer than a file name"])
def test_text_in_place_of_a_path_is_rejected(db, text):
    with pytest.raises(InputError, match="No such file or directory"):
        list(db.tag(text, model="creswell"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "The riot ended.", "events": [{"start": 4, "end": 99}]}'),
        ("a.jsonl", '{"text": "The riot ended.", "events": [{"start": 4, "end": 8, "text": "war"}]}'),
        ("a.jsonl", '{"tokens": ["The", "riot", "ended."], "tags": [0, 2, 0]}'),
        ("a.ann", "T1\tEVENT 4 8\twar\n"),
        ("a.bio", "The O O\nriot B-X O\nended. O B-Y\n"),
    ],
)
def test_invalid_labels_do_not_prevent_tagging_without_a_corpus(db, write_file, name, content):
    write_file("a.txt", "The riot ended.")
    [document] = db.tag(write_file(name, content), model="creswell")
    assert document.text == "The riot ended."
