"""Documents that have disappeared from their files, and their removal by `sync`."""

import pytest

HEADER = "id,text\n"
ROWS = "1,The riot ended.\n", "2,A war began.\n"


def list_names(db):
    return sorted(row["document"] for row in db.documents.list(corpus="c"))


@pytest.fixture
def directory(empty_db, write_file):
    write_file("news/a.txt", "The trial began.")
    path = write_file("news/rows.csv", HEADER + "".join(ROWS)).parent
    empty_db.load(path, corpus="c")
    return path


def test_missing_row_and_file_are_reported_and_kept(empty_db, directory, run_cli):
    (directory / "a.txt").unlink()
    (directory / "rows.csv").write_text(HEADER + ROWS[0])
    result = run_cli("load", directory, "--corpus", "c", "--json")
    assert result.json[0]["missing"] == 2
    assert "2 (a, 2). They remain in the corpus. To remove them, add --sync." in result.stderr
    assert list_names(empty_db) == ["1", "2", "a"]


def test_sync_removes_missing_documents(empty_db, directory):
    (directory / "a.txt").unlink()
    (directory / "rows.csv").write_text(HEADER + ROWS[0])
    assert empty_db.load(directory, corpus="c", sync=True).removed == 2
    assert list_names(empty_db) == ["1"]


def test_sync_is_limited_to_the_named_paths(empty_db, directory):
    (directory / "a.txt").unlink()
    (directory / "rows.csv").write_text(HEADER)
    empty_db.load(directory / "rows.csv", corpus="c", sync=True)
    assert list_names(empty_db) == ["a"]


@pytest.mark.parametrize("content", [HEADER + "1,Too,many cells\n", "no header\n", b"id,text\n1,\xff\n"])
def test_sync_keeps_the_documents_of_a_file_with_an_error(empty_db, directory, write_file, content):
    write_file("news/rows.csv", content)
    assert empty_db.load(directory, corpus="c", sync=True).problem_count == 1
    assert list_names(empty_db) == ["1", "2", "a"]


def test_sync_keeps_the_documents_of_files_in_another_format(empty_db, directory):
    empty_db.load(directory, corpus="c", format="csv", sync=True)
    assert list_names(empty_db) == ["1", "2", "a"]


def test_sync_of_an_empty_directory_removes_nothing(empty_db, directory):
    for path in directory.iterdir():
        path.unlink()
    assert empty_db.load(directory, corpus="c", sync=True).problem_count == 1
    assert list_names(empty_db) == ["1", "2", "a"]


def test_row_that_moved_to_another_file_belongs_to_that_file(empty_db, directory):
    (directory / "rows.csv").write_text(HEADER + ROWS[0])
    (directory / "other.csv").write_text(HEADER + ROWS[1])
    empty_db.load(directory, corpus="c")
    empty_db.load(directory / "rows.csv", corpus="c", sync=True)
    assert list_names(empty_db) == ["1", "2", "a"]


def test_symbolic_links_to_directories_are_followed_once(empty_db, directory, write_file):
    (directory / "linked").symlink_to(write_file("elsewhere/b.txt", "A parade began.").parent)
    (directory / "same").symlink_to(directory / "linked")
    (directory / "parent").symlink_to(directory.parent)
    report = empty_db.load(directory, corpus="c")
    assert list_names(empty_db) == ["1", "2", "a", "linked/b"]
    assert list(report.notes.values()) == [2]


def test_sync_keeps_a_document_whose_replacement_was_refused(empty_db, directory):
    (directory / "rows.csv").unlink()
    (directory / "renamed.csv").write_text(HEADER + ROWS[0] + "2,A corrected text.\n")
    assert empty_db.load(directory, corpus="c", sync=True).problem_count == 1
    assert list_names(empty_db) == ["1", "2", "a"]
