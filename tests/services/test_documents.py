"""Listing, showing and exporting stored documents, and renaming corpora."""

import pytest

from eventdb import Document, Event
from eventdb.errors import NotFoundError, UsageError
from tests import samples

DOCUMENTS = [
    samples.parse_marked_text("gold", "The [riot|OCCURRENCE]  [ended|ASPECTUAL].\n", year=2020, tags=["a"]),
    Document("unlabelled", '-A café said "no", twice.', metadata={"model": "x"}),
    Document("no events", "The desk was old.", []),
    Document("predicted", "A war began.", [Event(2, 5, "OCCURRENCE")], model="other@1"),
]


def describe_documents(db, corpus):
    fields = ("document", "text", "metadata", "label_source", "labels")
    details = (db.documents.show(document.id, corpus=corpus) for document in DOCUMENTS)
    return [{field: record[field] for field in fields} for record in details]


@pytest.mark.parametrize(
    ("to", "name"),
    [
        *(("jsonl", "out.jsonl.gz"), ("csv", "out.csv"), ("timeml", "out"), ("brat", "out")),
        *(("conllu", "out.conllu"), ("bio", "out.bio"), ("spacy", "out.spacy")),
    ],
)
def test_export_loads_back_unchanged(empty_db, tmp_path, to, name):
    empty_db.load(DOCUMENTS, corpus="c")
    assert empty_db.documents.export(corpus="c", to=to, output=tmp_path / name) == len(DOCUMENTS)
    assert empty_db.load(tmp_path / name, corpus="copy").problems == []
    assert describe_documents(empty_db, "copy") == describe_documents(empty_db, "c")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_export_keeps_attributes_and_overlaps(empty_db, tmp_path, name):
    events = [Event(0, 8, None, attributes={"timeml": {"tense": "PAST"}}), Event(4, 8, "X")]
    empty_db.load(Document("a", "The riot ended.", events), corpus="c")
    empty_db.documents.export(corpus="c", output=tmp_path / name)
    assert empty_db.load(tmp_path / name, corpus="c").unchanged == 1


def test_export_reports_overlaps_that_a_format_cannot_hold(empty_db, run_cli):
    empty_db.load(Document("a", "The riot ended.", [Event(0, 8, "X"), Event(4, 8, "X")]), corpus="c")
    result = run_cli("documents", "export", "--corpus", "c", "--to", "timeml")
    assert ">The riot</EVENT> ended.</TEXT>" in result.stdout
    assert "1 events were omitted" in result.stderr


def test_export_does_not_overwrite_a_source(empty_db, write_file):
    path = write_file("a.csv", "id,text\n1,The riot ended.\n")
    empty_db.load(path, corpus="c")
    with pytest.raises(UsageError, match="could overwrite the input"):
        empty_db.documents.export(corpus="c", output=path)


def test_list_counts_gold_and_tagged_events_apart(db, run_cli):
    db.tag(DOCUMENTS[:2], corpus="c", model="creswell")
    rows = run_cli("documents", "list", "--corpus", "c", "--json").json
    assert [row["gold_events"] for row in rows] == [2, None]
    assert rows[0]["tagged_events"] == 1
    assert db.corpora.show("c")["gold_events"] == 2
    assert db.corpora.show("c")["tagged_events"] == sum(row["tagged_events"] for row in rows)


def test_show_lists_revisions_with_the_versions_that_pin_them(db, run_cli):
    db.load(Document("s0-1", "The riot ended."), corpus="text")
    revisions = db.documents.show("s0-1", corpus="text")["revisions"]
    assert [revision["versions"] for revision in revisions] == [["creswell@1", "default-lexicon@1"], []]
    assert run_cli("documents", "show", "s0-1", "--corpus", "text").stdout.endswith("\nThe riot ended.\n\n")


def test_unknown_document_is_named(db):
    with pytest.raises(NotFoundError, match="no document with the id nope"):
        db.documents.export(["s0-1", "nope"], corpus="text")


def test_renamed_corpus_keeps_its_events_subsets_and_versions(db):
    expected_count = db.tag(corpus="gold", model="jeong").stored_mentions
    db.corpora.subset("half", corpus="gold", fraction=0.5)
    assert db.corpora.rename("gold", "labels")[0]["tagged_events"] == expected_count
    assert db.corpora.show("half")["definition"]["of"] == "labels"
    assert db.models.show("jeong")["inputs"][0]["corpora"] == ["labels"]
    assert db.models.reproduce("jeong").matches
    assert db.train("m", corpus="labels", recipe="jeong2013", weights={"labels": 2}).parameters["weights"] == [2]


@pytest.mark.parametrize(("new_name", "message"), [("text", "already a corpus"), ("starter", "reserved")])
def test_rename_to_an_unavailable_name_is_refused(db, new_name, message):
    with pytest.raises(UsageError, match=message):
        db.corpora.rename("gold", new_name)
