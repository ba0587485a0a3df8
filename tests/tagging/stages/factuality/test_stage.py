import json

import numpy as np
import pytest

from eventdb.documents import FACTUALITIES, Document, Event
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.spans import find_head_tokens, locate_events
from eventdb.tagging.stages.factuality import stage
from eventdb.tagging.stages.factuality.stage import explain_factuality, get_stage_version, predict_factuality
from tests.parsing.support import build_parse, generate_long_text, parse_texts, use_small_chunks
from tests.tagging.stages.factuality.sentences import CASES

NO_TOKENS = np.zeros(0, np.int64)


def parse_marked_sentences(*sentences):
    """Return the parse of `sentences`, and the token of the word that each has in brackets."""
    parse = parse_texts(*(sentence.replace("[", "").replace("]", "") for sentence in sentences))
    event_starts = np.array([sentence.index("[") for sentence in sentences])
    return parse, np.flatnonzero(parse.start == event_starts[parse.document_index])


def list_reasons(sentence, attribute="factuality"):
    parse, [token] = parse_marked_sentences(sentence)
    return [evidence["reason"] for evidence in explain_factuality(parse, token) if evidence["attribute"] == attribute]


@pytest.fixture(scope="module")
def table_parse():
    return parse_marked_sentences(*(sentence for sentence, _ in CASES))[0]


@pytest.fixture(scope="module")
def table_predictions(table_parse):
    """The predictions for every token of `table_parse`."""
    return predict_factuality(table_parse, np.arange(len(table_parse)))


@pytest.mark.parametrize("convert_case", [str, str.lower], ids=["cased", "lower-cased"])
@pytest.mark.parametrize("expected_label", FACTUALITIES)
def test_labels_of_sentence_table(expected_label, convert_case):
    sentences = [convert_case(sentence) for sentence, label in CASES if label == expected_label]
    label_indices = predict_factuality(*parse_marked_sentences(*sentences)).label_index
    labels = {sentence: FACTUALITIES[index] for sentence, index in zip(sentences, label_indices, strict=True)}
    assert labels == dict.fromkeys(sentences, expected_label)


@pytest.mark.parametrize(("label", "expected_sign"), [("actual", 1), ("negated", -1), ("future", -1)])
def test_score_sign_agrees_with_label(table_predictions, label, expected_sign):
    scores = table_predictions.scores[table_predictions.label_index == FACTUALITIES.index(label)]
    assert set(np.sign(scores)) == {expected_sign}


def test_scores_are_within_scale(table_predictions):
    assert np.abs(table_predictions.scores).max() <= 3


def test_score_orders_statement_belief_and_wish():
    sentences = ["The guards [left].", "I think that the guards [left].", "I want the guards to [leave]."]
    statement, belief, wish = predict_factuality(*parse_marked_sentences(*sentences)).scores
    assert statement > belief > wish


def test_default_actual_verb_with_negative_score_is_uncertain():
    parse, tokens = parse_marked_sentences("Workers are [striking].")
    predictions = stage.reconcile_predictions(stage.derive_factuality(parse, tokens), np.array([-1.0]))
    assert FACTUALITIES[predictions.label_index[0]] == "uncertain"


def test_past_verb_with_negative_score_stays_actual():
    parse, tokens = parse_marked_sentences("Workers [marched].")
    predictions = stage.reconcile_predictions(stage.derive_factuality(parse, tokens), np.array([-1.0]))
    assert FACTUALITIES[predictions.label_index[0]] == "actual"


def test_empty_parse_has_no_predictions():
    assert len(predict_factuality(parse_texts(), NO_TOKENS).scores) == 0


def test_no_events_give_no_predictions(table_parse):
    assert len(predict_factuality(table_parse, NO_TOKENS).label_index) == 0


def test_event_tokens_may_repeat_in_any_order(table_parse, table_predictions):
    tokens = np.random.default_rng(0).integers(len(table_parse), size=500)
    assert predict_factuality(table_parse, tokens).scores.tolist() == table_predictions.scores[tokens].tolist()


def test_scores_do_not_depend_on_other_documents(table_parse, table_predictions):
    parses = [table_parse.select_documents([index]) for index in range(len(CASES))]
    scores = np.concatenate([predict_factuality(parse, np.arange(len(parse))).scores for parse in parses])
    assert scores.tolist() == table_predictions.scores.tolist()


def test_chunks_do_not_change_scores(monkeypatch):
    parse = parse_texts(generate_long_text(40))
    tokens = np.arange(len(parse))[::-1]
    expected_scores = predict_factuality(parse, tokens).scores
    use_small_chunks(monkeypatch)
    assert predict_factuality(parse, tokens).scores.tolist() == expected_scores.tolist()


def test_chunks_do_not_change_evidence(monkeypatch):
    parse = parse_texts(generate_long_text(40))
    token = np.flatnonzero(parse.match_tokens("pos", "VERB"))[-1]
    expected_evidence = explain_factuality(parse, token)
    use_small_chunks(monkeypatch)
    assert explain_factuality(parse, token) == expected_evidence


@pytest.mark.parametrize("relation", ["conj", "ccomp", "pobj"])
def test_sentence_of_depth_5000_has_finite_scores(relation):
    parse = build_parse(" ".join(["go/VERB/0/ROOT", *(f"go/VERB/{head}/{relation}" for head in range(5000))]))
    assert np.isfinite(predict_factuality(parse, np.arange(len(parse))).scores).all()


def test_explanation_lists_nested_rules():
    assert list_reasons("The bank did not fail to [pay].") == [
        "'fail' is actual: main clause",
        "'fail' is then negated: negation",
        "'pay' is actual: avoided event (under 'fail', by the link 'to')",
    ]


def test_explanation_names_phrasal_governor():
    assert "under 'call off'" in list_reasons("The union called off the [strike].")[-1]


def test_explanation_omits_rules_above_presupposition():
    assert len(list_reasons("The minister did not condemn the [attack].")) == 1


def test_explanation_of_score_names_deciding_feature():
    assert "form of the auxiliary: will" in list_reasons("Nurses will [strike].", "factuality_score")


def test_explanation_of_noun_score_lists_no_features():
    reasons = list_reasons("Shops closed after the [attack].", "factuality_score")
    assert reasons == ["the fixed score of a noun that is actual"]


@pytest.mark.parametrize("path_name", ["LEXICON_PATH", "WEIGHTS_PATH"])
def test_version_depends_on_data_file(monkeypatch, write_file, path_name):
    version = get_stage_version()
    monkeypatch.setattr(stage, path_name, write_file("data", "changed"))
    assert get_stage_version.__wrapped__() != version


@pytest.mark.slow
def test_correlation_on_development_set(data_directory):
    records = list(map(json.loads, (data_directory / "factuality" / "dev.jsonl").read_bytes().splitlines()))
    parse = parse_documents([Document(record["id"], record["text"]) for record in records])
    events = [[Event(event["start"], event["end"]) for event in record["events"]] for record in records]
    gold_scores = [event["factuality_score"] for record in records for event in record["events"]]
    scores = predict_factuality(parse, find_head_tokens(parse, *locate_events(parse, events))).scores
    assert np.corrcoef(scores, gold_scores)[0, 1] >= 0.75
