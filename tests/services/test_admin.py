"""Administration: status, backup, restore and the shell."""

import stat

import pytest

from eventdb.db.schema import HEAD_REVISION
from eventdb.errors import DatabaseError, InputError
from tests.support import read_corpus_contents, spawn_cli


@pytest.fixture
def backup_path(db, tmp_path):
    return db.db.backup(tmp_path / "backup.dump")


def test_status_reports_the_schema_revision(empty_db):
    status = empty_db.db.status()
    assert status["running"] is True
    assert status["embedded"] is False
    assert status["schema"] == HEAD_REVISION


def test_backup_is_readable_only_by_its_owner(backup_path):
    assert stat.S_IMODE(backup_path.stat().st_mode) == 0o600


def test_restore_preserves_versions_corpora_and_triggers(db, other_db, backup_path):
    other_db.db.restore(backup_path)
    assert other_db.models.list() == db.models.list()
    assert read_corpus_contents(other_db, "text") == read_corpus_contents(db, "text")
    for row in other_db.models.list():
        assert other_db.models.reproduce(row["name"]).matches, row["name"]
    with pytest.raises(DatabaseError, match="never changes"):
        other_db.sql("DELETE FROM seeds", write=True)


def test_truncated_backup_is_rolled_back(db, other_db, backup_path, write_file):
    truncated_path = write_file("truncated.dump", backup_path.read_bytes()[:-2000])
    with pytest.raises(InputError, match="nothing was restored"):
        other_db.db.restore(truncated_path)
    assert other_db.corpora.list() == []
    other_db.db.restore(backup_path)
    assert other_db.corpora.list() == db.corpora.list()


def test_restore_rejects_a_database_with_data(db, backup_path):
    with pytest.raises(DatabaseError, match="already contains"):
        db.db.restore(backup_path)


def test_shell_runs_psql_with_the_schema_on_its_search_path(db):
    result = spawn_cli("db", "shell", input=b"COPY (SELECT name FROM models ORDER BY name) TO STDOUT;")
    assert result.stdout.split() == ["creswell", "default-lexicon", "default-recogniser", "jeong"]
