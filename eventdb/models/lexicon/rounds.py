"""The bootstrapping loop: fit a learner, add its most confident terms to the seeds, and repeat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from eventdb import progress
from eventdb.arrays import Floats, Ints
from eventdb.models.lexicon.evidence import EvidenceBuilder
from eventdb.models.lexicon.metrics import NounMetrics
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import NEGATIVE, POSITIVE, Round, Seed

SCORE_DECIMALS = 9
"""Scores are rounded before they are compared, so that rounding errors tie and ties are broken by term."""


class SeedThresholds(NamedTuple):
    """The confidence above which a term may become a seed, and below which a bootstrapped seed is dropped."""

    enter: float
    drop: float


class Learner(Protocol):
    """A binary classifier of terms. Terms are identified by their rows in the counts, and scores are log odds."""

    def fit(self, signs: Ints, initial_signs: Ints) -> None:
        """Fit to each term's class: 1, -1, or 0 if it is not a seed. `initial_signs` are those of round 0."""

    def compute_confidence(self, term_rows: Ints) -> Floats:
        """Return the scores by which seeds are selected."""

    def get_thresholds(self, sign: int) -> SeedThresholds:
        """Return the thresholds on `sign * confidence` for the class `sign`."""

    def score_terms(self, term_rows: Ints) -> Floats:
        """Return the scores by which terms are classified."""

    def find_nearest_seeds(self, term_rows: Ints, sign: int) -> Ints:
        """Return the rows of the seeds of class `sign` that are most similar to each term, as `(n_terms, k)`."""

    def explain_scores(self) -> tuple[Floats, EvidenceBuilder]:
        """Return the score of every term, and its decomposition."""

    def compute_context_weights(self) -> Floats | None:
        """Return a weight for each feature, or `None` if the learner does not score contexts linearly."""


TermScorer: TypeAlias = Callable[[Sequence[str]], Floats]
Validator: TypeAlias = Callable[[TermScorer], NounMetrics]


class RoundLoop(ABC):
    """The loop over the rounds of any method.

    Attributes:
        round: The number of completed rounds.
    """

    def __init__(self, recipe: BootstrapRecipe) -> None:
        self.round = 0
        self._recipe = recipe

    @abstractmethod
    def list_seeds(self) -> list[Seed]:
        """Return every seed so far, including the dropped ones."""

    @abstractmethod
    def score_terms(self, terms: Sequence[str]) -> Floats:
        """Return the log odds of each of `terms`, or 0 for an unknown one."""

    @abstractmethod
    def run_round(self, max_new_positives: int, max_new_negatives: int) -> bool:
        """Add and drop seeds, and return whether any changed. A round without changes is not counted."""

    @abstractmethod
    def restore_round(self, round_number: int, seeds: Sequence[Seed]) -> None:
        """Restore the state after the round `round_number` of a run whose final seeds are `seeds`."""

    def count_seeds(self, sign: int) -> int:
        """Return the number of current seeds of the class `sign`."""
        return sum(seed.sign == sign for seed in self.list_seeds())

    def record_round(self, metrics: NounMetrics | None = None) -> Round:
        """Return the record of the current state."""
        return Round(self.round, self.count_seeds(POSITIVE), self.count_seeds(NEGATIVE), metrics)

    def run_rounds(self, validate: Validator | None = None, *, early_stopping: bool = True) -> list[Round]:
        """Run the recipe's rounds, and return the record of each, starting with the current state.

        With `validate` and `early_stopping`, the state is restored to the round with the best average accuracy. The
        result still includes the later rounds.
        """
        recipe = self._recipe
        history: list[Round] = []
        best_round, best_accuracy = self.round, -1.0
        with progress.start_task("Bootstrapping rounds", recipe.rounds) as advance:
            while True:
                metrics = validate(self.score_terms) if validate else None
                history.append(self.record_round(metrics))
                if metrics is None or not early_stopping:
                    best_round = self.round
                elif metrics["average_accuracy"] > best_accuracy:
                    best_round, best_accuracy = self.round, metrics["average_accuracy"]
                is_finished = len(history) > recipe.rounds or self.round - best_round >= recipe.patience
                if is_finished or not self.run_round(recipe.add_positive, recipe.add_negative):
                    break
                advance(1)
        if best_round < self.round:
            self.restore_round(best_round, self.list_seeds())
        return history


