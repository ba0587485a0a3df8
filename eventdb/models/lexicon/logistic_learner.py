"""The default `Learner`: logistic regression on context embeddings, suffixes and WordNet classes.

Each seed also gets a held-out score, from a cross-validation model that was fitted without it. The held-out scores
of the initial seeds estimate how true members of the class score: a term becomes a seed only if it scores above a
low quantile of them, and a bootstrapped seed is dropped if it falls below a lower one.
"""

from collections.abc import Container
from functools import cached_property

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints, Sparse
from eventdb.digests import compute_digest
from eventdb.models.lexicon.evidence import EvidenceBuilder, find_top_columns
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.rounds import SCORE_DECIMALS, SeedThresholds
from eventdb.models.lexicon.seeds import POSITIVE, SIGNS
from eventdb.models.lexicon.vectors import TermFeatures
from eventdb.parsing.triples import Counts

_FOLD_COUNT = 5
_CONTEXT_TRAINING_MARGIN = 1.0  # The context model is fitted to the terms whose absolute log odds exceed this.
_SAMPLED_NEGATIVE_COUNT = 600
_SIMILARITY_TOLERANCE = 1e-6  # The SVD is computed in single precision.
_EXCLUDED_NEIGHBOUR_COUNT = 150
_TERMS_PER_BATCH = 8192
_MAX_SPARSE_EVIDENCE_ENTRIES = 3


