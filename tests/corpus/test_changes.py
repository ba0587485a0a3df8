"""Reloading: corrections, conflicts between files, renamed files and edited metadata."""

import zipfile
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from eventdb import Document, Event
from eventdb.corpus import changes, loader
from eventdb.parsing.batches import BatchAnalyzer
from tests.support import fetch_value, read_corpus_contents, spawn_cli

JANUARY = "id,text\n1,The riot ended.\n2,A war began.\n"
FEBRUARY = "id,text\n1,The trial ended.\n2,A parade began.\n"


def read_texts(db):
    return {row["name"]: row["text"] for row in db.sql("SELECT name, text FROM documents WHERE is_current")}


def write_archive(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("is_first_file_deleted", [False, True])
def test_ids_of_another_file_are_refused(empty_db, run_cli, write_file, is_first_file_deleted):
    january_path = write_file("jan.csv", JANUARY)
    empty_db.load(january_path, corpus="c")
    if is_first_file_deleted:
        january_path.unlink()
    result = run_cli("load", write_file("feb.csv", FEBRUARY), "--corpus", "c")
    assert result.exit_code == 1
    assert f"the id '1' belongs to another document, from {january_path}" in result.stderr
    assert "--replace" in result.stderr
    assert read_texts(empty_db) == {"1": "The riot ended.", "2": "A war began."}


def test_corrected_copy_replaces_and_then_owns_the_documents(empty_db, write_file):
    empty_db.load(write_file("jan.csv", JANUARY), corpus="c")
    copy_path = write_file("copy.csv", JANUARY.replace("riot", "strike"))
    assert empty_db.load(copy_path, corpus="c", replace=True).revised == 1
    copy_path.write_text(FEBRUARY)
    assert empty_db.load(copy_path, corpus="c").revised == 2


def test_member_of_another_archive_is_refused(empty_db, tmp_path):
    empty_db.load(write_archive(tmp_path / "jan.zip", {"a.txt": "The riot ended."}), corpus="c")
    report = empty_db.load(write_archive(tmp_path / "feb.zip", {"a.txt": "A war began."}), corpus="c")
    assert report.problem_count == 1
    assert read_texts(empty_db) == {"a": "The riot ended."}


def test_second_stream_on_standard_input_is_refused(empty_db):
    results = [
        spawn_cli("load", "-", "--from", "csv", "--corpus", "c", input=text.encode()) for text in (JANUARY, FEBRUARY)
    ]
    assert [result.exit_code for result in results] == [0, 1]
    assert read_texts(empty_db)["1"] == "The riot ended."


def test_simultaneous_loads_do_not_replace_each_other(empty_db, write_file, monkeypatch):
    barrier = Barrier(2)

    class SynchronizedAnalyzer(BatchAnalyzer):
        def __call__(self, documents):
            barrier.wait(30)
            return super().__call__(documents)

    monkeypatch.setattr(loader, "BatchAnalyzer", SynchronizedAnalyzer)
    paths = write_file("jan.csv", JANUARY), write_file("feb.csv", FEBRUARY)
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda path: empty_db.load(path, corpus="c"), paths))
    assert sorted(report.problem_count for report in reports) == [0, 2]
    assert fetch_value(empty_db, "SELECT count(*) FROM documents") == 2


def test_event_table_does_not_replace_the_full_texts(db, tmp_path, write_file):
    path = write_file("a.csv", "id,text\n1,The desk was old. The riot ended.\n")
    db.tag(path, corpus="c", model="creswell").write(output=tmp_path / "events.csv")
    assert db.load(tmp_path / "events.csv", corpus="c").problem_count == 1
    assert db.documents.show("1", corpus="c")["text"] == "The desk was old. The riot ended."


def test_renamed_file_takes_its_new_id_and_keeps_its_mentions(db, write_file):
    path = write_file("news/a.txt", "A mayor witnessed the riot.")
    db.tag(path.parent, corpus="c", model="creswell")
    mention_id = fetch_value(db, "SELECT mention_id FROM current_events")
    new_path = path.rename(path.with_name("b.txt"))
    report = db.load(path.parent, corpus="c")
    assert report.unchanged == 1
    assert report.missing == 0
    assert report.notes[changes.RENAMED_NOTE] == 1
    assert db.sql("SELECT mention_id, document FROM current_events") == [{"mention_id": mention_id, "document": "b"}]
    assert db.documents.show("b", corpus="c")["source"] == str(new_path)


def test_member_renamed_in_its_archive_is_recognized(empty_db, tmp_path):
    for name in ("a.txt", "b.txt"):
        empty_db.load(write_archive(tmp_path / "news.zip", {name: "The riot ended."}), corpus="c")
    assert read_texts(empty_db) == {"b": "The riot ended."}


