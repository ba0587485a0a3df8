"""The matching of predicted events with gold events."""

import pytest

from eventdb.evaluation.scorer import Scorer
from eventdb.parsing.pipelines import parse_documents
from tests import samples


@pytest.mark.parametrize(
    ("match", "expected_accuracy", "expected_class_f1"), [("exact", 1 / 3, 0), ("head", 2 / 3, 1 / 3)]
)
def test_metrics_of_each_match_criterion(match, expected_accuracy, expected_class_f1):
    gold = samples.parse_marked_text("a", "The [heart attack|STATE] [ended|ASPECTUAL] the [party|OCCURRENCE].")
    predicted = samples.parse_marked_text("a", "The heart [attack|STATE] [ended|OCCURRENCE] the party[.|STATE]")
    scorer = Scorer(match)
    scorer.add_batch([gold], [predicted.events], parse_documents([gold]))
    metrics = scorer.compute_metrics()
    assert metrics["precision"] == expected_accuracy
    assert metrics["recall"] == expected_accuracy
    assert metrics["class_f1"] == expected_class_f1
