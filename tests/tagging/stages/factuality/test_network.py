import numpy as np
import pytest

from eventdb.tagging.stages.factuality.network import compute_contributions, predict_scores
from eventdb.tagging.stages.hashed_features import Embeddings

EMBEDDINGS = Embeddings(np.arange(20), np.random.default_rng(0).normal(0, 0.3, (20, 8)).astype(np.float32))


def test_contributions_sum_to_score():
    buckets = np.array([3, 7, 11, 19, 500])
    [score] = predict_scores(EMBEDDINGS, buckets[:, None])
    assert compute_contributions(EMBEDDINGS, buckets).sum() == pytest.approx(score, abs=1e-5)


def test_unknown_features_contribute_nothing():
    assert compute_contributions(EMBEDDINGS, np.array([500, 501])).tolist() == [0, 0]
