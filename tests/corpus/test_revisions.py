"""The stored date and time expressions of a revision."""

from dataclasses import replace
from datetime import date

import psycopg
import pytest
from alembic import command
from alembic.config import Config

import eventdb
from eventdb import Document, Event
from eventdb.corpus.changes import RETAINED_DATES_NOTE
from eventdb.documents import TimeExpression
from tests.formats.support import read_document
from tests.support import PROJECT_ROOT, fetch_value

TEXT = "Nurses marched on Friday."
FRIDAY = TimeExpression(18, 24, "DATE", "2020-05-01")
EVENT = Event(7, 14, attributes={"arguments": [{"role": "agent", "start": 0, "end": 6}]})
DOCUMENT = Document("a", TEXT, [EVENT], {"date": "May 7, 2020"}, time_expressions=[FRIDAY])


def test_date_and_time_expressions_are_shown_exported_and_purged(empty_db, tmp_path):
    empty_db.load(DOCUMENT, corpus="c")
    details = empty_db.documents.show("a", corpus="c")
    assert details["date"] == date(2020, 5, 7)
    assert details["time_expressions"] == [FRIDAY._asdict() | {"text": "Friday"}]
    empty_db.documents.export(corpus="c", output=tmp_path / "a.jsonl")
    assert read_document(tmp_path / "a.jsonl").time_expressions == [FRIDAY]
    assert empty_db.load(tmp_path / "a.jsonl", corpus="c").unchanged == 1
    empty_db.documents.delete(["a"], corpus="c", purge=True)
    assert fetch_value(empty_db, "SELECT count(*) FROM time_annotations") == 0


def test_digest_omits_the_date_and_the_time_expressions():
    assert replace(DOCUMENT, date=date.min, time_expressions=None).compute_digest() == DOCUMENT.compute_digest()


def test_each_correction_is_a_revision(empty_db):
    document = DOCUMENT
    empty_db.load(document, corpus="c")
    for correction in (
        {"date": date(2020, 5, 8)},
        {"time_expressions": [FRIDAY._replace(value="2020-05-08")]},
        {"time_expressions": []},
        {"events": [replace(EVENT, attributes={"arguments": []})]},
    ):
        document = replace(document, **correction)
        assert empty_db.load(document, corpus="c").revised == 1, correction


def test_date_order_revises_an_ambiguous_date_which_later_loads_keep(empty_db, run_cli, write_file):
    path = write_file("a.csv", f"id,date,text\na,05/07/2020,{TEXT}\n")
    result = run_cli("load", path, "--corpus", "c")
    assert result.exit_code == 0
    assert "--date-order dmy" in result.stderr
    run_cli("load", path, "--corpus", "c", "--date-order", "dmy")
    assert empty_db.load(path, corpus="c").unchanged == 1
    report = empty_db.load(write_file("a.csv", f"id,date,text,desk\na,05/07/2020,{TEXT},news\n"), corpus="c")
    assert report.notes[RETAINED_DATES_NOTE] == 1
    dates = [row["date"] for row in empty_db.sql("SELECT date FROM documents ORDER BY id")]
    assert dates == [None, date(2020, 7, 5), date(2020, 7, 5)]


@pytest.mark.parametrize("fields", [{"events": [], "model": "starter@1"}, {"time_expressions": None}])
def test_gold_time_expressions_are_not_replaced_by_predictions_or_text(empty_db, fields):
    document = replace(DOCUMENT, events=None)
    empty_db.load(document, corpus="c")
    [problem] = empty_db.load(replace(document, **fields), corpus="c").problems
    assert "has gold labels" in problem.message


def test_migration_dates_documents_by_the_order_of_their_file(database_factory, monkeypatch):
    url = database_factory.create()
    monkeypatch.setenv("EVENTDB_URL", url)
    command.upgrade(Config(PROJECT_ROOT / "alembic.ini"), "0005")
    with psycopg.connect(url) as connection:
        connection.execute(
            """INSERT INTO eventdb.corpora (name, kind, parser) VALUES ('c', 'text', 'en_core_web_sm');
               INSERT INTO eventdb.documents
                   (corpus_id, load_id, name, revision, source, sha256, tokens, metadata, text)
               SELECT 1, 1, name, 1, source, '', 0, jsonb_build_object('date', date), ''
               FROM (VALUES ('1', 'a', '05/07/2020'), ('2', 'a', '13/05/2020'), ('3', 'b', '05/07/2020'),
                            ('4', 'b', '2020'), ('5', 'b', NULL), ('6', 'b', '0001-01-01')) v (name, source, date)"""
        )
    db = eventdb.connect(url)
    db.db.migrate()
    dates = [row["date"] for row in db.sql("SELECT date FROM documents ORDER BY name")]
    assert dates == [date(2020, 7, 5), date(2020, 5, 13), None, None, None, None]
