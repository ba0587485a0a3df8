"""Stored event records: their views, their provenance, and when they are recomputed."""

import datetime
import json

import pytest

import eventdb
from eventdb import Document, Event
from eventdb.documents import TimeExpression
from eventdb.tagging import explanation, record_storage, record_updates
from eventdb.tagging.records import get_stage_versions
from tests.support import fetch_value

TEXT = "Nurses protested in Leeds on Tuesday. The mayor did not resign."
THURSDAY, TUESDAY = datetime.date(2020, 5, 7), datetime.date(2020, 5, 5)
DOCUMENTS = [
    Document("dated", TEXT, date=THURSDAY),
    Document("empty", ""),
    Document("eventless", "Tuesday.", date=THURSDAY),
    Document("undated", TEXT),
    Document("german", "Die Gewerkschaft hat den Streik am 2020-05-07 beendet."),
]
RECORDS_SQL = "SELECT array_agg(e ORDER BY mention_id)::text FROM events e"
TIME_EXPRESSIONS_SQL = "SELECT * FROM time_expressions ORDER BY document, start_char"
STATE_SQL = """SELECT (SELECT count(*) FROM runs), (SELECT array_agg(m ORDER BY id)::text FROM mentions m),
                      (SELECT array_agg(g ORDER BY id)::text FROM taggings g), (SELECT count(*) FROM time_mentions)"""
PROTEST_SQL = "SELECT * FROM current_events WHERE document = 'dated' AND lemma = 'protest'"


@pytest.fixture(scope="module")
def tagged_template(template_factory, populated_template):
    url = template_factory.create(populated_template)
    eventdb.connect(url).tag(DOCUMENTS, corpus="c", model=["creswell", "starter"])
    return url


@pytest.fixture
def db(database_factory, tagged_template, monkeypatch):
    monkeypatch.setenv("EVENTDB_URL", database_factory.create(tagged_template))
    return eventdb.connect()


def upgrade_date_stage(monkeypatch):
    versions = get_stage_versions()._replace(dates="upgraded")
    for module in (record_storage, explanation):
        monkeypatch.setattr(module, "get_stage_versions", lambda: versions)


def remove_records(db):
    """Leave the mentions as a release without records stored them."""
    columns = "tense aspect polarity factuality factuality_score agent patient location arguments"
    columns += " date_start date_end date_source date_expression"
    db.sql(f"UPDATE mentions SET {', '.join(f'{name} = NULL' for name in columns.split())}", write=True)
    db.sql("UPDATE taggings SET stage_versions_id = NULL, record_run_id = NULL", write=True)
    db.sql("DELETE FROM time_mentions", write=True)


def describe_documents(documents):
    """Return the JSON of the records and time expressions, without the attributes that only stored mentions have."""
    return {
        document.id: json.dumps([list(map(describe_event, document.events)), document.time_expressions], sort_keys=True)
        for document in documents
    }


def describe_event(event):
    return {name: value for name, value in event.attributes.items() if name not in ("mention_id", "corpus")}


def test_view_has_the_record(db):
    [row] = db.sql(PROTEST_SQL)
    expected_values = {
        "document_date": THURSDAY,
        "tense": "PAST",
        "aspect": "NONE",
        "polarity": "POS",
        "factuality": "actual",
        "agent": "Nurses",
        "patient": None,
        "date_start": TUESDAY,
        "date_end": TUESDAY,
        "date_source": "expression",
        "date_expression": TEXT.index("Tuesday"),
    }
    assert {name: row[name] for name in expected_values} == expected_values
    assert row["location"].endswith("Leeds")


def test_argument_view_equals_the_arguments_in_memory(db):
    rows = db.sql(
        "SELECT * FROM event_arguments WHERE document = 'dated' AND is_current ORDER BY mention_id, start_char"
    )
    actual = [
        {key: row[key] for key in ("role", "text", "head_start", "head_end")}
        | {"start": row["start_char"], "end": row["end_char"]}
        for row in rows
    ]
    assert actual == [argument for event in db.tagger()(TEXT) for argument in event.attributes["arguments"]]
    assert [row["head"] for row in rows] == ["Nurses", "Leeds", "Tuesday", "mayor"]


