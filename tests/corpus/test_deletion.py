"""Deleting and purging documents, and erasing corpora."""

import pytest

from eventdb import Document
from eventdb.corpus import loader
from eventdb.errors import DatabaseError, InputError, NotFoundError, UsageError
from eventdb.parsing import batches
from tests import samples
from tests.support import fetch_value, read_corpus_contents

SECRET = "zorblax"
SECRET_DOCUMENT = Document("secret", f"The {SECRET} riot ended. A mayor bought a {SECRET}.")
SEEDS = {"positive": samples.POSITIVE, "negative": samples.NEGATIVE, "recipe": "creswell2006", "rounds": 1}


def list_tables_containing(db, text):
    tables = fetch_value(db, "SELECT array_agg(tablename::text) FROM pg_tables WHERE schemaname = 'eventdb'")
    sql = "SELECT EXISTS (SELECT FROM {} t WHERE t::text LIKE %s)"
    return sorted(table for table in tables if fetch_value(db, sql.format(table), f"%{text}%"))


@pytest.mark.parametrize("purge", [False, True])
def test_document_leaves_counts_views_and_subsets(db, purge):
    documents = samples.generate_corpus(3, seed=7)
    db.tag([*documents, SECRET_DOCUMENT], corpus="c", model="creswell")
    db.corpora.subset("all", corpus="c", fraction=1)
    db.tag(corpus="all", model="jeong")
    assert db.documents.delete("secret", corpus="c", purge=purge) == [{"deleted": "secret"}]
    db.load(documents, corpus="reference")
    for corpus in ("c", "all"):
        assert read_corpus_contents(db, corpus) == read_corpus_contents(db, "reference")
        assert db.corpora.show(corpus)["tokens"] == db.corpora.show("reference")["tokens"]
        assert db.sql("SELECT * FROM concordance(%s, %s)", [corpus, SECRET]) == []
    assert db.sql("SELECT * FROM events WHERE document = 'secret'") == []


def test_version_keeps_a_deleted_document(db):
    expected_examples = db.sql("SELECT * FROM examples('creswell', 'riot', 100)")
    db.documents.delete(expected_examples[0]["document"], corpus="text")
    assert db.sql("SELECT * FROM examples('creswell', 'riot', 100)") == expected_examples
    assert db.models.reproduce("creswell").matches


def test_deleted_document_is_listed_apart_and_can_be_loaded_again(empty_db):
    empty_db.load(SECRET_DOCUMENT, corpus="c")
    empty_db.documents.delete("secret", corpus="c")
    assert empty_db.documents.list(corpus="c") == []
    assert [row["document"] for row in empty_db.documents.list(corpus="c", deleted=True)] == ["secret"]
    assert empty_db.load(SECRET_DOCUMENT, corpus="c").added == 1
    assert empty_db.documents.show("secret", corpus="c")["revision"] == 2


def test_purge_erases_every_revision_and_its_vocabulary(db):
    db.tag(SECRET_DOCUMENT, corpus="text", model="creswell")
    db.bootstrap("compounds", corpus="text", compounds=True, **SEEDS)
    db.models.delete("compounds")
    db.load(Document("secret", f"The {SECRET} began."), corpus="text")
    db.documents.delete("secret", corpus="text")
    assert {"documents", "features", "sentences", "terms", "words"} <= set(list_tables_containing(db, SECRET))
    db.documents.delete("secret", corpus="text", purge=True)
    assert list_tables_containing(db, SECRET) == []


def test_purge_names_the_versions_that_pin_the_document(db, run_cli):
    result = run_cli("documents", "delete", "--corpus", "text", "s0-1", "--purge")
    assert result.exit_code == 1
    assert "creswell@1, default-lexicon@1 were built on 's0-1'" in result.stderr
    assert db.corpora.show("text")["documents"] == 30


def test_version_built_after_a_deletion_survives_the_purge(db):
    db.load([*samples.generate_corpus(), SECRET_DOCUMENT], corpus="c")
    db.documents.delete("secret", corpus="c")
    db.bootstrap("m", corpus="c", **SEEDS)
    db.documents.delete("secret", corpus="c", purge=True)
    assert {check["result"] for check in db.models.reproduce("m").checks} == {"same"}
    assert list_tables_containing(db, SECRET) == []


def test_corpus_deletion_erases_only_its_own_vocabulary(db):
    expected_contents = read_corpus_contents(db, "text")
    db.tag(SECRET_DOCUMENT, corpus="c", model="creswell")
    db.corpora.delete("c")
    assert list_tables_containing(db, SECRET) == []
    assert read_corpus_contents(db, "text") == expected_contents


def test_imported_counts_survive_a_corpus_deletion(db, other_db, tmp_path):
    other_db.models.import_(db.models.export("creswell", tmp_path / "m.eventdb"))
    other_db.load(SECRET_DOCUMENT, corpus="c")
    other_db.corpora.delete("c")
    assert other_db.models.reproduce("creswell").matches


def test_purge_during_a_load_leaves_no_dangling_word_id(empty_db, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTER_COUNT", 1)
    monkeypatch.setattr(loader, "SEGMENT_TOKENS", 1)
    later_document = Document("later", SECRET_DOCUMENT.text)

    def generate_documents():
        yield from (SECRET_DOCUMENT, Document("other", "Yes."))
        empty_db.documents.delete("secret", corpus="c", purge=True)
        yield later_document

    empty_db.load(generate_documents(), corpus="c", workers=1)
    empty_db.load([Document("other", "Yes."), later_document], corpus="reference")
    assert read_corpus_contents(empty_db, "c") == read_corpus_contents(empty_db, "reference")


def test_unknown_id_deletes_nothing(db):
    with pytest.raises(NotFoundError, match="no document 'nope'"):
        db.documents.delete(["s0-1", "nope"], corpus="text")
    assert db.corpora.show("text")["documents"] == 30


def test_deletion_from_a_subset_is_refused(db):
    db.corpora.subset("all", corpus="text", fraction=1)
    with pytest.raises(UsageError, match="is a subset"):
        db.documents.delete("s0-1", corpus="all")


def test_corpus_with_a_subset_is_not_deleted(db):
    db.corpora.subset("all", corpus="heldout", fraction=1)
    with pytest.raises(InputError, match="has subsets"):
        db.corpora.delete("heldout")


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE documents SET name = name || 'x'",
        "DELETE FROM documents WHERE name = 's2-1'",
        "DELETE FROM triple_counts",
        "DELETE FROM words",
        "UPDATE segments SET tokens = 0",
    ],
)
def test_direct_statements_are_still_refused(db, statement):
    with pytest.raises(DatabaseError, match="not allowed"):
        db.sql(statement, write=True)


def test_purge_names_other_documents_with_the_same_text(empty_db, caplog):
    empty_db.load([SECRET_DOCUMENT, Document("copy", SECRET_DOCUMENT.text)], corpus="c")
    empty_db.documents.delete("secret", corpus="c", purge=True)
    assert "'c/copy'" in caplog.text
