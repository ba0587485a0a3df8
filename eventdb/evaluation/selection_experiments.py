"""The tables and curves of Jeong and Myaeng (2013), from one pass over the folds."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias, cast

import numpy as np
from sqlalchemy import Connection

from eventdb.evaluation.cross_validation import FoldAssignment, HeldOutPredictions
from eventdb.evaluation.results import ClassRow, CurveRow, ExperimentTables, PartOfSpeechRow, SelectionRow
from eventdb.evaluation.scorer import EventMetrics, Scorer
from eventdb.evaluation.significance import compute_paired_p_value
from eventdb.models.linear.estimator import Classifiers, Estimator, FeatureRanking, Hyperparameters
from eventdb.models.linear.examples import Examples
from eventdb.models.linear.recipe import ClassifierType, SelectionMethod, TrainRecipe

_METHODS: tuple[SelectionMethod, ...] = ("ig", "chi2", "tsel", "tsel+chi2")
_RANKING_METHODS: tuple[SelectionMethod, ...] = ("ig", "chi2", "tsel+chi2")
_BASELINE_METHOD: SelectionMethod = "chi2"
_CLASSIFIER_TYPES: tuple[ClassifierType, ...] = ("maxent", "svm")
_PARTS_OF_SPEECH = ("NOUN", "VERB")

_CurveAxis: TypeAlias = Literal["share", "count"]
_TunedSystems: TypeAlias = Mapping[tuple[SelectionMethod, ClassifierType], HeldOutPredictions]


class _CurvePoint(NamedTuple):
    """A selection, truncated to the fraction or the number `value` of its features."""

    method: SelectionMethod
    axis: _CurveAxis
    value: float


def compare_selections(connection: Connection, assignment: FoldAssignment, *, with_curves: bool) -> ExperimentTables:
    """Cross-validate each selection method with each classifier type, for recognition and for classification.

    The curves are F1 against the feature count. They use the recipe's classifier type, with the regularisation
    strength and the threshold that each fold tuned for the method.
    """
    base_recipe, examples = assignment.dataset.recipe, assignment.dataset.examples
    systems = {key: HeldOutPredictions(assignment) for key in product(_METHODS, _CLASSIFIER_TYPES)}
    curves: dict[_CurvePoint, HeldOutPredictions] = defaultdict(lambda: HeldOutPredictions(assignment))
    active_feature_counts: dict[tuple[SelectionMethod, str], list[int]] = defaultdict(list)
    for fold, estimator in assignment.create_estimators(connection, _METHODS):
        for (method, classifier_type), predictions in systems.items():
            recipe = base_recipe.override_parameters(select=method, classifier=classifier_type)
            classifiers = estimator.fit(recipe, estimator.tune_hyperparameters(recipe))
            predictions.add_fold(fold, classifiers)
            if classifier_type != base_recipe.classifier:
                continue
            for pos in _PARTS_OF_SPEECH:
                active_feature_counts[method, pos].append(_count_active_features(examples, classifiers, pos))
            if with_curves and method in _RANKING_METHODS:
                for point, hyperparameters in _list_curve_points(estimator, classifiers, recipe):
                    curves[point].add_fold(fold, estimator.fit(recipe, hyperparameters))

    scorers = {key: predictions.score_events() for key, predictions in systems.items()}
    metrics_by_method = {method: scorers[method, base_recipe.classifier].compute_metrics() for method in _METHODS}
    tables: ExperimentTables = {
        "selections": list(_tabulate_selections(systems, scorers)),
        "nouns_and_verbs": list(_tabulate_parts_of_speech(metrics_by_method, active_feature_counts)),
        "classes": list(_tabulate_classes(metrics_by_method)),
    }
    if with_curves:
        tables["cuts"] = list(_tabulate_curves(curves, "share"))
        tables["equal_counts"] = list(_tabulate_curves(curves, "count"))
    return tables


def _list_curve_points(
    estimator: Estimator, classifiers: Classifiers, recipe: TrainRecipe
) -> Iterator[tuple[_CurvePoint, Hyperparameters]]:
    """Yield each point of the curves of `recipe.select`, with the tuned hyperparameters set to its feature counts."""
    tuned = classifiers.hyperparameters

    def set_feature_counts(recognition_count: int, classification_count: int) -> Hyperparameters:
        return replace(
            tuned,
            recognition=replace(tuned.recognition, feature_count=recognition_count),
            classification=replace(tuned.classification, feature_count=classification_count),
        )

    # The paper truncates all features that TSEL retains, and the tuned selection of each baseline.
    ranking = FeatureRanking(classifiers.recognition.columns, classifiers.classification.columns)
    if "tsel" in recipe.select:
        ranking = estimator.rankings[recipe.select]
    for tenths in range(10, 0, -1):
        feature_counts = (math.ceil(len(columns) * tenths / 10) for columns in ranking)
        yield _CurvePoint(recipe.select, "share", tenths / 10), set_feature_counts(*feature_counts)
    for feature_count in dict.fromkeys(recipe.feature_counts):
        yield _CurvePoint(recipe.select, "count", feature_count), set_feature_counts(feature_count, feature_count)


def _count_active_features(examples: Examples, classifiers: Classifiers, pos: str) -> int:
    """Return how many of the features selected for recognition occur on a token whose part of speech is `pos`."""
    rows = np.flatnonzero(examples.parse.match_tokens("pos", pos)[examples.tokens])
    occurrence_counts = examples.sparse_features[rows].sum(axis=0, dtype=np.int64)
    return int(np.count_nonzero(occurrence_counts[classifiers.recognition.columns]))


def _tabulate_selections(
    systems: _TunedSystems, scorers: Mapping[tuple[SelectionMethod, ClassifierType], Scorer]
) -> Iterator[SelectionRow]:
    for is_class_task, classifier_type, method in product((False, True), _CLASSIFIER_TYPES, _METHODS):
        scorer, baseline_scorer = scorers[method, classifier_type], scorers[_BASELINE_METHOD, classifier_type]
        metrics, costs = scorer.compute_metrics(), systems[method, classifier_type].compute_mean_costs()
        yield {
            "task": "class" if is_class_task else "recognition",
            "classifier": classifier_type,
            "selection": method,
            "features": costs["class_features"] if is_class_task else costs["features"],
            "f1": metrics["class_f1"] if is_class_task else metrics["f1"],
            "fit_seconds": costs["class_seconds"] if is_class_task else costs["seconds"],
            "p_against_chi2": None
            if scorer is baseline_scorer
            else _test_difference(scorer, baseline_scorer, is_class_task),
        }


def _test_difference(scorer: Scorer, baseline_scorer: Scorer, is_class_task: bool) -> float:
    first_counts, second_counts = (
        np.array(
            [
                (counts.correct_classes if is_class_task else counts.correct_spans, counts.predicted, counts.gold)
                for counts in system.counts_by_document
            ]
        )
        for system in (scorer, baseline_scorer)
    )
    return compute_paired_p_value(first_counts, second_counts)


def _tabulate_parts_of_speech(
    metrics_by_method: Mapping[SelectionMethod, EventMetrics],
    active_feature_counts: Mapping[tuple[SelectionMethod, str], list[int]],
) -> Iterator[PartOfSpeechRow]:
    for pos, method in product(_PARTS_OF_SPEECH, _METHODS):
        metrics = metrics_by_method[method]["by_pos"].get(pos)
        yield {
            "pos": pos,
            "selection": method,
            "features": round(fmean(active_feature_counts[method, pos])),
            "f1": metrics["f1"] if metrics else None,
            "class_f1": metrics["class_f1"] if metrics else None,
        }


def _tabulate_classes(metrics_by_method: Mapping[SelectionMethod, EventMetrics]) -> Iterator[ClassRow]:
    def get_f1(method: SelectionMethod, label: str) -> float | None:
        class_metrics = metrics_by_method[method]["by_class"].get(label)
        return class_metrics["f1"] if class_metrics else None

    for label, baseline_metrics in metrics_by_method[_BASELINE_METHOD]["by_class"].items():
        yield {
            "class": label,
            "events": baseline_metrics["gold"],
            "ig": get_f1("ig", label),
            "chi2": get_f1("chi2", label),
            "tsel": get_f1("tsel", label),
            "tsel+chi2": get_f1("tsel+chi2", label),
        }


def _tabulate_curves(curves: Mapping[_CurvePoint, HeldOutPredictions], axis: _CurveAxis) -> Iterator[CurveRow]:
    for point, predictions in curves.items():
        if point.axis == axis:
            metrics, costs = predictions.score_events().compute_metrics(), predictions.compute_mean_costs()
            row = {
                "selection": point.method,
                axis: point.value,
                "features": costs["features"],
                "f1": metrics["f1"],
                "class_features": costs["class_features"],
                "class_f1": metrics["class_f1"],
            }
            yield cast(CurveRow, row)
