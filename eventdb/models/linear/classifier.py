"""Linear classifiers and their calibration, as functions of arrays."""

import warnings
from typing import NamedTuple

import numpy as np

from eventdb.arrays import Floats, Ints, Mask, Sparse
from eventdb.models.linear.recipe import ClassifierType

CONSTANT_LABEL_LOG_ODDS = 10.0
"""The log odds that are assigned to the only label of a training set."""
_SVM_STRENGTH_FACTOR = 0.1


class Calibration(NamedTuple):
    """The affine map from a classifier's scores to log odds."""

    slope: float = 1.0
    intercept: float = 0.0


def fit_binary_classifier(
    design_matrix: Sparse, is_positive: Mask, sample_weights: Floats, classifier: ClassifierType, strength: float
) -> Floats:
    """Fit a binary classifier with C equal to `strength`. Returns shape `(n_features + 1,)`, intercept last."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    feature_count = design_matrix.shape[1]
    if is_positive.all() or not is_positive.any() or not feature_count:
        is_majority_positive = len(is_positive) > 0 and is_positive.mean() > 0.5
        return np.append(np.zeros(feature_count), CONSTANT_LABEL_LOG_ODDS * (1 if is_majority_positive else -1))
    # With far more features than tokens, the dual problem is smaller. The tolerance is liblinear's default.
    solver_options = {"dual": True, "tol": 0.1, "max_iter": 60, "random_state": 0}
    if classifier == "svm":
        model = LinearSVC(C=strength * _SVM_STRENGTH_FACTOR, **solver_options)
    else:
        model = LogisticRegression(C=strength, solver="liblinear", **solver_options)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(design_matrix, is_positive, sample_weight=sample_weights)
    return np.append(model.coef_[0], model.intercept_)


def fit_one_vs_rest(
    design_matrix: Sparse,
    class_index: Ints,
    class_count: int,
    sample_weights: Floats,
    classifier: ClassifierType,
    strength: float,
) -> Floats:
    """Fit one binary classifier for each class. Returns shape `(n_features + 1, class_count)`, intercepts last."""
    return np.column_stack(
        [
            fit_binary_classifier(design_matrix, class_index == index, sample_weights, classifier, strength)
            for index in range(class_count)
        ]
    )


def compute_scores(design_matrix: Sparse, weights: Floats) -> Floats:
    """Return the decision values of `design_matrix` under `weights`, whose last row is the intercept."""
    return np.asarray(design_matrix @ weights[:-1] + weights[-1])


def fit_calibration(scores: Floats, is_positive: Mask) -> Calibration:
    """Fit Platt scaling to held-out `scores`. It is the identity if the labels are constant or anticorrelated."""
    from sklearn.linear_model import LogisticRegression

    if is_positive.all() or not is_positive.any():
        return Calibration()
    model = LogisticRegression().fit(scores[:, None], is_positive)
    calibration = Calibration(float(model.coef_[0, 0]), float(model.intercept_[0]))
    return calibration if calibration.slope > 0 else Calibration()


def compute_max_f1(scores: Floats, is_positive: Mask) -> float:
    """Return the highest F1 of any threshold on `scores`, rounded so that equal values compare equal."""
    from sklearn.metrics import precision_recall_curve

    if not is_positive.any():
        return 0.0
    precision, recall, _ = precision_recall_curve(is_positive, scores)
    return round(float(np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12))), 12)