class BootstrapState(RoundLoop):
    """The seeds of a bootstrapping run. `learner` is always fitted to the current ones.

    Attributes:
        learner: The classifier.
        seeds: Every seed so far by term row, including the dropped ones.
    """

    def __init__(
        self,
        learner: Learner,
        terms: list[str],
        initial_seeds: dict[int, Seed],
        candidate_rows: Ints,
        recipe: BootstrapRecipe,
    ) -> None:
        super().__init__(recipe)
        self.learner = learner
        self.seeds = dict(initial_seeds)
        self._terms = terms
        self._row_by_term = {term: row for row, term in enumerate(terms)}
        self._candidate_rows = candidate_rows
        self._initial_signs = self.get_signs()
        self._refit_learner()

    def list_seeds(self) -> list[Seed]:
        return list(self.seeds.values())

    def score_terms(self, terms: Sequence[str]) -> Floats:
        rows = np.array([self._row_by_term.get(term, -1) for term in terms], np.int64)
        return np.asarray(self.learner.score_terms(np.maximum(rows, 0)) * (rows >= 0))

    def run_round(self, max_new_positives: int, max_new_negatives: int) -> bool:
        candidate_rows, next_round = self._candidate_rows, self.round + 1
        confidence = np.round(self.learner.compute_confidence(candidate_rows), SCORE_DECIMALS)
        is_eligible = ~np.isin(candidate_rows, list(self.seeds))  # A dropped seed is never added again.
        bootstrapped_signs = (self.get_signs() - self._initial_signs)[candidate_rows]
        changed_seeds = {}
        for sign, max_new_seeds in ((POSITIVE, max_new_positives), (NEGATIVE, max_new_negatives)):
            enter_threshold, drop_threshold = np.round(self.learner.get_thresholds(sign), SCORE_DECIMALS)
            class_confidence = sign * confidence
            for row in candidate_rows[(bootstrapped_signs == sign) & (class_confidence < drop_threshold)].tolist():
                changed_seeds[row] = self.seeds[row]._replace(dropped_round=next_round)
            qualified = np.flatnonzero(is_eligible & (class_confidence > enter_threshold))
            selected = qualified[np.argsort(-class_confidence[qualified], kind="stable")[:max_new_seeds]]
            changed_seeds |= self._create_seeds(candidate_rows[selected], confidence[selected], sign, next_round)
        if changed_seeds:
            self.round = next_round
            self.seeds |= changed_seeds
            self._refit_learner()
        return bool(changed_seeds)

    def restore_round(self, round_number: int, seeds: Sequence[Seed]) -> None:
        self.seeds = {
            self._row_by_term[seed.term]: seed._replace(dropped_round=None)
            if (seed.dropped_round or 0) > round_number
            else seed
            for seed in seeds
            if seed.round <= round_number
        }
        self.round = round_number
        self._refit_learner()

    def _create_seeds(self, term_rows: Ints, scores: Floats, sign: int, round_number: int) -> dict[int, Seed]:
        nearest_seeds = self.learner.find_nearest_seeds(term_rows, sign)
        return {
            row: Seed(
                term=self._terms[row],
                positive=sign == POSITIVE,
                round=round_number,
                score=score,
                source="bootstrapped",
                pulled_by=tuple(self._terms[seed_row] for seed_row in seed_rows),
            )
            for row, score, seed_rows in zip(term_rows.tolist(), scores.tolist(), nearest_seeds, strict=True)
        }

    def get_signs(self) -> Ints:
        """Return each term's class: 1, -1, or 0 if it is not a seed."""
        signs = np.zeros(len(self._terms), np.int8)
        for row, seed in self.seeds.items():
            signs[row] = seed.sign
        return signs

    def _refit_learner(self) -> None:
        self.learner.fit(self.get_signs(), self._initial_signs)
