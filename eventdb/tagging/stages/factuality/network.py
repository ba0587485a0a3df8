"""The regression: a sum of feature embeddings, a layer of rectified units, and a tanh onto the range of scores."""

import numpy as np

from eventdb.arrays import Floats, Ints
from eventdb.tagging.stages.hashed_features import Embeddings

MAX_SCORE = 3.0


def get_output_weights(unit_count: int) -> Floats:
    """Return the fixed weights of the output layer. They alternate in sign, and only the embeddings are learned."""
    return np.where(np.arange(unit_count) % 2, np.float32(-1), np.float32(1)) / np.float32(unit_count**0.5)


def predict_scores(embeddings: Embeddings, buckets: Ints) -> Floats:
    """Return the score of each event, given `buckets` with shape `(n_features, n_events)`."""
    units = np.maximum(embeddings.sum_weights(buckets), 0)
    # A matrix product would round an event's score differently according to the other events of the batch.
    logits = (units * get_output_weights(units.shape[1])).sum(axis=1, dtype=np.float64)
    scores: Floats = MAX_SCORE * np.tanh(logits)
    return scores


def compute_contributions(embeddings: Embeddings, buckets: Ints) -> Floats:
    """Return the contribution of each of one event's `buckets` to its score. The contributions sum to the score."""
    logit_terms = embeddings.compute_contributions(buckets, get_output_weights(embeddings.weights.shape[1]))
    logit = float(logit_terms.sum())
    contributions: Floats = logit_terms * MAX_SCORE * (np.tanh(logit) / logit if logit else 1.0)
    return contributions
