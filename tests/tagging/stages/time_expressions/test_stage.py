"""The stage's contract: offsets, batches, robustness, explanations and accuracy."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from eventdb.documents import Token
from eventdb.evaluation.layer_scorer import score_time_expressions
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.time_expressions import matcher
from eventdb.tagging.stages.time_expressions.grammar import load_grammar
from eventdb.tagging.stages.time_expressions.stage import explain_time_expression, find_time_expressions
from tests.tagging.stages.time_expressions.support import (
    THURSDAY,
    find_expressions,
    find_values,
    make_dates,
    parse_texts,
)
from tests.tagging.stages.time_expressions.test_rules import EXAMPLES, split_example

VALUE_PATTERN = re.compile(
    r"(PAST|PRESENT|FUTURE)_REF|P([\d.X]+(Y|M|W|D|Q|WE|DE|CE|ML))*(T([\d.X]+[HMS])+)?"
    r"|(BC)?[\dX]{1,4}(-(0[1-9]|1[0-2]|XX)(-([0-2]\d|3[01]|XX))?|-W[\dX]{2}(-WE|-[1-7])?|-(SP|SU|FA|WI|[QH][1-4X]))?"
    r"(T(MO|AF|EV|NI|DT|([01]\d|2[0-4])(:[0-5]\d){1,2}))?"
)


def build_flat_parse(sentences):
    """Return the parse of one document in which each token of `sentences` is a noun that depends on the previous."""
    tokens, offset = [], 0
    for words in sentences:
        tokens.append([])
        for index, word in enumerate(words):
            tokens[-1].append(Token(offset, offset + len(word), word, "NOUN", "NN", -min(index, 1), "dep"))
            offset += len(word) + 1
    return Parse.from_sentences([(" ".join(word for words in sentences for word in words), tokens)])


@pytest.mark.parametrize(
    "text",
    [
        "You may go, and they may stay.",
        "Protesters plan to march on the palace.",
        "The march ended peacefully.",
        "She came second in the second race.",
        "Prices fall when leaves fall.",
        "The fall of the regime surprised them.",
        "Smith, 45, has a 3-year-old son.",
        "They won 3-1, and then lost 21-14.",
        "He quoted John 3:16.",
        "About 2000 people paid $1999 each.",
        "Between 1500 and 2000 people came.",
        "Call 212-555-1987 or (212) 555-2010.",
        "See https://example.org/2020/05/07/story for more.",
        "A quarter of the voters sat in the sun.",
    ],
)
@pytest.mark.parametrize("convert_case", [str, str.lower])
def test_homograph_is_not_an_expression(text, convert_case):
    assert find_values(convert_case(text)) == []


def test_expressions_can_share_a_token():
    parse = build_flat_parse([["war", "of", "1939–45"]])
    expressions = find_time_expressions(parse, make_dates("NaT"))
    assert list(zip(expressions.first_token, expressions.start, expressions.end, strict=True)) == [
        (2, 7, 11),
        (2, 12, 14),
    ]


def test_date_spans_a_sentence_boundary_after_an_abbreviation():
    parse = build_flat_parse([["on", "sept", "."], ["3", ",", "2011"]])
    assert find_time_expressions(parse, make_dates("NaT")).values == ["2011-09-03"]


def test_date_does_not_span_paragraphs():
    assert find_values("It closed in June\n\n12 shops remain.") == ["2019-06"]


def test_empty_parse_has_no_expressions():
    assert find_time_expressions(Parse.from_sentences([]), make_dates()).values == []


def test_documents_of_a_batch_are_independent():
    parse = parse_texts("It began on 3 June 1941 and ended in Sept.", "", "2 days later it closed.", "It closed today.")
    expressions = find_time_expressions(parse, make_dates("NaT", "2001-01-01", "NaT", THURSDAY))
    assert expressions.values == ["1941-06-03", "1941-09", "XXXX-XX-XX", THURSDAY]


@pytest.mark.parametrize("word", ["1", "twenty", "may", "1999", "monday"])
def test_transition_count_is_linear(word, monkeypatch):
    transitions = []
    get_next_state = matcher.get_next_state
    monkeypatch.setattr(matcher, "get_next_state", lambda *key: transitions.append(key) or get_next_state(*key))
    find_time_expressions(build_flat_parse([[word] * 5000]), make_dates(THURSDAY))
    assert len(transitions) < 10 * 5000


@pytest.mark.parametrize("date", [THURSDAY, "NaT", "0001-01-01", "9999-12-31"])
def test_mutated_examples_have_valid_values(date):
    rng = random.Random(0)
    grammar = load_grammar()
    vocabulary = [
        *sorted(grammar.triggers),
        "0",
        "00",
        "31",
        "29",
        "0.5",
        "9999",
        "24:59",
        "bc",
        "ago",
        "last",
        "²",
        "٣",
    ]
    sentences = [
        [rng.choice(vocabulary) if rng.random() < 0.2 else word for word in split_example(example)[0][:-1].split()]
        for _, example, _ in EXAMPLES * 5
    ]
    values = find_time_expressions(build_flat_parse(sentences), make_dates(date)).values
    assert len(values) > len(sentences) / 2
    assert [value for value in values if not VALUE_PATTERN.fullmatch(value)] == []


def test_explanation_names_the_rule_the_anchor_and_the_tense():
    evidence = explain_time_expression(
        parse_texts("In 2011 they met. They will meet on Monday."), make_dates(THURSDAY), 1
    )
    assert [item["reason"] for item in evidence] == [
        '"Monday" matches the rule named_day, with weekday = 1',
        "it is relative to the document's date, 2020-05-07",
        '"will" indicates the future',
    ]


def test_explanation_reports_an_unknown_anchor():
    evidence = explain_time_expression(parse_texts("They met yesterday."), make_dates("NaT"), 0)
    assert evidence[-1]["reason"] == "it is relative to the document's date, which is unknown"


def test_explanation_rejects_a_missing_index():
    with pytest.raises(IndexError, match="expression_index=1"):
        explain_time_expression(parse_texts("They met yesterday."), make_dates("NaT"), 1)


@pytest.mark.slow
@pytest.mark.parametrize(("path", "min_value_f1"), [("tempeval3/timebank", 0.81), ("wikiwars.jsonl", 0.85)])
def test_value_f1_on_real_corpora(data_directory, path, min_value_f1):
    documents = read_inputs([data_directory / path], ReadOptions(), Counter())
    pairs = (
        (document, replace(document, time_expressions=find_expressions(document.text, document.date)))
        for document in documents
    )
    assert score_time_expressions(pairs)["value"]["f1"] >= min_value_f1
