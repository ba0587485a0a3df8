"""The training of the network of `ArgumentModel`, by AdaGrad with dropout of features."""

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints, concatenate_ranges, find_run_offsets
from eventdb.tagging.stages.arguments.candidates import PathTrie
from eventdb.tagging.stages.arguments.model import QUANTIZATION_SCALE, ArgumentModel, compute_probabilities
from eventdb.tagging.stages.hashed_features import Embeddings

HIDDEN_UNIT_COUNT = 32
EPOCH_COUNT = 14
BATCH_EVENT_COUNT = 128
LEARNING_RATE = 0.1
DROPOUT_RATE = 0.35
INITIAL_SQUARED_GRADIENT = 3.0  # A high value shrinks the steps, and so the weights, of rare features.
MIN_FEATURE_EVENT_COUNT = 4


class Parameter:
    """A matrix of `values`, with AdaGrad's sum of squared gradients for each row."""

    def __init__(self, values: Floats) -> None:
        self.values = values.astype(np.float32)
        self._squared_gradients = np.full((len(values), 1), INITIAL_SQUARED_GRADIENT, np.float32)

    def update(self, gradient: Floats, learning_rate: float, rows: Ints | slice = slice(None)) -> None:
        """Take one step against the `gradient` of `rows`."""
        self._squared_gradients[rows] += np.square(gradient).mean(axis=1, keepdims=True)
        self.values[rows] -= gradient * (learning_rate / np.sqrt(self._squared_gradients[rows]))


def fit_model(trie: PathTrie, buckets: Ints, event_index: Ints, targets: Floats) -> ArgumentModel:
    """Fit the network to the candidates that `trie` found.

    Args:
        trie: The paths.
        buckets: The candidates' features, with shape `(n_templates, n_candidates)`.
        event_index: The event of each candidate, in ascending order.
        targets: 1 for the gold role of each candidate and otherwise 0, with shape `(n_candidates, n_roles)`.
    """
    feature_buckets, features = create_feature_matrix(buckets, event_index)
    rng = np.random.default_rng(0)
    embeddings = Parameter(rng.normal(0, 0.02, (len(feature_buckets), HIDDEN_UNIT_COUNT)))
    output_weights = Parameter(rng.normal(0, 0.3, (HIDDEN_UNIT_COUNT, targets.shape[1])))
    intercepts = Parameter(np.full((1, targets.shape[1]), -2.0))
    offsets = find_run_offsets(event_index)
    event_count = len(offsets) - 1
    schedule = np.concatenate([rng.permutation(event_count) for _ in range(EPOCH_COUNT)])
    for start in range(0, len(schedule), BATCH_EVENT_COUNT):
        events = schedule[start : start + BATCH_EVENT_COUNT]
        rows = concatenate_ranges(offsets[events], offsets[events + 1] - offsets[events])
        batch = features[rows]
        batch.data *= (rng.random(batch.nnz) > DROPOUT_RATE) / (1 - DROPOUT_RATE)
        used_features = np.flatnonzero(np.bincount(batch.indices))
        batch = batch[:, used_features]
        hidden = np.maximum(batch @ embeddings.values[used_features], 0)
        scores = hidden @ output_weights.values + intercepts.values
        gradient = (
            compute_probabilities(scores.astype(np.float64), event_index[rows]).astype(np.float32) - targets[rows]
        )
        hidden_gradient = (gradient @ output_weights.values.T) * (hidden > 0)
        learning_rate = LEARNING_RATE * min(1, 2 * (1 - start / len(schedule)))
        embeddings.update(batch.T @ hidden_gradient, learning_rate, used_features)
        output_weights.update(hidden.T @ gradient, learning_rate)
        intercepts.update(gradient.sum(axis=0, keepdims=True), learning_rate)
    hashed_embeddings = Embeddings(feature_buckets, quantize_weights(embeddings.values))
    return ArgumentModel(trie, hashed_embeddings, quantize_weights(output_weights.values), intercepts.values[0])


def create_feature_matrix(buckets: Ints, event_index: Ints) -> tuple[Ints, scipy.sparse.csr_array]:
    """Return the sorted `buckets` that enough events have, and a matrix of candidates by those buckets."""
    event_count = int(event_index[-1]) + 1
    bucket_event_pairs = np.unique(buckets.astype(np.int64) * event_count + event_index)
    frequent_buckets = np.flatnonzero(np.bincount(bucket_event_pairs // event_count) >= MIN_FEATURE_EVENT_COUNT)
    templates, rows = np.nonzero(np.isin(buckets, frequent_buckets))
    columns = frequent_buckets.searchsorted(buckets[templates, rows])
    shape = len(event_index), len(frequent_buckets)
    return frequent_buckets, scipy.sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def quantize_weights(weights: Floats) -> Floats:
    """Return `weights` as the integers that `ArgumentModel` expects."""
    return np.rint(weights * QUANTIZATION_SCALE).clip(-127, 127)
