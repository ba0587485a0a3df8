"""Fitting a lexicon from counts and a recipe. A new version and its reproduction use the same code."""

import logging
from dataclasses import replace
from typing import NotRequired, TypedDict

import numpy as np
from sqlalchemy import Connection

from eventdb import progress
from eventdb.arrays import Floats
from eventdb.corpus.counts import recompute_counts
from eventdb.errors import InputError
from eventdb.models.base import Check, FitResult, TrainingSpec
from eventdb.models.lexicon.dataset import BootstrapData, TrainingData, read_dataset, read_labelled_nouns, resolve_seeds
from eventdb.models.lexicon.evidence import EvidenceBuilder
from eventdb.models.lexicon.kernel.dataset import KernelData
from eventdb.models.lexicon.kernel.trainer import build_kernel_lexicon, create_kernel_state
from eventdb.models.lexicon.logistic_learner import LogisticLearner, sample_negative_rows
from eventdb.models.lexicon.mixture_learner import MixtureLearner
from eventdb.models.lexicon.model import Lexicon
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.rounds import BootstrapState, Learner, RoundLoop, Validator
from eventdb.models.lexicon.seeds import OVERRIDE_LOG_ODDS, Round, Seed
from eventdb.models.lexicon.storage import load_lexicon
from eventdb.models.reproduction import compare_models, read_training_spec
from eventdb.provenance.inputs import TRAINING_ROLE, VALIDATION_ROLE
from eventdb.provenance.versions import Version
from eventdb.remedies import Remedy

logger = logging.getLogger(__name__)


class LexiconSummary(TypedDict):
    """The `Version.summary` of a lexicon."""

    rounds: int
    trained_rounds: NotRequired[int]
    positive_seeds: int
    negative_seeds: int
    terms: int
    positive_terms: int
    features: int
    missing_seeds: list[str]
    validation_by_round: NotRequired[list[float]]


def fit_version(connection: Connection, spec: TrainingSpec, data: TrainingData | None = None) -> FitResult[Lexicon]:
    """Fit a lexicon to the inputs of `spec`. `data` replaces the result of `read_dataset`."""
    data = data or read_dataset(connection, spec)
    recipe = resolve_seeds(data, BootstrapRecipe(**spec.parameters))
    validate = None
    if snapshot := spec.inputs.find_snapshot(VALIDATION_ROLE):
        validate = read_labelled_nouns(connection, snapshot, recipe, data).create_validator()
    return fit_lexicon(data, recipe, validate)


def verify_version(connection: Connection, version: Version) -> list[Check]:
    """Recount the pinned segments, fit `version` again, and compare. An imported version reuses its counts."""
    spec, stored_lexicon = read_training_spec(connection, version), load_lexicon(connection, version)
    if any(snapshot.imported for role, snapshot in spec.inputs if role != TRAINING_ROLE):
        return compare_models(version, stored_lexicon, None)
    snapshot = spec.inputs.training_snapshot
    counts = stored_lexicon.counts if snapshot.imported else recompute_counts(connection, snapshot)
    sampled_negatives = {seed.term for seed in stored_lexicon.seeds if seed.source == "chosen"}
    data = read_dataset(connection, spec, counts)
    if isinstance(data, BootstrapData):
        data = replace(data, preferred_negatives=sampled_negatives)
    reused_components = ["counts"] if snapshot.imported else []
    return compare_models(version, stored_lexicon, fit_version(connection, spec, data).model, reused_components)


def fit_lexicon(data: TrainingData, recipe: BootstrapRecipe, validate: Validator | None = None) -> FitResult[Lexicon]:
    """Run bootstrapping with a `recipe` from `resolve_seeds`. With `validate`, the best round is kept."""
    lexicon: Lexicon
    if isinstance(data, KernelData):
        state = create_kernel_state(data, recipe)
        history = state.run_rounds(validate) if validate else state.run_validated_rounds()
        lexicon = build_kernel_lexicon(data, recipe, state, history[: state.round + 1])
        summary = _summarize_lexicon(lexicon, data, data.corpus.feature_count)
        summary["trained_rounds"] = state.trained_round
    else:
        lexicon, history = _fit_count_lexicon(data, recipe, validate)
        summary = _summarize_lexicon(lexicon, data, len(data.counts.features))
    if validate:
        summary["validation_by_round"] = [entry.validation["average_accuracy"] for entry in history if entry.validation]
    return FitResult(lexicon, recipe.to_json(), summary)


def create_initial_state(data: TrainingData, recipe: BootstrapRecipe) -> RoundLoop:
    """Return round 0 for a `recipe` from `resolve_seeds`. Raises `InputError` if a class has no seed."""
    return create_kernel_state(data, recipe) if isinstance(data, KernelData) else create_count_state(data, recipe)


