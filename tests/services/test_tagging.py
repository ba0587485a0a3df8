"""Tagging into a corpus, which stores the mentions."""

from eventdb import Document
from eventdb.parsing.pipelines import load_spacy
from tests import samples
from tests.support import fetch_value

DOCUMENT = Document("d", "A mayor witnessed the riot.", metadata={"date": "2020"})


def test_tagging_without_a_corpus_stores_nothing(db):
    assert [samples.get_spans(document) for document in db.tag(DOCUMENT, model="creswell")] == [[("riot", "EVENT")]]
    assert fetch_value(db, "SELECT count(*) FROM documents WHERE name = 'd'") == 0


def test_mentions_are_replaced_only_if_the_threshold_changes(db):
    db.tag(DOCUMENT, corpus="c", model="creswell")
    [mention] = db.sql("SELECT * FROM events")
    assert mention["text"] == "riot"
    assert mention["sentence"] == DOCUMENT.text
    assert mention["metadata"] == {"date": "2020"}
    db.tag(corpus="c", model="creswell")
    assert db.sql("SELECT * FROM events") == [mention]
    assert db.tag(corpus="c", model="creswell", threshold=1).stored_mentions == 0


def test_mention_offsets_are_correct_after_a_very_long_token(db):
    text = samples.generate_corpus(1, sentence_count=200)[0].text + " 🔥" + "x" * 1_000_000 + ". The riot ended."
    db.tag([Document("novel", text)], corpus="c", model="creswell")
    mentions = db.sql(
        """SELECT start_char, end_char, e.text, substr(d.text, start_char + 1, end_char - start_char) AS substring
           FROM events e JOIN documents d ON d.name = e.document"""
    )
    assert max(mention["start_char"] for mention in mentions) == text.rindex("riot")
    for mention in mentions:
        assert mention["text"] == mention["substring"]
        assert mention["text"] == text[mention["start_char"] : mention["end_char"]]


def test_new_corpus_uses_the_parser_of_the_model(db, run_cli, tmp_path):
    parser = str(tmp_path / "custom")
    load_spacy().to_disk(parser)
    db.load(samples.generate_corpus(), corpus="other", parser=parser)
    db.bootstrap("m", corpus="other", recipe="creswell2006", rounds=0)
    db.tag(samples.generate_corpus(1), corpus="new", model="m")
    assert db.models.show("m")["parser"] == parser
    assert db.corpora.show("new")["parser"] == parser
    assert db.corpora.show("text")["parser"] != parser
    warning = run_cli("tag", "--corpus", "text", "--model", "m").stderr
    assert parser in warning
    assert f"is parsed with {db.corpora.show('text')['parser']}" in warning
