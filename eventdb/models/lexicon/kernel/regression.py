"""Kernel ridge regression from examples to every term of a space, and the calibration of its scores."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints, Mask
from eventdb.models.lexicon.evidence import find_top_columns
from eventdb.models.lexicon.kernel.space import TermSpace
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import Seed

_NOISE_BY_SOURCE = {"given": 1.0, "accepted": 1.0, "derived": 2.0, "bootstrapped": 8.0}
"""The ridge penalty of an example. A higher one gives it less influence."""
_IGNORED_NOISE = 1e9
_BROAD_SLOPE = 4.0
_BROAD_INTERCEPT = 0.3

# A narrow class's cut-off is a weighted sum of its held-out seeds' mean score and its top terms' mean score.
_TOP_TERM_COUNT = 20
_HELD_OUT_WEIGHT = 0.15
_TOP_WEIGHT = 0.63
_NARROW_SLOPE = 9.0
_ACTION_TOP_WEIGHT = 0.15  # Types of action have many near neighbours that are not members.
_MAX_ACTION_CONCRETENESS = 0.35
_CONCRETENESS_PENALTY = 0.5


class Calibration(NamedTuple):
    """The log odds of class c are `slopes[c] * (score - cutoffs[c])`."""

    slopes: Floats
    cutoffs: Floats


class Regression:
    """A fitted regression, with a target for each class.

    The features are centred, so the mean term scores 0. A narrow class therefore needs no negative examples: its seeds
    have the target 1, and those of other classes 0. The negative seeds of a broad class have the target -1.

    Args:
        space: The features.
        seeds: The examples. A term may be an example of several classes.
        recipe: The parameters.

    Attributes:
        seeds: The examples.
        raw_scores: The prediction for each term and class, with shape `(n_terms, n_classes)`.
    """

    def __init__(self, space: TermSpace, seeds: Sequence[Seed], recipe: BootstrapRecipe) -> None:
        self._space, self._recipe, self.seeds = space, recipe, seeds
        self._rows, self._example_indices = np.unique(space.get_rows(seed.term for seed in seeds), return_inverse=True)
        self._targets = np.full((len(self._rows), len(recipe.labels)), -1.0 if recipe.is_broad else 0.0)
        noise = np.full(len(self._rows), np.inf)
        for index, seed in zip(self._example_indices.tolist(), seeds, strict=True):
            noise[index] = min(noise[index], _NOISE_BY_SOURCE[seed.source])
            if seed.positive:
                self._targets[index, seed.class_index] = 1
        if recipe.is_broad:  # The two sides weigh the same.
            is_negative = self._targets[:, 0] < 0
            noise[is_negative] *= is_negative.sum() / max((~is_negative).sum(), 1)
        self._examples = [view.matrix[self._rows] for view in space.views]
        # Centring would make a seed that has no features an example of the opposite of the mean term.
        noise[sum(abs(examples).sum(axis=1) for examples in self._examples) == 0] = _IGNORED_NOISE
        self._inverse = np.linalg.inv(self._compute_kernel() + np.diag(noise))
        self._coefficients = self._inverse @ self._targets
        self.raw_scores = sum(
            (
                view.matrix @ (examples.T @ self._coefficients)
                for view, examples in zip(space.views, self._examples, strict=True)
            ),
            start=self._compute_centring_terms(),
        )

    @cached_property
    def scores(self) -> Floats:
        """`raw_scores` with general terms penalized and, for a class of actions, concrete terms too."""
        return np.asarray(self.raw_scores * self._factors)

    @cached_property
    def is_action(self) -> Mask:
        """Whether each class is a type of action: the recipe has verbs, and few of its seeds are concrete."""
        recipe, is_member = self._recipe, self._targets > 0
        if recipe.is_broad or "verb" not in recipe.pos:
            return np.zeros(is_member.shape[1], bool)
        concrete_counts = self._space.concreteness[self._rows] @ is_member
        return np.asarray(concrete_counts <= _MAX_ACTION_CONCRETENESS * is_member.sum(axis=0))

    @cached_property
    def _factors(self) -> Floats:
        factors = self._space.specificity[:, None]
        if self._recipe.wordnet and self.is_action.any():  # A protester is not a protest.
            return np.asarray(
                factors * (1 - _CONCRETENESS_PENALTY * np.outer(self._space.concreteness, self.is_action))
            )
        return np.asarray(factors)

    @cached_property
    def log_odds(self) -> Floats:
        """The calibrated `scores`."""
        return np.asarray(self.calibration.slopes * (self.scores - self.calibration.cutoffs))

    @cached_property
    def calibration(self) -> Calibration:
        """The conversion of `scores` to log odds. For a narrow class it does not depend on the scale of the scores."""
        if self._recipe.is_broad:
            intercepts = scipy.special.logit([self._recipe.prior]) + _BROAD_INTERCEPT
            return Calibration(np.array([_BROAD_SLOPE]), -intercepts / _BROAD_SLOPE)
        is_ranked = self._space.is_eligible.copy()
        is_ranked[self._space.get_rows(seed.term for seed in self.seeds if not seed.round)] = False
        top_means = -np.partition(-self.scores[is_ranked], _TOP_TERM_COUNT, axis=0)[:_TOP_TERM_COUNT].mean(axis=0)
        held_out_means = np.zeros(len(top_means))
        for class_index in range(len(top_means)):
            is_member = [seed.positive and seed.class_index == class_index and not seed.round for seed in self.seeds]
            scores = self.held_out_scores[is_member, class_index]
            held_out_means[class_index] = scores.mean() if len(scores) else 0
        scales = np.maximum(top_means, 0.01)  # Seeds that have no features give every term the score 0.
        return Calibration(
            _NARROW_SLOPE / scales,
            (_TOP_WEIGHT + _ACTION_TOP_WEIGHT * self.is_action) * scales
            + _HELD_OUT_WEIGHT * np.maximum(held_out_means, 0),
        )

    @cached_property
    def held_out_scores(self) -> Floats:
        """The `scores` of each seed from a regression without it and its derived forms, as `(n_seeds, n_classes)`."""
        indices_by_origin: dict[str, set[int]] = {}
        for index, seed in zip(self._example_indices.tolist(), self.seeds, strict=True):
            indices_by_origin.setdefault(seed.origin, set()).add(index)
        scores = self._targets.copy()
        for indices in map(sorted, indices_by_origin.values()):
            residuals = np.linalg.solve(self._inverse[np.ix_(indices, indices)], self._coefficients[indices])
            scores[indices] = self._targets[indices] - residuals
        return np.asarray((scores * self._factors[self._rows])[self._example_indices])

    def compute_view_weights(self, view_index: int, class_index: int) -> tuple[Floats, float]:
        """Return the weights of one view's features, and the constant that centres their sum."""
        coefficients, mean = self._coefficients[:, class_index], self._space.view_means[view_index]
        weights = self._examples[view_index].T @ coefficients - mean * coefficients.sum()
        return weights, -float(mean @ weights)

    def get_intercepts(self) -> Floats:
        """Return each class's raw score for the mean term."""
        return np.asarray(self._coefficients.sum(axis=0) * self._recipe.is_broad)

    def _compute_kernel(self) -> Floats:
        products = self._space.mean_products[self._rows]
        kernel = self._get_mean_norm() + self._recipe.is_broad - products - products[:, None]
        for examples in self._examples:
            gram = examples @ examples.T
            kernel += gram if isinstance(gram, np.ndarray) else gram.toarray()
        return np.asarray(kernel)

    def _compute_centring_terms(self) -> Floats:
        products, totals = self._space.mean_products, self._coefficients.sum(axis=0)
        constants = self._get_mean_norm() * totals + self.get_intercepts() - products[self._rows] @ self._coefficients
        return np.asarray(constants - np.outer(products, totals))

    def _get_mean_norm(self) -> float:
        return float(sum(mean @ mean for mean in self._space.view_means))


def find_nearest_rows(space: TermSpace, term_rows: Ints, seed_rows: Ints) -> tuple[Ints, Floats]:
    """Return the rows and similarities of the `seed_rows` that are nearest in meaning to each of `term_rows`."""
    columns, similarities = find_top_columns(np.round(space.meanings[term_rows] @ space.meanings[seed_rows].T, 9))
    return seed_rows[columns], similarities
