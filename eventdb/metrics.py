"""Precision, recall and F1 from counts."""

from typing import TypedDict


class PrecisionRecall(TypedDict):
    """Fractions from 0 to 1. A fraction with a zero denominator is 0."""

    precision: float
    recall: float
    f1: float


def compute_precision_recall(correct_count: int, predicted_count: int, gold_count: int) -> PrecisionRecall:
    """Return the metrics of `predicted_count` predictions, of which `correct_count` are among `gold_count` items."""
    return {
        "precision": correct_count / predicted_count if predicted_count else 0.0,
        "recall": correct_count / gold_count if gold_count else 0.0,
        "f1": 2 * correct_count / (predicted_count + gold_count) if predicted_count + gold_count else 0.0,
    }
