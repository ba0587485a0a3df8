"""Fitting a recogniser from a training specification. A new version and its reproduction use the same code."""

import logging
from typing import TypedDict

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Floats, Ints
from eventdb.models.base import Check, FitResult, TrainingSpec
from eventdb.models.linear.concepts import ConceptVocabulary
from eventdb.models.linear.dataset import Dataset, read_dataset
from eventdb.models.linear.estimator import Classifiers, Estimator
from eventdb.models.linear.examples import Labels
from eventdb.models.linear.keys import BIAS_KEY, pack_keys
from eventdb.models.linear.model import Recogniser, SelectionRecord
from eventdb.models.linear.selection import FeatureSelection
from eventdb.models.linear.storage import load_recogniser
from eventdb.models.linear.vectors import TOKEN_VECTOR_SLOT, format_noun_concept
from eventdb.models.linear.weights import CLASSIFICATION_FLAG, FIRST_CLASS_COLUMN, RECOGNITION_FLAG, WEIGHT_QUANTUM
from eventdb.models.reproduction import compare_models, read_training_spec
from eventdb.parsing.spans import DEFAULT_CLASS
from eventdb.provenance.versions import Version

logger = logging.getLogger(__name__)

_RECOMMENDED_EVENTS_PER_CLASS = 5
_RECOMMENDED_EVENT_COUNT = 50


class ClassifierSummary(TypedDict):
    """The feature count and inverse regularisation strength of each task, and the probability threshold."""

    features: int
    class_features: int
    strength: float
    class_strength: float
    threshold: float


class RecogniserSummary(ClassifierSummary):
    """The `Version.summary` of a recogniser. `candidates` is the feature count before selection."""

    events: int
    candidates: int
    classes: list[str]
    f1_by_feature_count: tuple[tuple[int, float], ...]


def fit_version(connection: Connection, spec: TrainingSpec) -> FitResult[Recogniser]:
    """Fit a recogniser to the inputs of `spec`, and log a warning if they have few events."""
    dataset = read_dataset(connection, spec)
    classifiers, recogniser = _fit_recogniser(connection, dataset)
    _warn_about_few_events(dataset.labels)
    if recogniser.selection_record:
        with progress.start_task("Building the feature tree"):
            recogniser.selection_record.selection.build_tree()  # Before `save`, which holds a lock on the model name.
    summary: RecogniserSummary = {
        **summarize_classifiers(classifiers),
        "events": int((dataset.labels.is_event & ~dataset.labels.is_inside).sum()),
        "candidates": len(dataset.examples.keys),
        "classes": recogniser.classes,
        "f1_by_feature_count": classifiers.hyperparameters.recognition.validation_curve,
    }
    parent_digests = {role: parent.fingerprint for role, parent in spec.parents.items()}
    return FitResult(recogniser, dataset.recipe.to_json(), summary, parent_digests)


def verify_version(connection: Connection, version: Version) -> list[Check]:
    """Fit `version` again and compare. An imported version has no documents, so only its digests are checked."""
    spec, stored_recogniser = read_training_spec(connection, version), load_recogniser(connection, version)
    if spec.inputs.has_imported_snapshot:
        return compare_models(version, stored_recogniser, None)
    _, rebuilt_recogniser = _fit_recogniser(connection, read_dataset(connection, spec))
    return compare_models(version, stored_recogniser, rebuilt_recogniser)


def summarize_classifiers(classifiers: Classifiers) -> ClassifierSummary:
    """Return the sizes and hyperparameters of `classifiers`."""
    hyperparameters = classifiers.hyperparameters
    return {
        "features": len(classifiers.recognition.columns),
        "class_features": len(classifiers.classification.columns),
        "strength": hyperparameters.recognition.strength,
        "class_strength": hyperparameters.classification.strength,
        "threshold": hyperparameters.threshold,
    }


def _fit_recogniser(connection: Connection, dataset: Dataset) -> tuple[Classifiers, Recogniser]:
    estimator = Estimator(connection, dataset)
    hyperparameters = estimator.tune_hyperparameters(dataset.recipe)
    with progress.start_task("Fitting"):
        classifiers = estimator.fit(dataset.recipe, hyperparameters)
    return classifiers, _assemble_recogniser(dataset, classifiers, estimator.selection)


