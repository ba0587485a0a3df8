"""Event records, time expressions and dates in each output format, and read back from it."""

import csv
import json
import re
from dataclasses import replace
from datetime import date

import pytest
from lxml import etree
from pyarrow import parquet

from eventdb import Document, Event
from eventdb.documents import TimeExpression, Token
from eventdb.formats.record_columns import RECORD_COLUMNS, UNREADABLE_DATES_NOTE
from eventdb.formats.writer import write_documents
from tests.formats.support import OUTPUT_NAMES_BY_FORMAT, read_document, read_paths

TEXT = "Dock workers marched in Leeds on Tuesday, in the rain, after a two-day strike."
TABLE_FORMATS = ("csv", "xlsx", "parquet")
SPAN_FORMATS = ("jsonl", "timeml", "brat", "conllu", "spacy")
RECORD = {
    "tense": "PAST",
    "aspect": "NONE",
    "polarity": "POS",
    "factuality": "actual",
    "factuality_score": -0.5,
    "arguments": [
        {"role": "agent", "start": 0, "end": 12, "head_start": 5, "head_end": 12},
        {"role": "location", "start": 21, "end": 29, "head_start": 24, "head_end": 29},
        {"role": "location", "start": 42, "end": 53, "head_start": 49, "head_end": 53},
    ],
    "date_start": "2020-05-05",
    "date_end": "2020-05-05",
    "date_source": "expression",
}
TUESDAY = TimeExpression(33, 40, "DATE", "2020-05-05")


def create_document(attributes=None, **fields):
    matches = list(re.finditer(r"[\w-]+|\S", TEXT))
    tokens = [Token(*match.span(), match[0], "X", "X", -index, "dep") for index, match in enumerate(matches)]
    attributes = RECORD | {"date_expression": TUESDAY.start, "sentence": (0, len(TEXT))} | (attributes or {})
    document = Document("a", TEXT, [Event(13, 20, "OCCURRENCE", 0.9, attributes)], {"date": "05/07/2020"}, "starter@1")
    expressions = [TUESDAY, TimeExpression(63, 66, "DURATION", "P2D")]  # The second ends inside a token.
    return replace(
        document, **{"sentences": [tokens], "date": date(2020, 5, 7), "time_expressions": expressions} | fields
    )


@pytest.fixture
def write_document(tmp_path):
    def write_output(document, format_name, **options):
        path = tmp_path / OUTPUT_NAMES_BY_FORMAT[format_name]
        write_documents([document], format_name, path, **options)
        return path

    return write_output


def read_csv_rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.mark.parametrize("format_name", OUTPUT_NAMES_BY_FORMAT)
def test_resolved_date_and_model_are_read_back(write_document, format_name):
    document = read_document(write_document(create_document(), format_name))
    assert document.date == date(2020, 5, 7)
    assert document.metadata == {"date": "05/07/2020"}
    assert document.model == "starter@1"


@pytest.mark.parametrize(
    ("format_name", "is_export"), [*((name, False) for name in SPAN_FORMATS), *((name, True) for name in TABLE_FORMATS)]
)
def test_record_and_time_expressions_are_read_back(write_document, format_name, is_export):
    document = read_document(write_document(create_document(), format_name, is_export=is_export))
    [event] = document.events
    assert {key: value for key, value in event.attributes.items() if key != "timeml"} == RECORD
    assert document.time_expressions == create_document().time_expressions


@pytest.mark.parametrize("format_name", SPAN_FORMATS)
@pytest.mark.parametrize("expressions", [None, []])
def test_unmarked_differs_from_no_time_expressions(write_document, format_name, expressions):
    path = write_document(create_document(time_expressions=expressions), format_name)
    assert read_document(path).time_expressions == expressions


@pytest.mark.parametrize("format_name", [*SPAN_FORMATS, "csv"])
def test_no_arguments_and_an_unknown_date_are_read_back(write_document, format_name):
    empty_values = {"arguments": [], "date_start": None, "date_end": None}
    [event] = read_document(write_document(create_document(empty_values), format_name)).events
    assert {key: event.attributes[key] for key in empty_values} == empty_values


def test_bio_does_not_claim_that_there_are_no_time_expressions(write_document):
    assert read_document(write_document(create_document(), "bio")).time_expressions is None


def test_jsonl_has_the_text_of_each_span_and_no_internal_attribute(write_document):
    record = json.loads(write_document(create_document(), "jsonl").read_text())
    assert list(record["events"][0]) == ["start", "end", "text", "class", "score", *RECORD]
    assert record["events"][0]["arguments"][0] == RECORD["arguments"][0] | {"text": "Dock workers"}
    assert record["time_expressions"][0] == TUESDAY._asdict() | {"text": "Tuesday"}