def test_copy_of_an_existing_file_is_another_document(empty_db, write_file):
    for name in ("a.txt", "b.txt"):
        empty_db.load(write_file(name, "The riot ended."), corpus="c")
    assert sorted(read_texts(empty_db)) == ["a", "b"]


def test_renamed_table_can_then_be_corrected(empty_db, write_file):
    path = write_file("jan.csv", JANUARY)
    empty_db.load(path, corpus="c")
    path = path.rename(path.with_name("january.csv"))
    assert empty_db.load(path, corpus="c").unchanged == 2
    path.write_text(JANUARY.replace("riot", "strike"))
    assert empty_db.load(path, corpus="c").revised == 1


def test_row_without_an_id_is_revised_when_its_metadata_changes(empty_db, write_file):
    path = write_file("a.csv", "date,text\n2020,No incident.\n2012,No incident.\n")
    empty_db.load(path, corpus="c")
    path.write_text("date,text\n2021,No incident.\n2020,No incident.\n")
    report = empty_db.load(path, corpus="c")
    assert report.revised == 1
    assert report.unchanged == 1
    empty_db.load(path, corpus="reference")
    assert read_corpus_contents(empty_db, "c") == read_corpus_contents(empty_db, "reference")


def test_new_row_with_the_text_of_a_later_row_is_added(empty_db, write_file):
    empty_db.load(write_file("a.csv", "date,text\n2020,No incident.\n"), corpus="c")
    report = empty_db.load(write_file("a.csv", "date,text\n2021,No incident.\n2020,No incident.\n"), corpus="c")
    assert report.added == 1
    assert report.unchanged == 1


def test_rows_that_gain_ids_are_not_duplicated(empty_db, write_file):
    empty_db.load(write_file("a.csv", "text\nThe riot ended.\nA war began.\n"), corpus="c")
    empty_db.load(write_file("a.csv", JANUARY), corpus="c")
    assert read_texts(empty_db) == {"1": "The riot ended.", "2": "A war began."}


def test_metadata_change_needs_no_parser(empty_db, monkeypatch):
    empty_db.load(Document("a", "The riot ended.", metadata={"date": "2012"}), corpus="c")
    expected_contents = read_corpus_contents(empty_db, "c")
    monkeypatch.setattr(BatchAnalyzer, "__call__", None)
    report = empty_db.load(Document("a", "The riot ended.", metadata={"date": "2021"}), corpus="c")
    assert report.revised == 1
    assert report.tokens == 0
    assert read_corpus_contents(empty_db, "c") == expected_contents


def test_corrected_event_attribute_is_a_revision(empty_db):
    def load_tense(tense):
        event = Event(9, 14, "ASPECTUAL", attributes={"timeml": {"tense": tense}})
        return empty_db.load(Document("a", "The riot ended.", [event]), corpus="c")

    assert [load_tense(tense).revised for tense in ("PRESENT", "PRESENT", "PAST", "PAST")] == [0, 0, 1, 0]
    sql = "SELECT attributes FROM annotations JOIN documents d ON d.id = document_id WHERE is_current"
    assert fetch_value(empty_db, sql) == {"timeml": {"tense": "PAST"}}


def test_predictions_do_not_replace_the_documents_of_a_moved_file(db, write_file, tmp_path):
    path = write_file("jan.csv", JANUARY)
    db.tag(path, corpus="c", model="creswell").write(output=tmp_path / "out.jsonl")
    path.rename(tmp_path / "january.csv")
    assert db.load(tmp_path / "out.jsonl", corpus="c").problem_count == 2


def test_replace_does_not_revert_a_correction_that_is_also_in_the_input(empty_db, write_file):
    paths = write_file("jan.csv", JANUARY), write_file("fix.csv", "id,text\n1,The strike ended.\n")
    for inputs in (paths[0], paths[1], paths):
        empty_db.load(inputs, corpus="c", replace=True)
    assert read_texts(empty_db)["1"] == "The strike ended."


def test_rows_that_lose_their_ids_are_not_duplicated(empty_db, write_file):
    empty_db.load(write_file("a.csv", JANUARY), corpus="c")
    empty_db.load(write_file("a.csv", "text\nThe riot ended.\nA war began.\n"), corpus="c")
    assert sorted(read_texts(empty_db).values()) == ["A war began.", "The riot ended."]


def test_row_without_an_id_may_move_to_another_file_with_new_metadata(empty_db, write_file):
    directory = write_file("d/jan.csv", "month,text\n1,The riot ended.\n").parent
    empty_db.load(directory, corpus="c")
    write_file("d/jan.csv", "month,text\n")
    write_file("d/feb.csv", "month,text\n2,The riot ended.\n")
    assert empty_db.load(directory, corpus="c").revised == 1
