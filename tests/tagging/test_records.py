"""Event records in memory."""

import datetime
import json

import pytest

import eventdb
from eventdb import Document
from eventdb.documents import TimeExpression
from eventdb.errors import InputError
from eventdb.parsing import batches

TEXT = "Dock workers ended their strike in Leeds on Tuesday."


@pytest.fixture(scope="module")
def tagger():
    return eventdb.load_model()


@pytest.fixture(scope="module")
def record(tagger):
    return tagger(TEXT, date="2020-05-07")[0].attributes


def test_record_has_the_agent_with_its_head(record):
    expected = {"role": "agent", "start": 0, "end": 12, "text": "Dock workers", "head_start": 5, "head_end": 12}
    assert record["arguments"][0] == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tense", "PAST"),
        ("factuality", "actual"),
        ("date_start", "2020-05-05"),
        ("date_source", "expression"),
        ("date_expression", 44),
        ("subject", "workers"),
    ],
)
def test_record_has_attribute(record, name, expected):
    assert record[name] == expected


def test_record_is_json_with_a_short_score(record):
    assert len(json.dumps(json.loads(json.dumps(record))["factuality_score"])) <= len("2.75")


@pytest.mark.parametrize("date", [datetime.date(2020, 5, 7), datetime.datetime(2020, 5, 7, 23, 30), "7 May 2020"])
def test_date_may_have_any_spelling(tagger, date):
    assert tagger(TEXT, date=date)[0].attributes["date_end"] == "2020-05-05"


@pytest.mark.parametrize(("date", "message"), [("05/07/2020", "is ambiguous"), ("soon", "is not a day")])
def test_unusable_date_is_rejected(tagger, date, message):
    with pytest.raises(InputError, match=message):
        tagger(TEXT, date=date)


def test_relative_expression_dates_nothing_without_a_date(tagger):
    assert tagger(TEXT)[0].attributes["date_source"] is None


def test_tagged_document_has_time_expressions(tagger):
    document = tagger.tag_document(Document("a", TEXT, date=datetime.date(2020, 5, 7)))
    assert document.time_expressions == [TimeExpression(44, 51, "DATE", "2020-05-05")]


def test_foreign_document_has_no_time_expression(tagger):
    document = tagger.tag_document(Document("a", "Die Gewerkschaft hat den Streik am 2020-05-07 beendet."))
    assert document.time_expressions == []


def test_worker_processes_give_the_same_records(tagger, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTER_COUNT", 1)
    documents = [Document(str(day), TEXT, date=datetime.date(2020, 5, day)) for day in (7, 14)]
    actual = [document.list_attributes() for document in eventdb.connect().tag(documents, workers=2)]
    assert actual == [tagger.tag_document(document).list_attributes() for document in documents]
