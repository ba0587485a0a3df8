"""Bootstrapping rounds of the kernel method, and their validation on held-out seeds."""

from collections.abc import Sequence

import numpy as np

from eventdb.arrays import Floats, Ints, Mask
from eventdb.models.lexicon.kernel.regression import Regression, find_nearest_rows
from eventdb.models.lexicon.kernel.space import TermSpace
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.rounds import SCORE_DECIMALS, RoundLoop
from eventdb.models.lexicon.seeds import Round, Seed

_MIN_ENTRY_LOG_ODDS = 0.5
_FOLD_COUNT = 5
_SUFFICIENT_HELD_OUT_COUNT = 30
_MAX_UNPRODUCTIVE_ROUND_COUNT = 2
_MIN_STANDARD_ERROR_COUNT = 2.5
_MIN_LOG_RANK_GAIN = 0.1


class KernelState(RoundLoop):
    """The seeds of a run of the kernel method.

    Args:
        space: The features.
        seeds: The seeds of round 0.
        is_candidate: Whether each term of `space` may become a seed.
        recipe: The parameters.

    Attributes:
        seeds: Every seed so far.
        regression: The regression on the seeds of the rounds up to `trained_round`.
        trained_round: The last round whose seeds are examples.
    """

    def __init__(self, space: TermSpace, seeds: Sequence[Seed], is_candidate: Mask, recipe: BootstrapRecipe) -> None:
        super().__init__(recipe)
        self.space, self.seeds, self._is_candidate = space, list(seeds), is_candidate
        self._fit_regression(0)
        self._initial_log_odds = self.regression.log_odds

    def list_seeds(self) -> list[Seed]:
        return self.seeds

    def score_terms(self, terms: Sequence[str]) -> Floats:
        rows = self.space.get_rows(terms)
        return np.asarray(self.regression.log_odds[rows].max(axis=1) * (rows >= 0))

    def run_round(self, max_new_positives: int, max_new_negatives: int) -> bool:
        # The given seeds alone must agree, so that the class cannot move away from them.
        log_odds = np.round(self.regression.log_odds, SCORE_DECIMALS)
        initial_log_odds = np.round(self._initial_log_odds, SCORE_DECIMALS)
        is_available = self._is_candidate.copy()
        is_available[self.space.get_rows(seed.term for seed in self.seeds)] = False
        confidence, class_indices = np.minimum(log_odds, initial_log_odds), log_odds.argmax(axis=1)
        new_seeds = []
        for class_index in range(log_odds.shape[1]):
            rows = _select_rows(confidence[:, class_index], is_available & (class_indices == class_index))
            new_seeds += self._create_seeds(rows[:max_new_positives], log_odds, True, class_index)
        if self._recipe.is_broad:
            rows = _select_rows(-np.maximum(log_odds, initial_log_odds)[:, 0], is_available)
            new_seeds += self._create_seeds(rows[:max_new_negatives], log_odds, False, 0)
        if new_seeds:
            self.round += 1
            self.seeds += new_seeds
            self._fit_regression(self.round)
        return bool(new_seeds)

    def restore_round(self, round_number: int, seeds: Sequence[Seed]) -> None:
        self.seeds, self.round = [seed for seed in seeds if seed.round <= round_number], round_number
        self._fit_regression(round_number)

    def run_validated_rounds(self) -> list[Round]:
        """Run rounds while they improve the ranks of held-out seeds, and return the record of each.

        The seeds of later rounds remain, for the user to review, but the regression is rolled back to the best round.
        """
        recipe, history = self._recipe, [self.record_round()]
        folds = self._create_folds() if recipe.rounds else []
        best_round, best_ranks = 0, _rank_held_out_seeds(folds)
        while self.round < min(recipe.rounds, best_round + _MAX_UNPRODUCTIVE_ROUND_COUNT):
            if not self.run_round(recipe.add_positive, recipe.add_negative):
                break
            history.append(self.record_round())
            for state, _ in folds:
                state.run_round(recipe.add_positive, recipe.add_negative)
            ranks = _rank_held_out_seeds(folds)
            if _is_significant_gain(best_ranks - ranks):
                best_round, best_ranks = self.round, ranks
        if best_round < self.round:
            self._fit_regression(best_round)
        return history

    def _create_folds(self) -> list[tuple["KernelState", list[Seed]]]:
        """Return states that each lack a fifth of the given positive seeds and their derived forms, and those seeds."""
        positives = sorted((seed for seed in self.seeds if seed.positive), key=lambda seed: seed.class_index)
        origins = list(dict.fromkeys(seed.origin for seed in positives))
        is_candidate = self._is_candidate.copy()
        is_candidate[self.space.get_rows(seed.term for seed in self.seeds)] = False
        folds = []
        for fold_index in range(_FOLD_COUNT if len(origins) >= _FOLD_COUNT else 0):
            held_out_origins = set(origins[fold_index::_FOLD_COUNT])
            seeds = [seed for seed in self.seeds if seed.origin not in held_out_origins]
            held_out_seeds = [seed for seed in positives if seed.term in held_out_origins]
            folds.append((KernelState(self.space, seeds, is_candidate, self._recipe), held_out_seeds))
            if sum(len(seeds) for _, seeds in folds) >= _SUFFICIENT_HELD_OUT_COUNT:
                break
        return folds

    def _fit_regression(self, round_number: int) -> None:
        examples = [seed for seed in self.seeds if seed.round <= round_number]
        rejections = [
            Seed(term, False, 0, None, "accepted") for term, side in self._recipe.rejected if side is not False
        ]
        self.trained_round = round_number
        self.regression = Regression(self.space, examples + rejections, self._recipe)

    def _create_seeds(self, rows: Ints, log_odds: Floats, positive: bool, class_index: int) -> list[Seed]:
        terms = self.space.terms
        side_seeds = (seed for seed in self.seeds if (seed.positive, seed.class_index) == (positive, class_index))
        seed_rows = self.space.get_rows(seed.term for seed in side_seeds)
        if not len(seed_rows):
            return []
        nearest_rows, _ = find_nearest_rows(self.space, rows, seed_rows)
        return [
            Seed(
                term=terms[row],
                positive=positive,
                round=self.round + 1,
                score=float(log_odds[row, class_index]),
                source="bootstrapped",
                pulled_by=tuple(terms[seed_row] for seed_row in nearest),
                class_index=class_index,
            )
            for row, nearest in zip(rows.tolist(), nearest_rows.tolist(), strict=True)
        ]


