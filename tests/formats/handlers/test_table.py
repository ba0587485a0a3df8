import csv

from eventdb import Document, Event
from eventdb.formats.handlers.table import EVENT_COLUMNS
from tests.formats.support import read_document


def test_event_table_accepts_float_offsets_and_decimal_commas(write_file):
    document = read_document(write_file("a.csv", "document;start_char;end_char;text;score\na;4.0;10.0;strike;0,75\n"))
    assert document.events == [Event(4, 10, score=0.75)]


def test_event_columns_match_the_events_view(empty_db):
    expected_columns = [name for name in EVENT_COLUMNS if name != "time"]
    assert empty_db.sql("SELECT * FROM events").columns[: len(expected_columns)] == expected_columns


def test_output_has_the_event_columns_and_escapes_formulas(db, run_cli):
    db.load([Document("=cmd", "=The riot ended.")], corpus="formulas")
    result = run_cli("tag", "--corpus", "formulas", "--model", "creswell", "--to", "csv")
    row = next(csv.DictReader(result.stdout.splitlines()))
    assert list(row) == list(EVENT_COLUMNS)
    assert row["document"] == "'=cmd"
    assert row["sentence"] == "'=The riot ended."


def test_metadata_fields_are_appended_as_columns(db, run_cli, write_file):
    path = write_file("a.csv", "Date,class,west,text\n2020-05-01,=local,-73.98,The riot ended.\n")
    column_options = ["--column", "Date", "--column", "class", "--column", "west", "--column", "dat"]
    result = run_cli("tag", path, "--model", "creswell", "--to", "csv", *column_options)
    header, row = csv.reader(result.stdout.splitlines())
    assert header == [*EVENT_COLUMNS, "Date", "metadata_class", "west", "dat"]
    assert row[-4:] == ["2020-05-01", "'=local", "-73.98", ""]
    assert "No document has the field dat." in result.stderr