def _assemble_recogniser(dataset: Dataset, classifiers: Classifiers, selection: FeatureSelection) -> Recogniser:
    """Merge the classifiers' weights into one quantised table, with canonical keys."""
    examples = dataset.examples
    vocabulary = ConceptVocabulary(examples.vocabulary.names)
    columns, sparse_weights, sparse_flags = _merge_sparse_weights(classifiers)
    dense_keys, dense_weights = _convert_dense_weights(dataset, classifiers, vocabulary)
    vocabulary, keys = vocabulary.canonicalize_keys(np.concatenate([examples.keys[columns], dense_keys]))
    order = np.argsort(keys)
    return Recogniser(
        recipe=dataset.recipe,
        vocabulary=ConceptVocabulary(vocabulary.names, frozen=True),
        keys=keys[order],
        weights=np.round(np.vstack([sparse_weights, dense_weights])[order] / WEIGHT_QUANTUM) * WEIGHT_QUANTUM,
        selection_flags=np.append(sparse_flags, np.zeros(len(dense_keys), int))[order],
        classes=dataset.labels.classes or [DEFAULT_CLASS],
        threshold=classifiers.hyperparameters.threshold,
        selection_record=SelectionRecord(
            selection,
            examples.vocabulary,
            examples.keys[classifiers.recognition.columns],
            examples.keys[classifiers.classification.columns],
        ),
    )


def _merge_sparse_weights(classifiers: Classifiers) -> tuple[Ints, Floats, Ints]:
    """Return the columns that either task selected, with their rows of weights and their selection flags."""
    recognition, classification = classifiers.recognition, classifiers.classification
    columns = np.union1d(recognition.columns, classification.columns)
    weights = np.zeros((len(columns), FIRST_CLASS_COLUMN + classification.weights.shape[1]))
    flags = np.zeros(len(columns), int)
    for task, flag, weight_columns in (
        (recognition, RECOGNITION_FLAG, slice(None, FIRST_CLASS_COLUMN)),
        (classification, CLASSIFICATION_FLAG, slice(FIRST_CLASS_COLUMN, None)),
    ):
        rows = np.searchsorted(columns, task.columns)
        weights[rows, weight_columns] = task.weights[: len(rows)]
        flags[rows] |= flag
    return columns, weights, flags


def _convert_dense_weights(
    dataset: Dataset, classifiers: Classifiers, vocabulary: ConceptVocabulary
) -> tuple[Ints, Floats]:
    """Return keys and weight rows for the bias, each lexicon noun, and each token vector dimension.

    A noun's row is the product of its vector and the weights, so prediction needs no lexicon. `vocabulary` is extended.
    """
    tasks = classifiers.recognition, classifiers.classification
    dense_weights = np.hstack([task.weights[len(task.columns) :] for task in tasks])
    key_blocks, weight_blocks = [np.array([BIAS_KEY])], [dense_weights[-1:]]

    def add_block(slot: str, concept_names: list[str], weights: Floats) -> None:
        [slot_id] = vocabulary.get_ids([slot])
        key_blocks.append(pack_keys(0, slot_id, np.array(vocabulary.get_ids(concept_names), int)))
        weight_blocks.append(weights)

    offset = 0
    for group in dataset.examples.term_vectors:
        dimension_count = group.vectors.shape[1]
        noun_weights = group.vectors @ dense_weights[offset : offset + dimension_count]
        add_block(group.slot, list(map(format_noun_concept, group.terms)), noun_weights)
        offset += dimension_count
    if dataset.recipe.token_vectors:
        vector_weights = dense_weights[offset:-1]
        add_block(TOKEN_VECTOR_SLOT, [f"dimension:{index:03}" for index in range(len(vector_weights))], vector_weights)
    return np.concatenate(key_blocks), np.vstack(weight_blocks)


def _warn_about_few_events(labels: Labels) -> None:
    event_classes = labels.class_index[labels.is_event & ~labels.is_inside]
    class_counts = np.bincount(event_classes[event_classes >= 0], minlength=len(labels.classes))
    rare_classes = [
        name for name, count in zip(labels.classes, class_counts, strict=True) if count < _RECOMMENDED_EVENTS_PER_CLASS
    ]
    if rare_classes:
        logger.warning(
            "These classes have under %d events, too few to learn well: %s.",
            _RECOMMENDED_EVENTS_PER_CLASS,
            ", ".join(rare_classes),
        )
    if len(event_classes) < _RECOMMENDED_EVENT_COUNT:
        logger.warning(
            "%d events are too few to learn from, and the model may find none. Label more text.", len(event_classes)
        )
