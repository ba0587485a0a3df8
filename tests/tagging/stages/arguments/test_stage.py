import json
import re
from dataclasses import astuple

import numpy as np
import pytest

from eventdb.documents import ROLES, Event
from eventdb.metrics import compute_precision_recall
from eventdb.parsing.spans import find_head_tokens, locate_events
from eventdb.tagging.stages.arguments.stage import explain_arguments, extract_arguments, get_stage_version
from tests.parsing.support import INFORMAL_TEXT, build_parse, generate_long_text, parse_texts, use_small_chunks
from tests.tagging.stages.arguments.support import parse_event

ARTICLE = 'LEEDS (AP) — Nurses, who met in Hull, ended a strike on Friday. "We won," the union\'s leader said.'


def list_rows(arguments):
    return list(zip(*(column.tolist() for column in astuple(arguments)), strict=True))


def extract_all_arguments(parse):
    """Treat every token as an event, so that an event's index is its token."""
    return extract_arguments(parse, np.arange(len(parse)))


@pytest.fixture(scope="module")
def long_parse():
    return parse_texts(f"{ARTICLE}\n\n{generate_long_text(35)}", INFORMAL_TEXT, ARTICLE)


@pytest.fixture(scope="module")
def arguments(long_parse):
    return extract_all_arguments(long_parse)


@pytest.mark.parametrize("texts", [(), ("",), ("Stop",), ("LEEDS —",)])
def test_parse_without_candidates_has_no_arguments(texts):
    assert list_rows(extract_all_arguments(parse_texts(*texts))) == []


def test_no_events_have_no_arguments(long_parse):
    assert list_rows(extract_arguments(long_parse, np.zeros(0, np.int64))) == []


def test_rows_are_sorted(arguments):
    keys = list(zip(arguments.event_index, arguments.first_token, strict=True))
    assert keys == sorted(keys)


def test_phrase_contains_its_head(arguments):
    assert ((arguments.first_token <= arguments.head_token) & (arguments.head_token <= arguments.last_token)).all()


def test_phrase_excludes_its_event(arguments):
    assert ((arguments.event_index < arguments.first_token) | (arguments.last_token < arguments.event_index)).all()


def test_event_has_at_most_one_agent(arguments):
    assert np.bincount(arguments.event_index[arguments.role_index == ROLES.index("agent")]).max() == 1


def test_scores_are_probabilities(arguments):
    assert ((arguments.scores > 0) & (arguments.scores <= 1)).all()


def test_duplicate_and_unsorted_events_get_their_own_arguments():
    parse = parse_texts("Police arrested two men. Nurses protested.")
    expected = [
        (index, *row[1:])
        for index, token in enumerate([6, 1, 6])
        for row in list_rows(extract_arguments(parse, np.array([token])))
    ]
    assert list_rows(extract_arguments(parse, np.array([6, 1, 6]))) == expected


def test_result_does_not_depend_on_other_documents(long_parse, arguments):
    offset = int(long_parse.document_offsets[2])
    expected = [
        (event + offset, role, first + offset, last + offset, head + offset, score)
        for event, role, first, last, head, score in list_rows(extract_all_arguments(long_parse.select_documents([2])))
    ]
    assert [row for row in list_rows(arguments) if row[0] >= offset] == expected


def test_result_does_not_depend_on_chunks(long_parse, arguments, monkeypatch):
    use_small_chunks(monkeypatch)
    assert list_rows(extract_all_arguments(long_parse)) == list_rows(arguments)


def test_sentence_of_5000_tokens():
    parse = build_parse("Nurses/NOUN/1/nsubj sang/VERB/1/ROOT " + "sang/VERB/1/conj " * 5000)
    assert extract_arguments(parse, np.arange(1, len(parse))).head_token[0] == 0


def test_explanation_names_each_argument():
    _, parse, event_tokens = parse_event("LEEDS — The union's nurses *protested on Friday.")
    values = {item["attribute"]: item["value"] for item in explain_arguments(parse, event_tokens[0])}
    assert values == {"location": "LEEDS", "agent": "The union's nurses", "time": "Friday"}


def test_dateline_is_explained_by_a_rule():
    _, parse, event_tokens = parse_event("LEEDS — Nurses *protested.")
    evidence = explain_arguments(parse, event_tokens[0])[0]
    assert "dateline" in evidence["reason"]
    assert evidence["weight"] is None


def test_shared_argument_is_explained_by_its_partner():
    _, parse, event_tokens = parse_event("Police *shot and killed a man.")
    evidence = explain_arguments(parse, event_tokens[0])[-1]
    assert evidence["reason"] == 'shared with "killed", with which it forms one event'


def test_explanation_weights_sum_to_the_log_odds():
    _, parse, event_tokens = parse_event("*Arrested on Friday.")
    probability = extract_arguments(parse, event_tokens).scores[0]
    odds = np.exp(sum(item["weight"] for item in explain_arguments(parse, event_tokens[0])))
    assert odds == pytest.approx(probability / (1 - probability), rel=0.1)  # Its other roles have small odds too.


def test_explanation_does_not_depend_on_chunks(long_parse, monkeypatch):
    event_token = int(np.flatnonzero(long_parse.match_tokens("lemma", "end"))[-1])
    expected = explain_arguments(long_parse, event_token)
    use_small_chunks(monkeypatch)
    assert explain_arguments(long_parse, event_token) == expected


def test_stage_version_has_a_revision_and_a_digest():
    assert re.fullmatch(r"\d+-[0-9a-f]{8}", get_stage_version())


@pytest.mark.slow
@pytest.mark.parametrize(("pos", "min_f1"), [("VERB", 0.82), ("NOUN", 0.6)])
def test_agent_and_patient_f1_on_propbank(data_directory, pos, min_f1):
    records = [json.loads(line) for line in (data_directory / "propbank/dev.jsonl").read_text("utf-8").splitlines()]
    parse = parse_texts(*(record["text"] for record in records))
    events_by_record = [[event for event in record["events"] if event["pos"] == pos] for record in records]
    spans = locate_events(parse, [[Event(e["start"], e["end"]) for e in events] for events in events_by_record])
    rows = list_rows(extract_arguments(parse, find_head_tokens(parse, *spans)))
    predicted = {(event, ROLES[role], parse.start[head]) for event, role, _, _, head, _ in rows if role < 2}
    gold = {
        (index, argument["role"], argument["head_start"])
        for index, event in enumerate(event for events in events_by_record for event in events)
        for argument in event["arguments"]
        if argument["role"] in ROLES[:2]
    }
    assert compute_precision_recall(len(predicted & gold), len(predicted), len(gold))["f1"] >= min_f1