def _summarize_lexicon(lexicon: Lexicon, data: TrainingData, feature_count: int) -> LexiconSummary:
    last_round, seed_lists = lexicon.rounds[-1], lexicon.recipe.list_seed_lists()
    return LexiconSummary(
        rounds=last_round.round,
        positive_seeds=last_round.positives,
        negative_seeds=last_round.negatives,
        terms=len(lexicon.scores),
        positive_terms=int((lexicon.scores > 0).sum()),
        features=feature_count,
        missing_seeds=[term for seed_list in seed_lists for term in seed_list.terms if term not in data.row_by_term],
    )


def _fit_count_lexicon(
    data: BootstrapData, recipe: BootstrapRecipe, validate: Validator | None
) -> tuple[Lexicon, list[Round]]:
    state = create_count_state(data, recipe)
    history = state.run_rounds(validate)
    if not validate and state.round < recipe.rounds:
        logger.warning("Stopped after round %d: no remaining term reached the confidence threshold.", state.round)
    with progress.start_task("Scoring all terms"):
        scores, evidence = state.learner.explain_scores()
        _apply_user_labels(scores, evidence, data, state, recipe)
        lexicon = Lexicon(
            recipe=recipe,
            counts=data.counts,
            seeds=sorted(state.seeds.values()),
            rounds=history[: state.round + 1],
            scores=scores,
            context_weights=state.learner.compute_context_weights(),
            evidence=evidence.build_evidence(),
        )
    return lexicon, history


def create_count_state(data: BootstrapData, recipe: BootstrapRecipe) -> BootstrapState:
    """Return round 0 for the methods `mixture` and `linear`, which learn from the corpus's counts alone."""
    terms, rejected_terms = data.counts.terms, {term for term, _ in recipe.rejected}
    recipe_seeds = [
        *(Seed(term, True, 0, None, "given") for term in recipe.positive),
        *(Seed(term, False, 0, None, "given") for term in recipe.negative),
        *(Seed(term, bool(side), 0, None, "accepted") for term, side in recipe.accepted),
    ]
    seeds = {
        data.row_by_term[seed.term]: seed
        for seed in recipe_seeds
        if seed.term in data.row_by_term and seed.term not in rejected_terms
    }
    frequent_rows = np.flatnonzero(data.term_totals >= recipe.compute_min_candidate_count(data.token_count))
    population_rows = np.array([row for row in frequent_rows.tolist() if terms[row] not in rejected_terms], np.int64)
    candidate_rows = population_rows
    if data.candidate_terms is not None:
        candidate_rows = population_rows[[terms[row] in data.candidate_terms for row in population_rows]]
    positive_rows = np.array([row for row, seed in seeds.items() if seed.positive], np.int64)
    if not recipe.negative and len(positive_rows):
        vectors, pool_rows = (
            data.get_term_features(recipe).embedding.vectors,
            np.setdiff1d(population_rows, list(seeds)),
        )
        for row in sample_negative_rows(terms, vectors, positive_rows, pool_rows, data.preferred_negatives).tolist():
            seeds[row] = Seed(terms[row], False, 0, None, "chosen")
    if len(positive_rows) in (0, len(seeds)):
        raise InputError(
            f"Both classes need seeds: positive_count={len(positive_rows)}, "
            f"negative_count={len(seeds) - len(positive_rows)}.",
            Remedy("Specify seeds for both classes, or load more text."),
        )
    learner: Learner
    if recipe.method == "mixture":
        learner = MixtureLearner(data.counts, recipe)
    else:
        features = data.get_term_features(recipe)
        learner = LogisticLearner(data.counts, recipe, features, None if recipe.negative else population_rows)
    return BootstrapState(learner, terms, seeds, candidate_rows, recipe)


def _apply_user_labels(
    scores: Floats, evidence: EvidenceBuilder, data: BootstrapData, state: BootstrapState, recipe: BootstrapRecipe
) -> None:
    """Override in place the `scores` that contradict a user's seed or rejection, and record each change as evidence."""
    user_labels = {row: seed.positive for row, seed in state.seeds.items() if seed.source in ("given", "accepted")}
    user_labels |= {data.row_by_term[term]: False for term, was_positive in recipe.rejected if was_positive}
    rows, signs = np.array(list(user_labels)), np.where(list(user_labels.values()), 1.0, -1.0)
    is_misclassified = scores[rows] * signs <= 0
    corrections = (signs * OVERRIDE_LOG_ODDS - scores[rows])[is_misclassified]
    evidence.add_entries("decision", ["the side that the user gave it"], rows[is_misclassified], 0, 1.0, corrections)
    scores[rows[is_misclassified]] += corrections