def test_table_has_a_column_for_each_attribute(write_document):
    [row] = read_csv_rows(write_document(create_document(), "csv"))
    assert [row[name] for name in RECORD_COLUMNS] == [
        *("2020-05-07", "PAST", "NONE", "POS", "actual", "-0.5", "Dock workers", "", "in Leeds; in the rain", ""),
        *("2020-05-05", "2020-05-05", "expression"),
    ]


@pytest.mark.parametrize("format_name", TABLE_FORMATS)
def test_event_table_is_read_back_without_heads(write_document, format_name):
    [event] = read_document(write_document(create_document(), format_name)).events
    phrases = [{key: argument[key] for key in ("role", "start", "end")} for argument in RECORD["arguments"]]
    assert event.attributes == RECORD | {"arguments": phrases}


def test_parquet_dates_are_typed_even_if_null(write_document):
    table = parquet.read_table(write_document(create_document({"date_start": None}), "parquet"))
    assert {str(table[name].type) for name in ("document_date", "date_start", "date_end")} == {"date32[day]"}


def test_metadata_column_keeps_the_name_of_a_record_column(write_document):
    path = write_document(create_document(metadata={"location": "Dock"}), "csv", columns=["location"])
    [row] = read_csv_rows(path)
    assert row["location"] == "Dock"
    assert row["event_location"] == "in Leeds; in the rain"
    assert len(read_document(path).events[0].attributes["arguments"]) == 3


def test_dates_that_a_spreadsheet_made_ambiguous_are_skipped(write_document):
    path = write_document(create_document({"date_start": "2020-05-04"}), "csv")
    path.write_text(path.read_text().replace("2020-05-04", "5/4/2020"))
    result = read_paths(path, as_gold=True)
    assert "date_start" not in result.documents[0].events[0].attributes
    assert result.notes == {UNREADABLE_DATES_NOTE: 1}


def test_brat_without_its_header_has_no_extra_events(write_document):
    path = write_document(create_document(), "brat")
    (path / "a.meta").unlink()
    assert len(read_document(path).events) == 1


def test_brat_span_that_a_user_adds_is_an_event(write_document):
    path = write_document(create_document(), "brat")
    with (path / "a.ann").open("a") as file:
        file.write("T99\tOCCURRENCE 71 77\tstrike\n")
    assert [event.start for event in read_document(path).events] == [13, 71]


@pytest.mark.parametrize(
    ("start", "end", "expression_start", "expected_link"),
    [
        ("2020-05-05", "2020-05-05", 33, ("t1", "IS_INCLUDED")),
        (None, "2020-05-05", 33, ("t1", "BEFORE")),
        ("2020-05-05", "2020-05-07", 33, ("t1", "AFTER")),
        ("2020-05-05", "2020-05-07", 63, ("t2", "DURING")),
        ("2020-05-07", "2020-05-07", None, ("t0", "IS_INCLUDED")),
        (None, "2020-05-07", None, ("t0", "BEFORE")),
        ("2020-05-07", None, None, ("t0", "AFTER")),
        ("2020-05-01", "2020-05-31", None, None),
        (None, None, None, None),
    ],
)
def test_tlink_follows_the_bounds(write_document, start, end, expression_start, expected_link):
    document = create_document({"date_start": start, "date_end": end, "date_expression": expression_start})
    links = etree.parse(write_document(document, "timeml") / "a.tml").iter("TLINK")
    assert next(((link.get("relatedToTime"), link.get("relType")) for link in links), None) == expected_link


OVERLAPPING_EXPRESSIONS = [
    TimeExpression(start, end, "DATE", "2020") for start, end in ((5, 29), (13, 17), (13, 20), (24, 40))
]


def test_timeml_restores_time_expressions_that_overlap(write_document):
    path = write_document(create_document(time_expressions=OVERLAPPING_EXPRESSIONS), "timeml")
    assert not etree.parse(path / "a.tml").xpath("//EVENT/*|//TIMEX3/*")
    document = read_document(path)
    assert document.text == TEXT
    assert document.time_expressions == OVERLAPPING_EXPRESSIONS


def test_timeml_with_overlaps_and_links_is_valid(write_document, data_directory):
    document = create_document({"date_expression": 13}, time_expressions=OVERLAPPING_EXPRESSIONS)
    schema = etree.XMLSchema(file=str(data_directory / "schemas" / "tempeval3.xsd"))
    assert schema.validate(etree.parse(write_document(document, "timeml") / "a.tml")), schema.error_log
