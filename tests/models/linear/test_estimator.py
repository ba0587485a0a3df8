"""Fold assignment, and the isolation of an estimator from held-out labels."""

from dataclasses import replace

import numpy as np
import pytest

from eventdb.evaluation.cross_validation import FoldAssignment
from eventdb.models.linear.dataset import read_dataset
from eventdb.models.linear.estimator import assign_folds
from eventdb.models.reproduction import read_training_spec
from eventdb.provenance.repository import get_version


def test_folds_have_equal_group_counts():
    folds = assign_folds(np.repeat(np.arange(6), 4), fold_count=3, seed=0).reshape(6, 4)
    assert np.ptp(folds, axis=1).tolist() == [0] * 6
    assert np.bincount(folds[:, 0]).tolist() == [2, 2, 2]


@pytest.mark.parametrize("split", ["document", "token"])
def test_held_out_labels_do_not_affect_selection_tuning_or_weights(connection, split):
    dataset = read_dataset(connection, read_training_spec(connection, get_version(connection, "jeong")))
    assignment, rng = FoldAssignment(dataset, 3, split), np.random.default_rng(0)

    def fit_first_fold(is_shuffled):
        arrays = {name: getattr(dataset.labels, name) for name in ("is_event", "is_inside", "class_index")}
        shuffled = {name: np.where(is_shuffled, rng.permutation(array), array) for name, array in arrays.items()}
        assignment.dataset = replace(dataset, labels=replace(dataset.labels, **shuffled))
        _, estimator = next(assignment.create_estimators(connection))
        classifiers = estimator.fit(dataset.recipe, estimator.tune_hyperparameters(dataset.recipe))
        return {
            "hyperparameters": classifiers.hyperparameters,
            "columns": classifiers.recognition.columns.tolist(),
            "recognition": classifiers.recognition.weights.tolist(),
            "classification": classifiers.classification.weights.tolist(),
        }

    expected = fit_first_fold(is_shuffled=False)
    assert fit_first_fold(assignment.fold_index == 0) == expected
    assert fit_first_fold(assignment.fold_index == 1) != expected
