"""The bootstrapping loop: adding and dropping seeds, restoring a round, and early stopping."""

import numpy as np

from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import NEGATIVE, POSITIVE, Seed
from eventdb.models.lexicon.trainer import create_initial_state
from tests.models.support import build_bootstrap_data


def create_state(**parameters):
    """Return round 0 for 10 positive terms followed by 10 negative ones, with the first 5 of each as seeds."""
    means = np.repeat([[45, 45, 5, 5], [5, 5, 45, 45]], 10, axis=0)
    data = build_bootstrap_data(np.random.default_rng(0).poisson(means) + 1)
    terms = data.counts.terms
    return create_initial_state(data, BootstrapRecipe(positive=terms[:5], negative=terms[10:15], **parameters))


def create_state_with_dropped_seed():
    """Return round 2, after the negative term `t19` became a positive seed in round 1."""
    state = create_state(method="linear", wordnet=False)
    state.seeds[19] = Seed("t19", True, 1, 1.0, "bootstrapped")
    state.restore_round(1, state.list_seeds())
    state.run_round(1, 1)
    return state


def test_seed_below_the_initial_seeds_is_dropped_permanently():
    state = create_state_with_dropped_seed()
    state.run_round(9, 9)
    assert state.seeds[19].dropped_round == 2
    assert state.seeds[19].sign == 0


def test_restoring_a_round_reverts_later_additions_and_removals():
    state = create_state_with_dropped_seed()
    state.restore_round(1, state.list_seeds())
    assert state.round == 1
    assert state.seeds[19].sign == POSITIVE
    assert sorted(state.seeds) == [*range(5), *range(10, 15), 19]


def test_rounds_end_when_no_candidate_remains():
    state = create_state(rounds=9, add_positive=2, add_negative=3)
    assert [(entry.positives, entry.negatives) for entry in state.run_rounds()] == [(5, 5), (7, 8), (9, 10), (10, 10)]
    assert sorted(row for row, seed in state.seeds.items() if seed.positive) == list(range(10))


def test_early_stopping_restores_the_first_best_round():
    state = create_state(add_positive=1, add_negative=1, patience=2)
    accuracies = iter([0.5, 0.8, 0.8, 0.7, 0.9])
    history = state.run_rounds(lambda learner: {"average_accuracy": next(accuracies)})
    assert [entry.round for entry in history] == [0, 1, 2, 3]
    assert state.round == 1
    assert state.count_seeds(NEGATIVE) == 6
