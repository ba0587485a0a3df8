"""Cross-validation of a linear recipe. Selection and tuning use only the training rows of each fold."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal, TypeAlias

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.documents import Event
from eventdb.errors import InputError, UsageError
from eventdb.evaluation.results import CrossValidationResult, FitCosts, FoldResult, FoldSummary
from eventdb.evaluation.scorer import Scorer
from eventdb.models.linear.dataset import Dataset
from eventdb.models.linear.estimator import Classifiers, Estimator, assign_folds
from eventdb.models.linear.model import decode_spans
from eventdb.models.linear.recipe import SelectionMethod
from eventdb.models.linear.trainer import summarize_classifiers
from eventdb.models.linear.weights import FIRST_CLASS_COLUMN
from eventdb.parsing.spans import DEFAULT_CLASS, locate_events
from eventdb.remedies import Option, Remedy
from eventdb.tagging.events import group_by_document

logger = logging.getLogger(__name__)

SplitUnit: TypeAlias = Literal["document", "token"]
"""What is assigned to folds. The tokens of one event are never separated."""

_TRAINING_ONLY = -1


class FoldAssignment:
    """A seeded partition of a dataset's rows. Rows of corpora below the highest weight are used only for training.

    Attributes:
        dataset: The examples and labels.
        fold_count: The number of folds.
        split: The unit of assignment.
        fold_index: The fold of each row, from 0, or -1 if the row is never held out.

    Raises:
        InputError: The dataset has fewer units than `fold_count`.
        UsageError: `fold_count` is below 2, or `split` is unknown.
    """

    def __init__(self, dataset: Dataset, fold_count: int, split: SplitUnit) -> None:
        if fold_count < 2 or split not in ("document", "token"):
            raise UsageError(
                f"Cannot split into {fold_count} folds by {split}.",
                Remedy("Set ", Option("folds"), " to 2 or more, and ", Option("split"), " to document or token."),
            )
        self.dataset, self.fold_count, self.split = dataset, fold_count, split
        labels = dataset.labels
        self._groups = dataset.document_index if split == "document" else np.cumsum(~labels.is_inside, dtype=np.int64)
        is_testable = labels.sample_weights == labels.sample_weights.max(initial=0)
        if (group_count := len(np.unique(self._groups[is_testable]))) < fold_count:
            raise InputError(
                f"There are {group_count} labelled {split}s, too few for {fold_count} folds.",
                Remedy("Use fewer folds, or more text."),
            )
        self.fold_index = np.full(len(is_testable), _TRAINING_ONLY)
        self.fold_index[is_testable] = assign_folds(self._groups[is_testable], fold_count, dataset.recipe.seed)
        self._warn_about_rare_classes()

    def create_estimators(
        self, connection: Connection, selection_methods: Sequence[SelectionMethod] = ()
    ) -> Iterator[tuple[int, Estimator]]:
        """Yield each fold, with an estimator on the other folds. It is valid until the next one is created."""
        for fold in progress.track_items("Folds", range(self.fold_count)):
            training_rows = np.flatnonzero(self.fold_index != fold)
            yield fold, Estimator(connection, self.dataset, training_rows, self._groups, selection_methods)

    def list_members(self, fold: int) -> tuple[list[int], list[int]]:
        """Return the held-out document ids and no offsets or, by token, each token's document id and offset."""
        parse, tokens = self.dataset.examples.parse, self.dataset.examples.tokens[self.fold_index == fold]
        document_ids = np.array(self.dataset.document_ids)
        if self.split == "document":
            return document_ids[np.unique(parse.document_index[tokens])].tolist(), []
        return document_ids[parse.document_index[tokens]].tolist(), parse.start[tokens].tolist()

    def _warn_about_rare_classes(self) -> None:
        labels = self.dataset.labels
        rare_classes = [
            name
            for index, name in enumerate(labels.classes)
            if len(np.unique(self.fold_index[labels.class_index == index])) < 2
        ]
        if rare_classes:
            logger.warning(
                "These classes are too rare for %d folds: %s. Each occurs in only one fold, so it is never both "
                "learned and tested. Add examples, or merge it with another class.",
                self.fold_count,
                ", ".join(rare_classes),
            )


