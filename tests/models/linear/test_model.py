"""The spans and classes that a fitted recogniser predicts."""

import numpy as np
import pytest
from scipy.special import expit

from eventdb import Document
from eventdb.models.linear.model import decode_spans
from tests import samples
from tests.models.support import RECOGNISER_NAMES, SAMPLE_SPANS, SAMPLE_TEXT
from tests.parsing.support import build_parse


@pytest.mark.parametrize("model", RECOGNISER_NAMES)
def test_recogniser_predicts_spans_and_classes(module_db, model):
    documents = module_db.tag([Document("a", SAMPLE_TEXT), Document("b", ""), Document("c", "?")], model=model)
    assert list(map(samples.get_spans, documents)) == [SAMPLE_SPANS, [], []]


@pytest.mark.parametrize("model", RECOGNISER_NAMES)
def test_recogniser_generalises_to_held_out_documents(module_db, model):
    metrics = module_db.evaluate(model, corpus="heldout")
    assert metrics["class_f1"] > 0.95
    assert metrics["training_documents"] == 0


def test_span_takes_its_score_and_class_from_its_most_probable_token():
    parse = build_parse("heart/NOUN/1/compound attack/NOUN/2/nsubj ended/VERB/2/ROOT")
    scores = np.array([[1.0, -1, 1, 0], [3, 1, 0, 1], [2, -1, 1, 0]])  # Event, inside, class A, class B.
    spans = decode_spans(parse, np.arange(3), scores, 0.5, ["A", "B"])
    assert spans.first_token.tolist() == [0, 2]
    assert spans.last_token.tolist() == [1, 2]
    assert spans.labels == ["B", "A"]
    assert spans.scores == pytest.approx(expit([3, 2]))


@pytest.mark.parametrize(
    ("sentences", "expected_last_token"),
    [
        pytest.param(["sell/NOUN/0/ROOT -/HYPH/0/punct off/NOUN/0/prt"], 2, id="inner hyphen"),
        pytest.param(["sell/NOUN/0/ROOT off/NOUN/0/prt -/HYPH/0/punct"], 1, id="trailing hyphen"),
        pytest.param(["sell/NOUN/0/ROOT", "off/NOUN/0/ROOT now/ADV/0/advmod"], 0, id="sentence boundary"),
    ],
)
def test_span_extension(sentences, expected_last_token):
    scores = np.array([[1.0, -1, 0], [-1, 1, 0], [-1, 1, 0]])
    spans = decode_spans(build_parse(*sentences), np.arange(3), scores, 0.5, ["A"])
    assert spans.last_token.tolist() == [expected_last_token]
