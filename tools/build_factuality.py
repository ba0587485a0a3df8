"""Rebuild eventdb/data/factuality.npz from the training part of UDS "It Happened" v2.

python tools/build_factuality.py DATA                     train, and write the weights
python tools/build_factuality.py DATA --cross-validate    print Pearson's r on held-out folds, and write nothing
python tools/build_factuality.py DATA --evaluate          print it for the installed weights on the development part
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from eventdb.arrays import Floats, Ints
from eventdb.documents import Document, Event
from eventdb.parsing.languages.english.factuality.derivation import derive_factuality
from eventdb.parsing.parse import Parse
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.spans import find_head_tokens, locate_events
from eventdb.tagging.stages.factuality.features import extract_features
from eventdb.tagging.stages.factuality.network import MAX_SCORE, get_output_weights, predict_scores
from eventdb.tagging.stages.factuality.stage import WEIGHTS_PATH, predict_factuality, reconcile_predictions
from eventdb.tagging.stages.hashed_features import Embeddings

UNIT_COUNT = 32
MIN_FEATURE_COUNT = 3
MIN_RANDOMIZED_FEATURE_COUNT = 100  # Rarer features start at zero, so that they add no noise.
INITIAL_DEVIATION = 0.03
EPOCH_COUNT = 8
BATCH_SIZE = 256
LEARNING_RATE = 0.05
DROPOUT_RATE = 0.4
FOLD_COUNT = 5
FOLD_BLOCK_SIZE = 100  # Consecutive sentences come from one source document, so they belong in one fold.


def read_examples(path: Path) -> tuple[Parse, Ints, Floats]:
    """Return the parse of the sentences at `path`, and the head token and the gold score of each event."""
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    parse = parse_documents([Document(record["id"], record["text"]) for record in records])
    events = [[Event(event["start"], event["end"]) for event in record["events"]] for record in records]
    scores = np.array([event["factuality_score"] for record in records for event in record["events"]])
    return parse, find_head_tokens(parse, *locate_events(parse, events)), scores


def fit_embeddings(buckets: Ints, scores: Floats) -> Embeddings:
    """Minimize the squared error by AdaGrad with feature dropout. `buckets` has shape `(n_features, n_events)`."""
    rng = np.random.default_rng(0)
    distinct_buckets, columns, counts = np.unique(buckets.T.ravel(), return_inverse=True, return_counts=True)
    is_frequent = counts >= MIN_FEATURE_COUNT
    row_offsets = np.arange(0, buckets.size + 1, len(buckets))
    matrix = csr_array((np.ones(buckets.size, np.float32), columns, row_offsets))[:, is_frequent]
    weights = rng.normal(0, INITIAL_DEVIATION, (matrix.shape[1], UNIT_COUNT)).astype(np.float32)
    weights[counts[is_frequent] < MIN_RANDOMIZED_FEATURE_COUNT] = 0
    squared_gradient_sums = np.ones((len(weights), 1), np.float32)
    output_weights = get_output_weights(UNIT_COUNT)
    targets = (scores / MAX_SCORE).astype(np.float32)
    for _ in range(EPOCH_COUNT):
        for rows in np.array_split(rng.permutation(len(scores)), len(scores) // BATCH_SIZE):
            batch = matrix[rows]
            batch.data *= (rng.random(batch.nnz) > DROPOUT_RATE) / (1 - DROPOUT_RATE)
            activations = np.maximum(batch @ weights, 0)
            outputs = np.tanh(activations @ output_weights)
            logit_gradients = (outputs - targets[rows]) * (1 - outputs**2)
            gradients = batch.T @ (np.outer(logit_gradients, output_weights) * (activations > 0))
            squared_gradient_sums += (gradients**2).mean(axis=1, keepdims=True)
            weights -= LEARNING_RATE * gradients / np.sqrt(squared_gradient_sums)
    return Embeddings(distinct_buckets[is_frequent], weights)


def predict_held_out_scores(buckets: Ints, scores: Floats, document_index: Ints) -> Floats:
    """Return each event's score from a network that was fitted on the other folds."""
    folds = document_index // FOLD_BLOCK_SIZE % FOLD_COUNT
    predictions = np.zeros(len(scores))
    for fold in range(FOLD_COUNT):
        embeddings = fit_embeddings(buckets[:, folds != fold], scores[folds != fold])
        predictions[folds == fold] = predict_scores(embeddings, buckets[:, folds == fold])
    return predictions


def print_metrics(name: str, predictions: Floats, scores: Floats) -> None:
    """Print Pearson's r and the mean absolute error of `predictions` against the gold `scores`."""
    print(f"{name}: r={np.corrcoef(predictions, scores)[0, 1]:.3f}, MAE={abs(predictions - scores).mean():.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_directory", type=Path)
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--cross-validate", action="store_true")
    modes.add_argument("--evaluate", action="store_true")
    arguments = parser.parse_args()
    if arguments.evaluate:
        parse, event_tokens, scores = read_examples(arguments.data_directory / "factuality" / "dev.jsonl")
        print_metrics("stage", predict_factuality(parse, event_tokens).scores, scores)
        return
    parse, event_tokens, scores = read_examples(arguments.data_directory / "factuality" / "train.jsonl")
    derivation = derive_factuality(parse, event_tokens)
    buckets = extract_features(parse, derivation).compute_buckets()
    if arguments.cross_validate:
        network_scores = predict_held_out_scores(buckets, scores, parse.document_index[event_tokens])
        print_metrics("network", network_scores, scores)
        print_metrics("stage", reconcile_predictions(derivation, network_scores).scores, scores)
    else:
        path = Path(str(WEIGHTS_PATH))
        np.savez_compressed(path, **fit_embeddings(buckets, scores).to_arrays("weights", np.float16))
        print(f"{path.name}: {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