class HeldOutPredictions:
    """One system's scores for every row, each from the classifiers of the fold that held the row out.

    Attributes:
        fold_summaries: The hyperparameters and costs of each fold that has been added.
    """

    def __init__(self, assignment: FoldAssignment) -> None:
        self._dataset, self._fold_index = assignment.dataset, assignment.fold_index
        self._classes = self._dataset.labels.classes or [DEFAULT_CLASS]
        self._scores = np.zeros((len(self._fold_index), FIRST_CLASS_COLUMN + len(self._classes)))
        self._thresholds = np.ones(len(self._fold_index))
        self.fold_summaries: list[FoldSummary] = []

    def add_fold(self, fold: int, classifiers: Classifiers) -> None:
        """Score the rows of `fold` with `classifiers`, which were fitted without them."""
        rows = np.flatnonzero(self._fold_index == fold)
        self._scores[rows] = classifiers.score_rows(self._dataset.examples, rows)
        self._thresholds[rows] = classifiers.hyperparameters.threshold
        self.fold_summaries.append(
            {
                **summarize_classifiers(classifiers),
                "seconds": classifiers.recognition.cpu_seconds,
                "class_seconds": classifiers.classification.cpu_seconds,
            }
        )

    def score_events(self, fold: int | None = None) -> Scorer:
        """Compare the predictions with the gold events, in `fold` or in all folds."""
        documents = self._dataset.documents
        gold_events = self._filter_events([document.events or [] for document in documents], fold)
        gold_documents = [
            replace(document, events=events) for document, events in zip(documents, gold_events, strict=True)
        ]
        scorer = Scorer()
        scorer.add_batch(gold_documents, self._filter_events(self._decode_events(), fold), self._dataset.examples.parse)
        return scorer

    def compute_mean_costs(self) -> FitCosts:
        """Return the feature counts and fitting times, averaged over the folds."""
        summaries = self.fold_summaries
        return {
            "features": round(fmean(summary["features"] for summary in summaries)),
            "class_features": round(fmean(summary["class_features"] for summary in summaries)),
            "seconds": round(fmean(summary["seconds"] for summary in summaries), 2),
            "class_seconds": round(fmean(summary["class_seconds"] for summary in summaries), 2),
        }

    def _decode_events(self) -> list[list[Event]]:
        parse, tokens = self._dataset.examples.parse, self._dataset.examples.tokens
        spans = decode_spans(parse, tokens, self._scores, self._thresholds, self._classes)
        starts, ends = parse.start[spans.first_token].tolist(), parse.end[spans.last_token].tolist()
        return group_by_document(parse, spans, map(Event, starts, ends, spans.labels, spans.scores.tolist()))

    def _filter_events(self, events_by_document: list[list[Event]], fold: int | None) -> list[list[Event]]:
        """Return the events in `fold`, or in any fold. An event is in the fold of its first token that has a row."""
        parse, tokens = self._dataset.examples.parse, self._dataset.examples.tokens
        first_tokens, _ = locate_events(parse, events_by_document)
        event_folds = self._fold_index[np.minimum(np.searchsorted(tokens, first_tokens), len(tokens) - 1)]
        is_included = iter(event_folds != _TRAINING_ONLY if fold is None else event_folds == fold)
        return [[event for event in events if next(is_included)] for events in events_by_document]


def cross_validate(connection: Connection, assignment: FoldAssignment) -> CrossValidationResult:
    """Tune, fit and score the dataset's recipe on each fold of `assignment`."""
    recipe, predictions = assignment.dataset.recipe, HeldOutPredictions(assignment)
    for fold, estimator in assignment.create_estimators(connection):
        predictions.add_fold(fold, estimator.fit(recipe, estimator.tune_hyperparameters(recipe)))
    scorer = predictions.score_events()
    scorer.warn_about_unclassified_gold()
    return {
        "split": assignment.split,
        **scorer.compute_metrics(),
        **predictions.compute_mean_costs(),
        "folds": [_summarize_fold(predictions, fold) for fold in range(assignment.fold_count)],
    }


def _summarize_fold(predictions: HeldOutPredictions, fold: int) -> FoldResult:
    metrics = predictions.score_events(fold).compute_metrics()
    return {
        "fold": fold + 1,
        "precision": metrics["precision"],
        "recall": metrics["recall"],
        "f1": metrics["f1"],
        "class_f1": metrics["class_f1"],
        **predictions.fold_summaries[fold],
    }