def _select_rows(confidence: Floats, is_available: Mask) -> Ints:
    """Return the available rows whose `confidence` suffices, in descending order of it."""
    rows = np.flatnonzero(is_available & (confidence > _MIN_ENTRY_LOG_ODDS))
    return rows[np.argsort(-confidence[rows], kind="stable")]


def _rank_held_out_seeds(folds: Sequence[tuple[KernelState, list[Seed]]]) -> Floats:
    """Return the logarithm of each held-out seed's rank among the eligible terms that are not initial seeds."""
    ranks = []
    for state, held_out_seeds in folds:
        space, scores = state.space, np.round(state.regression.scores, SCORE_DECIMALS)
        is_ranked = space.is_eligible.copy()
        is_ranked[space.get_rows(seed.term for seed in state.seeds if not seed.round)] = False
        for seed in held_out_seeds:
            class_scores = scores[:, seed.class_index]
            ranks.append(1 + np.count_nonzero(is_ranked & (class_scores > class_scores[space.row_by_term[seed.term]])))
    return np.log(np.array(ranks, np.float64))


def _is_significant_gain(gains: Floats) -> bool:
    if len(gains) < _FOLD_COUNT:
        return False
    standard_error = gains.std(ddof=1) / np.sqrt(len(gains))
    return bool(gains.mean() > max(_MIN_STANDARD_ERROR_COUNT * standard_error, _MIN_LOG_RANK_GAIN))
