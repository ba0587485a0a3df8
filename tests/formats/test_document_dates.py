"""A document's typed date, from files and from Python."""

import json
from datetime import date, datetime

import pytest

from eventdb import Document
from eventdb.errors import UsageError
from eventdb.formats.document_dates import (
    AMBIGUOUS_DATES_NOTE,
    INVALID_DATES_NOTE,
    OVERRIDDEN_ORDER_NOTE,
    parse_document_date,
)
from eventdb.formats.row_writer import write_rows
from tests.formats.support import TEXT, get_suggested_options, read_document, read_paths

MAY_7, JULY_5 = date(2020, 5, 7), date(2020, 7, 5)


@pytest.fixture
def write_dates(write_file):
    def write_table(*dates, name="a.csv"):
        return write_file(name, "id,date,text\n" + "".join(f'{n},"{text}",{TEXT}\n' for n, text in enumerate(dates)))

    return write_table


def read_dates(*inputs, **options):
    return [document.date for document in read_paths(*inputs, **options).documents]


def test_date_is_typed_and_stays_in_the_metadata(write_dates):
    document = read_document(write_dates("May 7, 2020"))
    assert document.date == MAY_7
    assert document.metadata == {"date": "May 7, 2020"}


@pytest.mark.parametrize("value", ["", " ", None, "NaT", "N/A", float("nan"), "0001-01-01T00:00:00Z"])
def test_empty_date_is_null_without_a_note(write_file, value):
    result = read_paths(write_file("a.jsonl", json.dumps({"text": TEXT, "date": value})))
    assert result.documents[0].date is None
    assert not result.notes
    assert parse_document_date(Document("a", TEXT, date=value)) is None


def test_partial_and_unreadable_dates_are_counted(write_dates, caplog):
    result = read_paths(write_dates("May 2020", "2020", "unknown"))
    assert [document.date for document in result.documents] == [None] * 3
    assert result.notes == {INVALID_DATES_NOTE: 3}
    assert "line 2: the date 'May 2020' is not a day" in caplog.text


@pytest.mark.parametrize(("other_text", "expected"), [("13/05/2020", JULY_5), ("05/13/2020", MAY_7)])
def test_order_comes_from_earlier_or_later_dates_of_the_file(write_dates, other_text, expected):
    assert read_dates(write_dates("05/07/2020", other_text)) == [expected, date(2020, 5, 13)]
    assert read_dates(write_dates(other_text, "05/07/2020")) == [date(2020, 5, 13), expected]


def test_order_does_not_come_from_another_file(write_dates):
    assert read_dates(write_dates("13/05/2020"), write_dates("05/07/2020", name="b.csv"))[1] is None


def test_later_contradiction_leaves_the_date_ambiguous(write_dates):
    assert read_dates(write_dates("13/05/2020", "05/07/2020", "05/13/2020"))[1] is None


def test_ambiguous_date_has_a_message_whose_remedy_works(write_dates, caplog):
    path = write_dates("2020-05-07", "05/07/2020", "2020-05-07")
    result = read_paths(path)
    assert [document.id for document in result.documents] == ["0", "1", "2"]
    assert result.notes == {AMBIGUOUS_DATES_NOTE: 1}
    assert "line 3: the date '05/07/2020' is ambiguous" in caplog.text
    assert read_dates(path, **get_suggested_options(AMBIGUOUS_DATES_NOTE.parts)) == [MAY_7, JULY_5, MAY_7]


def test_dates_of_the_file_override_the_date_order(write_dates):
    result = read_paths(write_dates("05/07/2020", "05/13/2020"), date_order="dmy")
    assert result.documents[0].date == MAY_7
    assert result.notes == {OVERRIDDEN_ORDER_NOTE: 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"views,Published,text\n20200101,7 May 2020,{TEXT}\n"),
        ("a.jsonl", json.dumps({"text": TEXT, "time_zone": "UTC", "meta": {"createdAt": 1588809600}})),
    ],
)
def test_date_in_another_field_has_a_note_whose_remedy_works(write_file, name, content):
    path = write_file(name, content)
    [note] = read_paths(path).notes
    result = read_paths(path, **get_suggested_options(note.parts))
    assert result.documents[0].date == MAY_7
    assert not result.notes


def test_unknown_date_order_is_refused():
    with pytest.raises(UsageError, match="Unknown date order 'ymd'"):
        read_paths(date_order="ymd")


def test_date_field_replaces_date_even_if_empty_and_keeps_its_value(write_file):
    path = write_file("a.csv", f"date,published,text\n2021-01-01,7 May 2020,{TEXT}\n2021-01-01,,{TEXT}\n")
    documents = read_paths(path, date_field="Published").documents
    assert [document.date for document in documents] == [MAY_7, None]
    assert [document.metadata["metadata_date"] for document in documents] == ["2021-01-01"] * 2


@pytest.mark.parametrize("format_name", ["xlsx", "parquet"])
@pytest.mark.parametrize("value", [MAY_7, datetime(2020, 5, 7, 23, 10)])
def test_date_cell_is_read(tmp_path, format_name, value):
    path = tmp_path / f"a.{format_name}"
    write_rows(["date", "text"], [[value, TEXT]], format_name, path)
    assert read_dates(path) == [MAY_7]


@pytest.mark.parametrize(
    "fields",
    [
        {"date": MAY_7},
        {"date": datetime(2020, 5, 7, 23, 10)},
        {"date": MAY_7, "metadata": {"date": "2001-01-01"}},
        {"metadata": {"date": MAY_7}},
        {"metadata": {"date": 20200507}},
    ],
)
def test_date_of_a_python_document_is_typed_and_in_the_metadata(fields):
    original = Document("a", TEXT, **fields)
    document = read_document(original)
    assert document.date == MAY_7
    assert str(document.metadata["date"]).replace("-", "").startswith("20200507")
    assert original == Document("a", TEXT, **fields)


def test_python_documents_share_their_order_and_date_field():
    documents = [Document(text, TEXT, metadata={"day": text}) for text in ("05/07/2020", "13/05/2020")]
    assert read_dates(*documents, date_field="day")[0] == JULY_5


@pytest.mark.parametrize("function", ["CREATION_TIME", "PUBLICATION_TIME"])
def test_timeml_date_is_not_a_time_expression(write_file, function):
    creation_time = f'<TIMEX3 type="TIME" value="2020-05-07T23:10" functionInDocument="{function}">today</TIMEX3>'
    document = read_document(write_file("a.tml", f"<TimeML><DCT>{creation_time}</DCT><TEXT>{TEXT}</TEXT></TimeML>"))
    assert document.date == MAY_7
    assert document.time_expressions is None
