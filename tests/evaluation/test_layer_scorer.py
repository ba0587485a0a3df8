"""The metrics of arguments, factuality, time expressions and dates."""

import pytest

from eventdb.documents import Document, Event, TimeExpression
from eventdb.evaluation.layer_scorer import (
    get_exact_day,
    match_spans,
    score_arguments,
    score_dates,
    score_factuality,
    score_time_expressions,
)


def pair_events(gold_attributes, predicted_attributes):
    """Return one pair of documents, whose events with equal indices have equal spans."""

    def create_document(rows):
        return Document("a", "", [Event(index, index + 1, attributes=row) for index, row in enumerate(rows)])

    return [(create_document(gold_attributes), create_document(predicted_attributes))]


def create_argument(role, head_start):
    return {"role": role, "head_start": head_start, "head_end": head_start + 4}


def create_dates(start, end):
    return {"date_start": start, "date_end": end}


def test_equal_spans_are_matched_before_overlapping_ones():
    gold, predicted = [Event(0, 9), Event(5, 9)], [Event(5, 9)]
    assert match_spans(gold, predicted) == [(gold[1], predicted[0])]


def test_adjacent_spans_do_not_match():
    assert match_spans([Event(5, 9)], [Event(0, 5), Event(9, 12)]) == []


@pytest.mark.parametrize(
    ("gold_argument", "expected_f1"),
    [
        (create_argument("agent", 10), 1),
        (create_argument("patient", 10), 0),
        ({**create_argument("agent", 20), "start": 5, "end": 24}, 0),
        ({"role": "agent", "start": 5, "end": 24}, 1),
        ({"role": "agent", "start": 15, "end": 24}, 0),
    ],
)
def test_argument_matches_by_role_and_head_or_else_by_phrase(gold_argument, expected_f1):
    pairs = pair_events([{"arguments": [gold_argument]}], [{"arguments": [create_argument("agent", 10)]}])
    assert score_arguments(pairs)["f1"] == expected_f1


def test_argument_metrics_are_divided_by_role_and_part_of_speech():
    agent, location = create_argument("agent", 10), create_argument("location", 20)
    gold = [{"pos": "VERB", "arguments": [agent, location]}, {"arguments": [agent]}, {"arguments": [agent]}, {}]
    metrics = score_arguments(pair_events(gold, [{"arguments": [agent]}, {"pos": "NOUN", "arguments": []}]))
    assert metrics["recall"] == 1 / 2
    assert metrics["coverage"] == 2 / 3
    assert metrics["by_role"]["location"]["gold"] == 1
    assert {pos: row["f1"] for pos, row in metrics["by_pos"].items()} == {"NOUN": 0, "VERB": 1}


def test_factuality_scores_have_correlation_and_error():
    gold, predicted = ([{"factuality_score": score} for score in scores] for scores in ([-3, 0, 3], [0, -3, 3]))
    metrics = score_factuality(pair_events(gold, predicted))
    assert metrics["pearson_r"] == pytest.approx(0.5)
    assert metrics["mean_absolute_error"] == 2
    assert metrics["accuracy"] is None


def test_factuality_labels_have_accuracy():
    gold, predicted = [{"factuality": "actual"}, {"factuality": "future"}], [{"factuality": "actual"}] * 2
    assert score_factuality(pair_events(gold, predicted))["accuracy"] == 0.5


def test_constant_scores_have_no_correlation():
    pairs = pair_events([{"factuality_score": -3}, {"factuality_score": 3}], [{"factuality_score": 3}] * 2)
    assert score_factuality(pairs)["pearson_r"] is None


def test_time_expressions_have_tempeval_metrics():
    gold = [TimeExpression(start, start + 5, "DATE", "2020") for start in (0, 10, 20, 30)]
    predicted = [gold[0], gold[1]._replace(end=12, value="2021"), TimeExpression(22, 27, "SET", "P1D")]
    predicted.append(TimeExpression(40, 45, "DATE", "2020"))
    pairs = [
        (Document("a", "", time_expressions=gold), Document("a", "", time_expressions=predicted)),
        (Document("unlabelled", ""), Document("unlabelled", "", time_expressions=predicted)),
    ]
    f1_by_name = {name: row["f1"] for name, row in score_time_expressions(pairs).items()}
    assert f1_by_name == {"strict": 0.25, "relaxed": 0.75, "type": 0.5, "value": 0.25}


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        (create_dates("2020-05-05", "2020-05-05"), "2020-05-05"),
        (create_dates(None, "2020-05-05"), None),
        (create_dates(None, None), None),
        ({"event_time": "2020-05-05"}, "2020-05-05"),
        ({"event_time": "before2020-05-05"}, None),
        ({"event_time": "beginPoint=2020-05-05endPoint=2020-05-05"}, "2020-05-05"),
        ({"event_time": "beginPoint=2020-05-05endPoint=2020-05-06"}, None),
    ],
)
def test_exact_day_is_read_from_bounds_or_event_time(attributes, expected):
    assert get_exact_day(Event(0, 1, attributes=attributes)) == expected


def test_exact_day_is_wrong_where_gold_has_only_a_bound():
    day, bound = create_dates("2020-05-05", "2020-05-05"), create_dates(None, "2020-05-05")
    metrics = score_dates(pair_events([day, bound, day, day], [day, day, bound, bound]))
    assert metrics["precision"] == 1 / 2
    assert metrics["recall"] == 1 / 3
