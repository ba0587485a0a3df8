"""Feature selection, hyperparameter search and fitting, on a given set of training rows."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Floats, Ints
from eventdb.errors import InputError
from eventdb.models.linear.classifier import (
    Calibration,
    compute_max_f1,
    compute_scores,
    fit_binary_classifier,
    fit_calibration,
    fit_one_vs_rest,
)
from eventdb.models.linear.dataset import Dataset
from eventdb.models.linear.examples import Examples
from eventdb.models.linear.recipe import SelectionMethod, TrainRecipe
from eventdb.models.linear.selection import FeatureSelection
from eventdb.remedies import Option, Remedy

_TUNING_FOLD_COUNT = 5


class FeatureRanking(NamedTuple):
    """The columns that a selection method retains for each task, best first."""

    recognition: Ints
    classification: Ints


@dataclass(frozen=True)
class TaskHyperparameters:
    """The tuned settings of one task.

    Attributes:
        feature_count: The number of top-ranked features to use, or `None` for all.
        strength: The inverse regularisation strength C.
        validation_curve: Each feature count that was tried, with its held-out F1 or, for classes, accuracy.
    """

    feature_count: int | None
    strength: float
    validation_curve: tuple[tuple[int, float], ...] = ()


@dataclass(frozen=True)
class Hyperparameters:
    """The tuned settings of both tasks, with the calibration and probability threshold of recognition."""

    recognition: TaskHyperparameters
    classification: TaskHyperparameters
    calibration: Calibration
    threshold: float


@dataclass(frozen=True)
class TaskWeights:
    """The classifiers of one task.

    Attributes:
        columns: The sorted columns of `Examples.sparse_features` that they use.
        weights: One column for each classifier. The rows are `columns`, the dense features, and the intercept.
        cpu_seconds: The time that fitting took.
    """

    columns: Ints
    weights: Floats
    cpu_seconds: float


@dataclass(frozen=True)
class Classifiers:
    """The fitted classifiers: for being in an event and for continuing one, and then for each class."""

    hyperparameters: Hyperparameters
    recognition: TaskWeights
    classification: TaskWeights

    def score_rows(self, examples: Examples, rows: Ints) -> Floats:
        """Return the log odds of `rows` under each classifier, with shape `(len(rows), 2 + n_classes)`."""
        tasks = self.recognition, self.classification
        return np.hstack(
            [compute_scores(examples.build_design_matrix(rows, task.columns), task.weights) for task in tasks]
        )


def assign_folds(groups: Ints, fold_count: int, seed: int) -> Ints:
    """Return a random fold for each element of `groups`. A group is never split, and folds have equally many groups."""
    unique_groups, inverse = np.unique(groups, return_inverse=True)
    return np.asarray(np.random.default_rng(seed).permutation(len(unique_groups))[inverse] % fold_count)


class Estimator:
    """Tunes and fits classifiers on some rows of a dataset. The labels of all other rows are masked, so cannot leak.

    Args:
        connection: The connection on which features are selected.
        dataset: The examples and labels.
        rows: The training rows, by default all.
        groups: A group for each row of `dataset`, by default its document. The tuning split keeps a group together.
        selection_methods: The methods that `tune_hyperparameters` and `fit` may use, by default the recipe's.

    Attributes:
        selection: The feature statistics of all training rows.
        rankings: The result of each selection method on them.

    Raises:
        InputError: The rows have no event, or a selection method retains no feature.
    """

    def __init__(
        self,
        connection: Connection,
        dataset: Dataset,
        rows: Ints | None = None,
        groups: Ints | None = None,
        selection_methods: Sequence[SelectionMethod] = (),
    ) -> None:
        recipe, labels = dataset.recipe, dataset.labels
        self._examples = dataset.examples
        self._rows = np.arange(len(labels.is_event)) if rows is None else rows
        self._is_training_row = np.zeros(len(labels.is_event), bool)
        self._is_training_row[self._rows] = True
        self._labels = replace(
            labels,
            is_event=labels.is_event & self._is_training_row,
            is_inside=labels.is_inside & self._is_training_row,
            class_index=np.where(self._is_training_row, labels.class_index, -1),
        )
        if not self._labels.is_event.any():
            raise InputError("The training documents have no events.", Remedy("Load more labelled text."))
        self._tuning_rows, self._validation_rows = self._split_rows(
            dataset.document_index if groups is None else groups, recipe.seed
        )
        methods = selection_methods or [recipe.select]
        with progress.start_task("Selecting features"):
            # The second selection replaces the temporary tables of the first.
            tuning_selection = FeatureSelection.from_examples(
                connection, self._examples, self._labels, self._tuning_rows, recipe
            )
            self._tuning_rankings = {method: self._rank_columns(tuning_selection, method) for method in methods}
            self.selection = FeatureSelection.from_examples(
                connection, self._examples, self._labels, self._rows, recipe
            )
            self.rankings = {method: self._rank_columns(self.selection, method) for method in methods}
        for method, ranking in self.rankings.items():
            if not len(ranking.recognition):
                raise InputError(
                    f"The selection {method} keeps no feature: none is frequent enough among events.",
                    Remedy("Train on more labelled text, or try ", Option("select", "none"), "."),
                )

    def tune_hyperparameters(self, recipe: TrainRecipe) -> Hyperparameters:
        """Search the grids of `recipe`, fitting on four fifths of the training rows and validating on the rest."""
        examples, labels, ranking = self._examples, self._labels, self._tuning_rankings[recipe.select]
        is_validation_event = labels.is_event[self._validation_rows]
        classified_rows = self._validation_rows[labels.class_index[self._validation_rows] >= 0]

        @cache
        def score_validation_rows(feature_count: int | None, strength: float) -> Floats:
            columns = ranking.recognition[:feature_count]
            weights = self._fit_event_classifier(self._tuning_rows, columns, recipe, strength)
            return compute_scores(examples.build_design_matrix(self._validation_rows, columns), weights)

        def measure_recognition_f1(feature_count: int | None, strength: float) -> float:
            return compute_max_f1(score_validation_rows(feature_count, strength), is_validation_event)

        def measure_class_accuracy(feature_count: int | None, strength: float) -> float:
            columns = ranking.classification[:feature_count]
            weights = self._fit_class_classifiers(self._tuning_rows, columns, recipe, strength)
            predictions = compute_scores(examples.build_design_matrix(classified_rows, columns), weights).argmax(axis=1)
            return float((predictions == labels.class_index[classified_rows]).sum() / max(len(classified_rows), 1))

        with progress.start_task("Tuning hyperparameters"):
            recognition = _search_grid(measure_recognition_f1, len(ranking.recognition), recipe)
            classification = _search_grid(measure_class_accuracy, len(ranking.classification), recipe)
        scores = score_validation_rows(recognition.feature_count, recognition.strength)
        # For calibrated scores, the optimal threshold is half the maximum F1. That has less variance than the argmax.
        threshold = recipe.threshold or round(compute_max_f1(scores, is_validation_event) / 2, 3) or 0.5
        return Hyperparameters(recognition, classification, fit_calibration(scores, is_validation_event), threshold)

    def fit(self, recipe: TrainRecipe, hyperparameters: Hyperparameters) -> Classifiers:
        """Fit the classifiers of both tasks to all training rows."""
        ranking = self.rankings[recipe.select]
        event_columns = np.sort(ranking.recognition[: hyperparameters.recognition.feature_count])
        class_columns = np.sort(ranking.classification[: hyperparameters.classification.feature_count])
        start_time = time.process_time()
        event_weights = self._fit_event_classifier(
            self._rows, event_columns, recipe, hyperparameters.recognition.strength
        )
        event_weights *= hyperparameters.calibration.slope
        event_weights[-1] += hyperparameters.calibration.intercept
        span_weights = np.column_stack([event_weights, self._fit_inside_classifier(event_columns)])
        recognition = TaskWeights(event_columns, span_weights, time.process_time() - start_time)
        start_time = time.process_time()
        class_weights = self._fit_class_classifiers(
            self._rows, class_columns, recipe, hyperparameters.classification.strength
        )
        classification = TaskWeights(class_columns, class_weights, time.process_time() - start_time)
        return Classifiers(hyperparameters, recognition, classification)

    def _split_rows(self, groups: Ints, seed: int) -> tuple[Ints, Ints]:
        """Return the tuning and validation rows. Only the corpora with the highest weight are used for validation."""
        rows, sample_weights = self._rows, self._labels.sample_weights[self._rows]
        is_eligible = sample_weights == sample_weights.max()
        eligible_groups = groups[rows[is_eligible]]
        if len(np.unique(eligible_groups)) < _TUNING_FOLD_COUNT:  # Too few documents, so split by token.
            eligible_groups = rows[is_eligible]
        is_validation = np.zeros(len(rows), bool)
        is_validation[is_eligible] = assign_folds(eligible_groups, _TUNING_FOLD_COUNT, seed) == 0
        return rows[~is_validation], rows[is_validation]

    def _rank_columns(self, selection: FeatureSelection, method: SelectionMethod) -> FeatureRanking:
        keys = self._examples.keys
        return FeatureRanking(
            np.searchsorted(keys, selection.rank_features(method, for_classes=False)),
            np.searchsorted(keys, selection.rank_features(method, for_classes=True)),
        )

    def _fit_event_classifier(self, rows: Ints, columns: Ints, recipe: TrainRecipe, strength: float) -> Floats:
        design_matrix, labels = self._examples.build_design_matrix(rows, columns), self._labels
        return fit_binary_classifier(
            design_matrix, labels.is_event[rows], labels.sample_weights[rows], recipe.classifier, strength
        )

    def _fit_inside_classifier(self, columns: Ints) -> Floats:
        """Fit the classifier of the tag I, on the tokens that directly follow a token of an event."""
        labels = self._labels
        rows = np.flatnonzero(
            self._examples.is_adjacent & np.append(False, labels.is_event[:-1]) & self._is_training_row
        )
        design_matrix = self._examples.build_design_matrix(rows, columns)
        return fit_binary_classifier(design_matrix, labels.is_inside[rows], labels.sample_weights[rows], "maxent", 1.0)

    def _fit_class_classifiers(self, rows: Ints, columns: Ints, recipe: TrainRecipe, strength: float) -> Floats:
        examples, labels = self._examples, self._labels
        rows = rows[labels.class_index[rows] >= 0]
        feature_scales = np.ones(len(columns) + examples.dense_features.shape[1] + 1)
        feature_scales[: len(columns)][examples.is_lexical_feature[columns]] = recipe.word_emphasis
        design_matrix = examples.build_design_matrix(rows, columns)
        design_matrix.data *= feature_scales[design_matrix.indices]
        class_count = max(len(labels.classes), 1)
        weights = fit_one_vs_rest(
            design_matrix,
            labels.class_index[rows],
            class_count,
            labels.sample_weights[rows],
            recipe.classifier,
            strength,
        )
        return weights * feature_scales[:, None]


def _search_grid(
    measure_score: Callable[[int | None, float], float], available_count: int, recipe: TrainRecipe
) -> TaskHyperparameters:
    """Hill-climb over the strengths at the median feature count, then try each count. Ties go to the smaller value."""
    measure_score = cache(measure_score)
    feature_counts: list[int | None] = [None]
    if recipe.select not in ("none", "tsel"):
        grid = sorted(recipe.feature_counts)
        # Every count from the first one that covers all available features gives the same model.
        feature_counts = list(grid[: sum(count < available_count for count in grid) + 1])
    strengths, median_count = sorted(recipe.strengths), feature_counts[len(feature_counts) // 2]
    index, previous_index = len(strengths) // 2, -1
    while index != previous_index:
        neighbours = range(max(index - 1, 0), min(index + 2, len(strengths)))
        previous_index, index = (
            index,
            max(neighbours, key=lambda neighbour: measure_score(median_count, strengths[neighbour])),
        )
    scores = {count: measure_score(count, strengths[index]) for count in feature_counts}
    curve = tuple((min(count or available_count, available_count), scores[count]) for count in feature_counts)
    return TaskHyperparameters(max(scores, key=scores.__getitem__), strengths[index], curve)