def test_span_text_may_cross_sentences(db):
    sql = "SELECT get_span_text(id, 29, 47) FROM documents WHERE name = 'dated'"
    assert fetch_value(db, sql) == "Tuesday. The mayor"


def test_each_time_expression_is_listed_once(db):
    db.corpora.subset("s", corpus="c", ids=["dated"])
    db.tag(corpus="s", model="jeong")
    rows = db.sql(TIME_EXPRESSIONS_SQL)
    assert [(row["corpus"], row["document"], row["text"]) for row in rows] == [
        ("c", "dated", "Tuesday"),
        ("c", "eventless", "Tuesday"),
        ("c", "undated", "Tuesday"),
    ]
    assert rows[0]["value"] == "2020-05-05"
    assert rows[2]["value"].startswith("XXXX")


def test_gold_time_expressions_are_listed_until_the_document_is_tagged(db):
    expression = TimeExpression(29, 36, "DATE", "1999-01-05")
    db.load(Document("a", TEXT, [Event(7, 16)], date=THURSDAY, time_expressions=[expression]), corpus="labelled")
    sql = "SELECT text, value, is_gold FROM time_expressions WHERE corpus = 'labelled'"
    assert db.sql(sql) == [{"text": "Tuesday", "value": "1999-01-05", "is_gold": True}]
    db.tag(corpus="labelled", model="creswell")
    assert db.sql(sql) == [{"text": "Tuesday", "value": "2020-05-05", "is_gold": False}]


def test_provenance_names_the_stage_versions(db):
    [row] = db.sql("SELECT * FROM mention_provenance ORDER BY mention_id LIMIT 1")
    assert tuple(row[f"{stage}_version"] for stage in get_stage_versions()._fields) == get_stage_versions()


@pytest.mark.parametrize("models", [["starter"], ["starter", "creswell"], ["jeong"]])
def test_export_equals_tagging_in_memory(db, models):
    expected = describe_documents(db.tag(DOCUMENTS, model=models))
    assert describe_documents(db.tag(corpus="c", model=models, retag=False)) == expected


def test_export_computes_missing_records_and_stores_nothing(db):
    expected = describe_documents(db.tag(DOCUMENTS))
    remove_records(db)
    db.load(Document("later", TEXT, date=THURSDAY), corpus="c")
    expected_state = db.sql(STATE_SQL)
    assert describe_documents(db.tag(corpus="c", retag=False)) == expected | {"later": expected["dated"]}
    assert db.sql(STATE_SQL) == expected_state


def test_export_has_the_stored_record(db):
    db.sql("UPDATE mentions SET factuality = 'uncertain'", write=True)
    events = [event for document in db.tag(corpus="c", retag=False) for event in document.events]
    assert {event.attributes["factuality"] for event in events} == {"uncertain"}


def test_tagging_again_adds_missing_records_and_keeps_ids(db):
    expected_records, expected_expressions = db.sql(RECORDS_SQL), db.sql(TIME_EXPRESSIONS_SQL)
    remove_records(db)
    db.tag(corpus="c", model=["creswell", "starter"])
    assert db.sql(RECORDS_SQL) == expected_records
    assert db.sql(TIME_EXPRESSIONS_SQL) == expected_expressions


def test_new_stage_version_recomputes_records_once(db, monkeypatch):
    expected_records = db.sql(RECORDS_SQL)
    db.sql("UPDATE mentions SET date_start = '1900-01-01' WHERE lemma = 'resign'", write=True)
    upgrade_date_stage(monkeypatch)
    db.tag(corpus="c")
    assert db.sql(RECORDS_SQL) == expected_records
    sql = "SELECT DISTINCT dates_version, record_run_id > run_id AS is_later FROM mention_provenance WHERE model = %s"
    assert db.sql(sql, ["starter"]) == [{"dates_version": "upgraded", "is_later": True}]
    expected_state = db.sql(STATE_SQL)
    db.tag(corpus="c")
    assert db.sql(STATE_SQL) == expected_state


