"""Accuracy on nouns, as Creswell et al. (2006) report it. A score of exactly 0 is an abstention."""

from typing import TypedDict

import numpy as np

from eventdb.arrays import Floats, Mask
from eventdb.metrics import compute_precision_recall


class Accuracies(TypedDict):
    """Accuracy on gold events, on other nouns, on all nouns, and the mean of the first two."""

    event_accuracy: float
    nonevent_accuracy: float
    total_accuracy: float
    average_accuracy: float


class NounMetrics(Accuracies):
    """Accuracies that count abstentions as errors. `fair` excludes them, and `attempted` is the fraction scored."""

    attempted: float
    fair: Accuracies
    noun_f1: float
    nouns: int


def compute_noun_metrics(is_event: Mask, log_odds: Floats) -> NounMetrics:
    """Return the metrics of `log_odds` against the gold labels `is_event`, both of shape `(n_nouns,)`."""
    is_attempted, is_predicted = log_odds != 0, log_odds > 0
    detection = compute_precision_recall(
        int((is_event & is_predicted).sum()), int(is_predicted.sum()), int(is_event.sum())
    )
    return {
        **compute_accuracies(is_event, log_odds),
        "attempted": _compute_mean(is_attempted),
        "fair": compute_accuracies(is_event[is_attempted], log_odds[is_attempted]),
        "noun_f1": detection["f1"],
        "nouns": len(is_event),
    }


def compute_accuracies(is_event: Mask, log_odds: Floats) -> Accuracies:
    """Return the accuracies of `log_odds` against `is_event`, with abstentions counted as errors."""
    is_correct = np.where(is_event, log_odds > 0, log_odds < 0)
    event_accuracy, nonevent_accuracy = _compute_mean(is_correct[is_event]), _compute_mean(is_correct[~is_event])
    return {
        "event_accuracy": event_accuracy,
        "nonevent_accuracy": nonevent_accuracy,
        "total_accuracy": _compute_mean(is_correct),
        "average_accuracy": (event_accuracy + nonevent_accuracy) / 2,
    }


def _compute_mean(mask: Mask) -> float:
    return float(mask.mean()) if len(mask) else 0.0