def sample_negative_rows(
    terms: list[str], vectors: Floats, positive_rows: Ints, pool_rows: Ints, preferred_terms: Container[str] = ()
) -> Ints:
    """Return a deterministic sample of `pool_rows` as negative seeds, without the positives' nearest neighbours.

    Similarities that differ only by rounding error, which depends on the processor, favour `preferred_terms`.
    """
    similarities = np.round(vectors[pool_rows] @ vectors[positive_rows].mean(axis=0), SCORE_DECIMALS)
    similarities -= _SIMILARITY_TOLERANCE * np.array([terms[row] in preferred_terms for row in pool_rows.tolist()])
    # In a small corpus the class is a large fraction of the pool, so the nearer half is excluded.
    excluded_count = min(len(pool_rows) // 2, _EXCLUDED_NEIGHBOUR_COUNT)
    distant_rows = pool_rows[np.argsort(-similarities, kind="stable")[excluded_count:]].tolist()
    # Ordered by a hash of the term, so that a small change to the positives changes few negatives.
    return np.sort(sorted(distant_rows, key=lambda row: compute_digest(terms[row]))[:_SAMPLED_NEGATIVE_COUNT])


def compute_naive_bayes_weights(counts: Sparse, scores: Floats, recipe: BootstrapRecipe) -> Floats:
    """Return naive Bayes weights from the contexts of confidently classified terms, with frequent terms damped."""
    term_weights = np.maximum(counts.sum(axis=1), 1) ** -0.5
    margin = min(_CONTEXT_TRAINING_MARGIN, scores.max() / 2, -scores.min() / 2)
    positive, negative = ((term_weights * (sign * scores > margin)) @ counts for sign in SIGNS)
    if not (positive.any() and negative.any()):
        return np.zeros(counts.shape[1])
    positive_fraction = positive.sum() / (positive + negative).sum()
    pseudocount = recipe.context_smoothing * (positive + negative).sum() / counts.sum()
    weights = np.log((positive / positive_fraction + pseudocount) / (negative / (1 - positive_fraction) + pseudocount))
    # Context decides the uncertain terms, so the weights are centred to have zero mean over their mentions.
    uncertain_counts = (term_weights * np.exp(-np.abs(scores))) @ counts
    return np.asarray(recipe.context_weight * (weights - uncertain_counts @ weights / uncertain_counts.sum()))


class LogisticLearner:
    """Implements `eventdb.models.lexicon.rounds.Learner` for the recipe's `method="linear"`.

    Args:
        counts: The training counts.
        recipe: The parameters.
        features: The features of the terms of `counts`.
        population_rows: The terms that the negatives were sampled from, or `None` if the user supplied negatives.
    """

    def __init__(
        self, counts: Counts, recipe: BootstrapRecipe, features: TermFeatures, population_rows: Ints | None = None
    ) -> None:
        self._counts = counts
        self._recipe = recipe
        self._features = features
        self._population_rows = population_rows
        self._estimated_class_size = 0

    def fit(self, signs: Ints, initial_signs: Ints) -> None:
        self._signs, self._initial_signs = signs, initial_signs
        self._seed_rows = np.flatnonzero(signs)
        vectors, sparse_matrix = self._features.embedding.vectors, self._features.sparse_matrix
        seed_features = sparse_matrix[self._seed_rows]
        active_columns = np.unique(seed_features.indices)
        design_blocks = [scipy.sparse.csr_array(vectors[self._seed_rows]), seed_features[:, active_columns]]
        self._design_matrix = scipy.sparse.hstack(design_blocks, format="csr")
        weights, self._intercept = self._fit_regression(np.arange(len(self._seed_rows)))
        self._dense_weights = weights[: vectors.shape[1]]
        self._sparse_weights = np.zeros(sparse_matrix.shape[1])
        self._sparse_weights[active_columns] = weights[vectors.shape[1] :]
        self._balanced_scores = vectors @ self._dense_weights + sparse_matrix @ self._sparse_weights + self._intercept
        self.__dict__.pop("_held_out_scores", None)
        if self._population_rows is not None and not self._estimated_class_size:
            # Half of a class scores above its median member. This is estimated once, in round 0, before any drift.
            median_score = self._compute_initial_seed_quantile(POSITIVE, 0.5)
            count_above_median = int((self._held_out_scores[self._population_rows] >= median_score).sum())
            self._estimated_class_size = 2 * max(count_above_median, 1)

    def compute_confidence(self, term_rows: Ints) -> Floats:
        return self._held_out_scores[term_rows]

    def get_thresholds(self, sign: int) -> SeedThresholds:
        enter = self._compute_initial_seed_quantile(sign, self._recipe.enter_quantile)
        drop = self._compute_initial_seed_quantile(sign, self._recipe.drop_quantile)
        if self._population_rows is not None:
            # Sampled negatives represent the population, and adding the most confident ones would bias that sample.
            enter = max(enter, self._get_score_at_rank(self._estimated_class_size // 2)) if sign == POSITIVE else np.inf
        return SeedThresholds(max(enter, 0), drop)

    def score_terms(self, term_rows: Ints) -> Floats:
        return np.asarray(self._balanced_scores[term_rows] + self._compute_prior_shift())

    def find_nearest_seeds(self, term_rows: Ints, sign: int) -> Ints:
        seed_rows, _ = self._rank_seeds(term_rows, sign)
        return seed_rows

    def compute_context_weights(self) -> Floats:
        scores = self._balanced_scores + self._compute_prior_shift()
        return compute_naive_bayes_weights(self._counts.matrix, scores, self._recipe)

    def explain_scores(self) -> tuple[Floats, EvidenceBuilder]:
        all_rows, embedding = np.arange(len(self._balanced_scores)), self._features.embedding
        evidence = EvidenceBuilder(self._counts.terms)
        for sign in SIGNS:
            evidence.add_nearest_seeds(sign, *self._rank_seeds(all_rows, sign), all_rows)
        entry_weights = (embedding.components @ self._dense_weights)[embedding.scaled_ppmi.indices]
        evidence.add_contexts(self._counts, embedding.scaled_ppmi.data * entry_weights, self._recipe.listed_contexts)
        column_offset = 0
        for kind, names, matrix in self._features.sparse_groups:
            contributions = matrix.data * self._sparse_weights[column_offset + matrix.indices]
            remainder_name = f"(all other {kind} evidence)"
            evidence.add_top_entries(kind, names, matrix, contributions, _MAX_SPARSE_EVIDENCE_ENTRIES, remainder_name)
            column_offset += len(names)
        evidence.add_shared_entry("prior", "the class's base rate", self._intercept + self._compute_prior_shift())
        return self.score_terms(all_rows), evidence

    def _fit_regression(self, seed_indices: Ints) -> tuple[Floats, float]:
        """Return the coefficients and intercept for some seeds. Each class has a total sample weight of 1."""
        from sklearn.linear_model import LogisticRegression

        is_positive = self._signs[self._seed_rows[seed_indices]] == POSITIVE
        sample_weights = 1 / np.where(is_positive, is_positive.sum(), (~is_positive).sum())
        model = LogisticRegression(C=self._recipe.fit_strength, solver="newton-cg", tol=1e-7)
        model.fit(self._design_matrix[seed_indices], is_positive, sample_weight=sample_weights)
        return model.coef_[0], float(model.intercept_[0])

    @cached_property
    def _held_out_scores(self) -> Floats:
        """The score of every term. A seed's score is from a stratified fold that excludes it."""
        scores = self._balanced_scores.copy()
        seed_signs = self._signs[self._seed_rows]
        folds = np.empty(len(seed_signs), np.int64)
        folds[np.lexsort((self._initial_signs[self._seed_rows], seed_signs))] = np.arange(len(folds)) % _FOLD_COUNT
        for fold in np.unique(folds):
            is_held_out = folds == fold
            if len(set(seed_signs[~is_held_out])) == len(SIGNS):
                weights, intercept = self._fit_regression(np.flatnonzero(~is_held_out))
                scores[self._seed_rows[is_held_out]] = self._design_matrix[is_held_out] @ weights + intercept
        return np.asarray(scores)

    def _compute_initial_seed_quantile(self, sign: int, quantile: float) -> float:
        return float(np.quantile(sign * self._held_out_scores[self._initial_signs == sign], quantile))

    def _get_score_at_rank(self, rank: int) -> float:
        descending_scores = np.sort(self._held_out_scores[self._population_rows])[::-1]
        return float(descending_scores[min(rank, len(descending_scores) - 1)])

    def _compute_prior_shift(self) -> float:
        """Return the offset from log odds under balanced classes to log odds under the class's prior."""
        if self._population_rows is None:
            return float(np.log(self._recipe.prior / (1 - self._recipe.prior)))
        return -max(self._get_score_at_rank(self._estimated_class_size), 0)

    def _rank_seeds(self, term_rows: Ints, sign: int) -> tuple[Ints, Floats]:
        """Return the rows and dot products of each term's most similar seeds of the class `sign`."""
        vectors, seed_rows = self._features.embedding.vectors, np.flatnonzero(self._signs == sign)
        batches = np.array_split(term_rows, len(term_rows) // _TERMS_PER_BATCH + 1)
        rankings = (find_top_columns(vectors[batch] @ vectors[seed_rows].T) for batch in batches)
        columns, similarities = zip(*rankings, strict=True)
        return seed_rows[np.concatenate(columns)], np.concatenate(similarities)
