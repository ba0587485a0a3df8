"""Selecting subsets by metadata, by id and at random."""

import pytest

from eventdb import Document
from eventdb.errors import UsageError
from tests import samples
from tests.support import fetch_value, read_corpus_contents


@pytest.fixture
def metadata_db(empty_db):
    documents = [
        Document(f"{year}{city}", "Go.", metadata={"year": year, "city": city})
        for year, city in [(2019, "Rome"), (2020, "Rome"), (2021, "Rome"), (2020, "Oslo")]
    ]
    empty_db.load(documents, corpus="c")
    return empty_db


def read_tokens(db, corpus):
    tokens, _ = read_corpus_contents(db, corpus)
    return tokens


def read_document_names(db, corpus):
    return {document_name for document_name, *_ in read_tokens(db, corpus)}


def test_subset_has_separate_counts_and_copies_no_text(db):
    sentence_count = fetch_value(db, "SELECT count(*) FROM sentences")
    db.corpora.subset("early", corpus="text", where={"year": "*00"})
    assert fetch_value(db, "SELECT count(*) FROM sentences") == sentence_count
    db.load(samples.generate_corpus()[::3], corpus="reference")
    assert read_corpus_contents(db, "early") == read_corpus_contents(db, "reference")


def test_subset_selects_documents_by_id(db):
    db.corpora.subset("listed", corpus="text", ids=["s0-0", "s0-7"])
    assert read_document_names(db, "listed") == {"s0-0", "s0-7"}


def test_sample_and_its_complement_partition_the_corpus(db):
    [sample] = db.corpora.subset("sample", corpus="text", fraction=0.2, seed=3)
    [complement] = db.corpora.subset("complement", corpus="text", fraction=0.2, seed=3, rest=True)
    assert sample["documents"] == 6
    assert complement["documents"] == 24
    assert sorted(read_tokens(db, "sample") + read_tokens(db, "complement")) == read_tokens(db, "text")


def test_overlapping_corpora_are_rejected_as_inputs(db):
    db.corpora.subset("early", corpus="text", where={"year": "*00"})
    with pytest.raises(UsageError, match="share documents"):
        db.bootstrap("m", corpus=["text", "early"])


def test_where_matches_any_value_of_every_key(metadata_db, run_cli):
    conditions = ["--where", "year=2019", "--where", "City=R*", "--where", "year=2020"]
    assert run_cli("corpora", "subset", "s", "--corpus", "c", *conditions).exit_code == 0
    assert read_document_names(metadata_db, "s") == {"2019Rome", "2020Rome"}


def test_where_accepts_a_number(metadata_db):
    assert metadata_db.corpora.subset("s", corpus="c", where={"year": 2020})[0]["documents"] == 2


def test_date_range_uses_the_order_in_which_each_date_was_loaded(empty_db):
    for text, order in (("05/07/2020", "mdy"), ("13/07/2020", "dmy")):
        empty_db.load(Document(order, "", metadata={"date": text}), corpus="c", date_order=order)
    empty_db.corpora.subset("july", corpus="c", where={"date": "2020-07..2020-07"})
    assert [row["document"] for row in empty_db.documents.list(corpus="july")] == ["dmy"]


def test_unknown_metadata_key_is_rejected(metadata_db, run_cli):
    result = run_cli("corpora", "subset", "s", "--corpus", "c", "--where", "yaer=2020", "--rest")
    assert result.exit_code == 1
    assert "field 'yaer'" in result.stderr
