"""Gold event records and time expressions: their validation, and the repair of their offsets."""

import json

import pytest

from eventdb import Document
from eventdb.documents import TimeExpression
from eventdb.formats.attributes import INVALID_ATTRIBUTES_NOTE, UNKNOWN_ROLES_NOTE
from tests.formats.support import read_document, read_paths, read_problem

TEXT = "Nurses marched on Friday."
AGENT = {"role": "agent", "start": 0, "end": 6}
FRIDAY = {"start": 18, "end": 24, "type": "DATE", "value": "2020-05-01"}


@pytest.fixture
def write_record(write_file):
    def write_jsonl(attributes=None, **fields):
        events = None if attributes is None else [{"start": 7, "end": 14, **attributes}]
        return write_file("a.jsonl", json.dumps({"id": "a", "text": TEXT, "events": events, **fields}))

    return write_jsonl


def test_gold_record_is_kept(write_record):
    attributes = {"tense": "PAST", "aspect": "NONE", "polarity": "POS", "factuality": "actual", "factuality_score": 3}
    attributes |= {"date_start": None, "date_end": "2020-05-01", "event_time": "before2020-05-01"}
    attributes |= {"arguments": [AGENT, {"role": "time", "head_start": 18, "head_end": 24}]}
    assert read_document(write_record(attributes)).events[0].attributes == attributes


@pytest.mark.parametrize(
    "argument",
    [AGENT | {"end": 7}, AGENT | {"text": "Nurses"}, AGENT | {"end": 6.0}, {"role": "agent", "text": "Nurses"}],
)
def test_argument_is_normalized(write_record, argument):
    assert read_document(write_record({"arguments": [argument]})).events[0].attributes == {"arguments": [AGENT]}


@pytest.mark.parametrize(
    ("attributes", "expected_message"),
    [
        ({"factuality_score": 4}, "factuality_score=4 is not a number from -3 to 3"),
        ({"factuality_score": "3"}, "factuality_score='3' is not a number"),
        ({"date_start": "2020-05"}, "date_start='2020-05' is not an unambiguous day"),
        ({"date_start": "2020-05-02", "date_end": "2020-05-01"}, "date_end=2020-05-01 precedes date_start"),
        ({"event_time": 2020}, "event_time=2020 is not a string"),
        ({"arguments": "Nurses"}, "is not a list of objects"),
        ({"arguments": [AGENT | {"end": 99}]}, "the agent has start=0, end=99"),
        ({"arguments": [{"role": "agent", "head_start": 0}]}, "the agent has head_start=0, head_end=None"),
        ({"arguments": [{"role": "agent", "text": "Nurse"}]}, "the agent needs start and end"),
    ],
)
def test_invalid_value_is_refused_in_gold_and_skipped_in_predictions(write_record, attributes, expected_message):
    message = read_problem(write_record(attributes)).message
    assert message.startswith("in the event 'marched' at start=7, ")
    assert expected_message in message
    result = read_paths(write_record(attributes, model="starter@1"))
    assert len(result.documents[0].events) == 1
    assert result.notes == {INVALID_ATTRIBUTES_NOTE: 1}


def test_categories_and_dates_get_their_standard_spelling(write_record):
    [event] = read_document(write_record({"tense": "past", "factuality": " Actual", "date_end": "1 May 2020"})).events
    assert event.attributes == {"tense": "PAST", "factuality": "actual", "date_end": "2020-05-01"}


def test_values_of_other_tagsets_are_kept_and_counted(write_record):
    attributes = {"factuality": "CT+", "arguments": [{"role": "Attacker", "entity": "T4"}]}
    result = read_paths(write_record(attributes))
    assert result.documents[0].events[0].attributes == attributes
    assert result.notes == {
        UNKNOWN_ROLES_NOTE: 1,
        "events kept although their factuality is none of actual, negated, future, uncertain": 1,
    }


@pytest.mark.parametrize(("prefix", "stated_length"), [("\U0001f4e2\U0001f4e2 ", 5), ("News\r\n\r\n", 6)])
def test_all_offsets_are_converted_together(write_record, prefix, stated_length):
    def shift_offsets(span, distance):
        return {key: value + distance if isinstance(value, int) else value for key, value in span.items()}

    argument = AGENT | {"head_start": 0, "head_end": 6}
    event = shift_offsets({"start": 7, "end": 14}, stated_length)
    event["arguments"] = [shift_offsets(argument, stated_length)]
    document = read_document(
        write_record(event, text=prefix + TEXT, time_expressions=[shift_offsets(FRIDAY, stated_length)])
    )
    assert document.events[0].attributes["arguments"] == [shift_offsets(argument, len(prefix))]
    assert document.time_expressions == [TimeExpression(**shift_offsets(FRIDAY, len(prefix)))]


def test_time_expressions_alone_are_not_gold_for_events(write_record):
    result = read_paths(write_record(time_expressions=[FRIDAY | {"start": 17}]))
    [document] = result.documents
    assert document.time_expressions == [TimeExpression(**FRIDAY)]
    assert document.events is None
    assert "time_expressions" not in document.metadata
    assert not result.notes


@pytest.mark.parametrize(
    ("value", "expected_type"),
    [("P2D", "DURATION"), ("PT1H", "DURATION"), ("2020-05-01TMO", "TIME"), ("PAST_REF", "DATE"), (None, "DATE")],
)
def test_missing_type_is_inferred(write_record, value, expected_type):
    path = write_record(time_expressions=[{"start": 18, "end": 24, "value": value}])
    assert read_document(path).time_expressions[0].type == expected_type


@pytest.mark.parametrize(
    ("expression", "expected_message"),
    [
        (FRIDAY | {"type": "DAY"}, "'Friday' has type='DAY', which is none of DATE, TIME, DURATION, SET"),
        (FRIDAY | {"end": 99}, "a time expression has start=18, end=99"),
        (FRIDAY | {"text": "Monday"}, "the span 'Monday' has start=18, end=24"),
        ("Friday", "must have integers for 'start' and 'end'"),
    ],
)
def test_invalid_time_expression_is_refused(write_record, expression, expected_message):
    assert expected_message in read_problem(write_record(time_expressions=[FRIDAY, expression])).message


def test_field_without_offsets_remains_metadata(write_record):
    document = read_document(write_record(time_expressions=["Friday"]))
    assert document.time_expressions is None
    assert document.metadata["time_expressions"] == ["Friday"]


def test_predicted_time_expressions_without_events_are_read_only_as_gold(write_record):
    path = write_record(time_expressions=[FRIDAY], model="tagger")
    assert read_document(path).time_expressions is None
    assert read_document(path, as_gold=True).time_expressions == [TimeExpression(**FRIDAY)]
    document = Document("a", TEXT, model="tagger", time_expressions=[TimeExpression(**FRIDAY)])
    assert read_document(document).time_expressions is None


def test_label_field_none_skips_time_expressions(write_record):
    assert read_document(write_record(time_expressions=[FRIDAY]), label_field="none").time_expressions is None


def test_timeml_without_time_expressions_is_gold_if_its_directory_has_some(write_file):
    path = write_file("a.tml", "<TimeML><TEXT>Nurses marched.</TEXT></TimeML>")
    write_file("b.tml", '<TimeML><TEXT>On <TIMEX3 type="DATE" value="2020-05-01">Friday </TIMEX3></TEXT></TimeML>')
    documents = read_paths(path.parent).documents
    assert [document.time_expressions for document in documents] == [[], [TimeExpression(3, 9, "DATE", "2020-05-01")]]
