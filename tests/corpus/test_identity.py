"""Matching inputs to stored documents, and conflicts between them."""

import gzip

from eventdb import Document
from tests import samples
from tests.support import fetch_value


def list_document_names(db):
    return fetch_value(db, "SELECT array_agg(name ORDER BY name) FROM documents")


def test_second_document_with_a_duplicate_id_is_rejected(empty_db, run_cli, tmp_path):
    path = samples.write_jsonl(tmp_path / "a.jsonl", [Document("x", "First."), Document("x", "Second.")])
    for _ in range(2):
        result = run_cli("load", path, "--corpus", "c")
        assert result.exit_code == 1
        assert f"line 2: the id 'x' belongs to another document, from {path}. Change one id." in result.stderr
        assert fetch_value(empty_db, "SELECT array_agg(text) FROM documents") == ["First."]


def test_file_with_the_same_name_in_another_directory_is_not_a_revision(empty_db, tmp_path, write_file):
    for year in ("2019", "2020"):
        path = write_file(f"{year}/report.txt", f"Report of {year}.")
        report = empty_db.load(path.parent, corpus="c")
    [problem] = report.problems
    assert "Load a directory that contains both files" in str(problem)
    assert fetch_value(empty_db, "SELECT text FROM documents WHERE is_current") == "Report of 2019."
    report = empty_db.load(tmp_path, corpus="c")
    assert report.added == 1
    assert report.unchanged == 1
    assert report.problems == []


def test_file_keeps_its_id_when_loaded_from_another_directory(db, tmp_path, write_file):
    path = write_file("news/2020/may.txt.gz", gzip.compress(b"The riot ended."))
    db.tag(tmp_path / "news", corpus="c", model="creswell")
    assert [document.id for document in db.tag(path, corpus="c", model="creswell")] == ["2020/may"]
    path.write_bytes(gzip.compress(b"The riot began."))
    assert db.load(tmp_path, corpus="c").revised == 1
    assert db.corpora.show("c")["documents"] == 1


def test_file_gets_a_longer_id_if_a_file_in_a_subdirectory_has_its_id(empty_db, write_file):
    subdirectory = write_file("news/old/a.txt", "The riot ended.").parent
    directory = write_file("news/a.txt", "A war began.").parent
    reports = [empty_db.load(path, corpus="c") for path in (subdirectory, directory, directory)]
    assert [report.added for report in reports] == [1, 1, 0]
    assert [report.problems for report in reports] == [[], [], []]
    assert list_document_names(empty_db) == ["a", "news/a"]


def test_moved_directory_is_not_duplicated(empty_db, tmp_path, write_file):
    empty_db.load(write_file("news/2020/a.txt", "The riot ended.").parent, corpus="c")
    report = empty_db.load((tmp_path / "news").rename(tmp_path / "archive"), corpus="c")
    assert report.added == 0
    assert report.unchanged == 1


def test_documents_of_one_file_keep_their_ids_when_loaded_from_another_directory(empty_db, tmp_path, write_file):
    path = write_file("news/a.bio", "-DOCSTART- O\n\nRiots B-X\n\n-DOCSTART- O\n\nWars B-X\n")
    assert empty_db.load(path.parent, corpus="c").added == 2
    assert empty_db.load(tmp_path, corpus="c").added == 0
    assert list_document_names(empty_db) == ["a#1", "a#2"]


def test_gold_labels_are_not_replaced_by_predictions_or_unlabelled_text(db, tmp_path):
    expected_metrics = db.evaluate("creswell", corpus="heldout")
    predictions_path = tmp_path / "predictions.jsonl"
    db.tag(corpus="heldout", model="creswell").write(output=predictions_path)
    unlabelled_path = samples.write_jsonl(tmp_path / "unlabelled.jsonl", samples.generate_corpus(8, seed=2))
    for path in (predictions_path, unlabelled_path):
        report = db.load(path, corpus="heldout")
        assert report.problem_count == 8
        assert "has gold labels" in report.problems[0].message
    assert db.evaluate("creswell", corpus="heldout") == expected_metrics
    assert db.load(predictions_path, corpus="heldout", as_gold=True, replace=True).revised == 8
