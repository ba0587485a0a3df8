import numpy as np
import pytest

from eventdb.tagging.stages.arguments.model import ArgumentModel, compute_probabilities
from eventdb.tagging.stages.arguments.stage import MODEL_PATH

LOW = -20.0


def test_candidates_compete_for_a_core_role():
    probabilities = compute_probabilities(np.array([[0, LOW, LOW, LOW]] * 2), np.array([0, 0]))
    assert probabilities[:, 0] == pytest.approx([1 / 3, 1 / 3])


def test_candidates_of_different_events_do_not_compete():
    probabilities = compute_probabilities(np.array([[0, LOW, LOW, LOW]] * 2), np.array([0, 1]))
    assert probabilities[:, 0] == pytest.approx([0.5, 0.5])


def test_candidates_do_not_compete_for_the_time():
    probabilities = compute_probabilities(np.array([[LOW, LOW, LOW, 0]] * 2), np.array([0, 0]))
    assert probabilities[:, 3] == pytest.approx([0.5, 0.5])


def test_candidate_that_loses_one_role_takes_its_second():
    probabilities = compute_probabilities(np.array([[3, 4, LOW, LOW], [LOW, 9, LOW, LOW]]), np.array([0, 0]))
    assert probabilities.argmax(axis=1).tolist() == [0, 1]


def test_saved_model_has_the_same_embeddings(tmp_path):
    model = ArgumentModel.load(MODEL_PATH)
    model.save(tmp_path / "model.npz")
    embeddings = ArgumentModel.load(tmp_path / "model.npz").embeddings
    assert np.array_equal(embeddings.buckets, model.embeddings.buckets)
    assert np.array_equal(embeddings.weights, model.embeddings.weights)
