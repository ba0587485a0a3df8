"""Fitting a lexicon by the kernel method."""

import numpy as np

from eventdb.arrays import Floats
from eventdb.errors import InputError
from eventdb.models.lexicon.kernel.dataset import KernelData
from eventdb.models.lexicon.kernel.evidence import explain_scores
from eventdb.models.lexicon.kernel.model import KernelLexicon, Sense
from eventdb.models.lexicon.kernel.priors import compute_priors
from eventdb.models.lexicon.kernel.rounds import KernelState
from eventdb.models.lexicon.kernel.seeds import list_exclusions, list_initial_seeds
from eventdb.models.lexicon.kernel.senses import compute_senses, compute_shared_sense
from eventdb.models.lexicon.kernel.space import TermSpace
from eventdb.models.lexicon.model import TermTable
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import OVERRIDE_LOG_ODDS, Round
from eventdb.parsing.triples import Counts
from eventdb.remedies import Remedy


def create_kernel_state(data: KernelData, recipe: BootstrapRecipe) -> KernelState:
    """Return round 0 for a resolved `recipe`. Raises `InputError` if a class has no seed."""
    seeds = list_initial_seeds(recipe, data.vocabulary)
    seeded_classes = {seed.class_index for seed in seeds if seed.positive}
    if labels := [label for index, label in enumerate(recipe.labels) if index not in seeded_classes]:
        raise InputError(f"The class {', '.join(labels)} has no seed left.", Remedy("Accept a term of that class."))
    space = TermSpace(data.corpus, data.vocabulary, recipe)
    is_candidate = space.is_eligible & (space.totals >= recipe.compute_min_candidate_count(data.token_count))
    is_candidate[space.get_rows(term for term, _ in recipe.rejected)] = False
    if data.candidate_terms is not None:
        is_candidate &= [term in data.candidate_terms for term in space.terms]
    return KernelState(space, seeds, is_candidate, recipe)


def build_kernel_lexicon(
    data: KernelData, recipe: BootstrapRecipe, state: KernelState, rounds: list[Round]
) -> KernelLexicon:
    """Return the lexicon of a finished run.

    It has the corpus's terms, the user's, and those of the vocabulary that are in a class or have a sense.
    """
    space = state.space
    log_odds = _apply_user_labels(state, recipe)
    senses = _compute_senses(recipe, state, log_odds)
    is_included = space.is_eligible & ((space.totals > 0) | (log_odds.max(axis=1) > 0))
    named_terms = {*recipe.list_given_terms(), *(seed.term for seed in state.seeds), *(sense.term for sense in senses)}
    is_included[space.get_rows(filter(None, named_terms))] = True
    rows = np.array(sorted(np.flatnonzero(is_included).tolist(), key=space.terms.__getitem__))
    class_indices = log_odds[rows].argmax(axis=1)
    scores = log_odds[rows, class_indices]
    return KernelLexicon(
        recipe=recipe,
        counts=Counts.create_empty(),
        seeds=sorted(state.seeds, key=lambda seed: (seed.term, seed.class_index)),
        rounds=rounds,
        scores=scores,
        context_weights=None,
        evidence=explain_scores(state, rows, class_indices, scores, recipe.listed_contexts),
        table=TermTable([space.terms[row] for row in rows.tolist()], space.totals[rows], class_indices),
        senses=senses,
        counts_digest=data.corpus.counts_digest,
    )


def _apply_user_labels(state: KernelState, recipe: BootstrapRecipe) -> Floats:
    """Return the log odds of each term and class, with every initial seed and every rejected term on its own side."""
    row_by_term, fitted_log_odds = state.space.row_by_term, state.regression.log_odds
    log_odds = fitted_log_odds.copy()
    positives = [seed for seed in state.seeds if seed.positive and not seed.round]
    cells = [(row_by_term[seed.term], seed.class_index) for seed in positives]
    for seed, (row, class_index) in zip(positives, cells, strict=True):
        if seed.source != "derived":  # The user's class comes before any other.
            log_odds[row] = np.minimum(log_odds[row], max(fitted_log_odds[row, class_index] - OVERRIDE_LOG_ODDS, 0))
    for cell in cells:
        log_odds[cell] = max(fitted_log_odds[cell], OVERRIDE_LOG_ODDS)
    for term, class_indices in list_exclusions(state.seeds, recipe):
        row = row_by_term[term]
        log_odds[row, class_indices] = np.minimum(log_odds[row, class_indices], -OVERRIDE_LOG_ODDS)
    return log_odds


def _compute_senses(recipe: BootstrapRecipe, state: KernelState, log_odds: Floats) -> list[Sense]:
    if recipe.is_broad:
        return [compute_shared_sense(state.space, log_odds[:, 0], recipe)]
    return compute_senses(state.space, log_odds, compute_priors(state, log_odds, recipe))
