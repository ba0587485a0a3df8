"""The log odds that a mention has its term's class, before its context is known.

A term can belong to a class although many of its mentions do not. That is likelier if it has many senses.
"""

import numpy as np

from eventdb.arrays import Floats
from eventdb.models.lexicon.kernel.rounds import KernelState
from eventdb.models.lexicon.kernel.seeds import list_exclusions
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.names import VERB_PREFIX

_MAX_PRIOR = 4.0
_MIN_CEILING = 0.8
_CEILING_AMBIGUITY_WEIGHT = 3.0
"""An ambiguous term has a low ceiling, so that one context of another sense can outweigh its prior."""
_SEED_PRIOR = 5.0
_HELD_OUT_WEIGHT = 0.45
_SEED_AMBIGUITY_WEIGHT = 1.2
_MIN_GIVEN_PRIOR = 0.2
_TYPICAL_DERIVATION_SIMILARITY = 0.45
_DERIVATION_WEIGHT = 7.0
"""A derived form whose vector is far from its origin's mostly has another sense, as "apprehension" does."""
_ACTION_AMBIGUITY_WEIGHT = 1.2
_RUNNER_UP_PENALTY = 0.6
_SHARED_SEED_FACTOR = 0.25  # The user has put such a term in both classes.


def compute_priors(state: KernelState, log_odds: Floats, recipe: BootstrapRecipe) -> Floats:
    """Return a prior for each element of `log_odds`, of shape `(n_terms, n_classes)`. It is `-inf` if excluded."""
    space, regression = state.space, state.regression
    slopes, cutoffs = regression.calibration
    indices = [index for index, seed in enumerate(regression.seeds) if seed.positive and not seed.round]
    seeds = [regression.seeds[index] for index in indices]
    rows, classes = space.get_rows(seed.term for seed in seeds), np.array([seed.class_index for seed in seeds])
    # The regression fits a seed closely, even an ambiguous one, so only a held-out score says how typical it is.
    held_out = slopes[classes] * (regression.held_out_scores[indices, classes] - cutoffs[classes])
    priors = log_odds - _ACTION_AMBIGUITY_WEIGHT * np.outer(space.ambiguities, regression.is_action)
    priors[~space.is_eligible] = -np.inf
    priors[rows] = np.minimum(priors[rows], 0)
    seed_priors = _SEED_PRIOR + _HELD_OUT_WEIGHT * held_out - _SEED_AMBIGUITY_WEIGHT * space.ambiguities[rows]
    origin_rows = space.get_rows(seed.origin for seed in seeds)
    similarities = (space.meanings[rows] * space.meanings[origin_rows]).sum(axis=1)
    shortfalls = np.maximum(_TYPICAL_DERIVATION_SIMILARITY - similarities, 0) * (rows != origin_rows)
    seed_priors -= _DERIVATION_WEIGHT * shortfalls
    # A word that the user gave is tagged unless its context says otherwise, or it is an untypical light verb.
    is_given_word = [seed.term.removeprefix(VERB_PREFIX) == seed.origin.removeprefix(VERB_PREFIX) for seed in seeds]
    priors[rows, classes] = np.maximum(
        seed_priors, np.where(is_given_word & ~space.is_light_verb[rows], _MIN_GIVEN_PRIOR, -np.inf)
    )
    ceilings = np.maximum(_MAX_PRIOR - _CEILING_AMBIGUITY_WEIGHT * space.ambiguities, _MIN_CEILING)
    priors = np.minimum(priors, ceilings[:, None])
    penalties = _RUNNER_UP_PENALTY * (log_odds < log_odds.max(axis=1, keepdims=True))
    penalties[rows, classes] *= _SHARED_SEED_FACTOR
    priors -= penalties
    for term, class_indices in list_exclusions(state.seeds, recipe):
        priors[space.row_by_term[term], class_indices] = -np.inf
    return np.asarray(priors)