def test_corrected_date_recomputes_dates_without_parsing(db):
    [original_row] = db.sql(PROTEST_SQL)
    report = db.load(Document("dated", TEXT, date=datetime.date(2021, 3, 4)), corpus="c")
    [row] = db.sql(PROTEST_SQL)
    assert report.tokens == 0
    assert row["mention_id"] == original_row["mention_id"]
    assert row["date_start"] == datetime.date(2021, 3, 2)
    assert fetch_value(db, "SELECT value FROM time_expressions WHERE document = 'dated'") == "2021-03-02"
    assert fetch_value(db, "SELECT count(*) FROM taggings WHERE stage_versions_id IS NULL") == 0


def test_subset_keeps_the_dates_of_its_revision(db):
    db.corpora.subset("s", corpus="c", ids=["dated"])
    db.load(Document("dated", TEXT, date=datetime.date(2021, 3, 4)), corpus="c")
    assert fetch_value(db, "SELECT date_start FROM corpus_events('s') WHERE lemma = 'protest'") == TUESDAY


def test_date_corrected_during_an_update_is_not_overwritten(db, monkeypatch):
    remove_records(db)
    acquire_lock = record_updates.acquire_lock

    def load_and_acquire_lock(connection, lock):
        monkeypatch.setattr(record_updates, "acquire_lock", acquire_lock)
        db.load(Document("dated", TEXT, date=datetime.date(2021, 3, 4)), corpus="c")
        acquire_lock(connection, lock)

    monkeypatch.setattr(record_updates, "acquire_lock", load_and_acquire_lock)
    db.tag(corpus="c")
    assert db.sql(PROTEST_SQL)[0]["date_start"] == datetime.date(2021, 3, 2)
    assert fetch_value(db, "SELECT value FROM time_expressions WHERE document = 'dated'") == "2021-03-02"


@pytest.mark.parametrize("purge", [False, True])
def test_deleted_document_leaves_no_time_expression(db, purge):
    db.documents.delete(["dated", "eventless", "undated"], corpus="c", purge=purge)
    assert fetch_value(db, "SELECT count(*) FROM time_mentions") == 0


def test_explanation_has_a_reason_for_each_attribute(db):
    result = db.explain(mention=db.sql(PROTEST_SQL)[0]["mention_id"])
    value_by_attribute = {row["attribute"]: row["value"] for row in result.attributes}
    assert value_by_attribute.keys() >= {"agent", "patient", "location", "time", "tense", "aspect", "polarity"}
    assert value_by_attribute["factuality"].startswith("actual")
    assert value_by_attribute["date"] == "2020-05-05"
    assert value_by_attribute["time_expression"] == "2020-05-05"
    assert result.stage_versions == get_stage_versions()._asdict()
    assert result.notes == []


def test_explanation_in_json_names_stages_and_keeps_the_score(db, run_cli):
    mention_id = db.sql(PROTEST_SQL)[0]["mention_id"]
    rows = run_cli("explain", "--mention", mention_id, "--json").json
    assert sum(row["contribution"] for row in rows) == pytest.approx(db.explain(mention=mention_id).score)
    assert {row["stage"] for row in rows if row.get("attribute") == "date"} == {f"dates@{get_stage_versions().dates}"}


def test_explanation_notes_another_stored_stage_version(db, run_cli, monkeypatch):
    upgrade_date_stage(monkeypatch)
    result = run_cli("explain", "--mention", db.sql(PROTEST_SQL)[0]["mention_id"])
    assert f"The stored record is from dates@{get_stage_versions().dates}," in result.stderr
    assert '"Tuesday"' in result.stdout


def test_explanation_notes_a_missing_record(db):
    remove_records(db)
    [note] = db.explain(mention=db.sql(PROTEST_SQL)[0]["mention_id"]).notes
    assert "no stored record" in note
