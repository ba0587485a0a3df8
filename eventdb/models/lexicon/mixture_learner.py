"""The `Learner` of Creswell et al. (2006): one mixture of multinomials for each class."""

from typing import NamedTuple

import numpy as np

from eventdb.arrays import Floats, Ints, Sparse, compute_offsets, get_segment_ids
from eventdb.models.lexicon.evidence import EvidenceBuilder, find_top_columns
from eventdb.models.lexicon.mixture import (
    IncrementalLikelihood,
    Mixture,
    compute_background,
    compute_logsumexp,
    normalize_rows,
)
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.rounds import SeedThresholds
from eventdb.models.lexicon.seeds import SIGNS
from eventdb.parsing.triples import Counts

_VECTORS_PER_BATCH = 8192


class _ComponentRanking(NamedTuple):
    """For each term: the log-sum of one mixture's component scores, and its top components with their scores."""

    log_sum: Floats
    top_components: Ints
    top_scores: Floats


class MixtureLearner:
    """Implements `eventdb.models.lexicon.rounds.Learner`. The module `mixture` defines the notation."""

    _signs: Ints

    def __init__(self, counts: Counts, recipe: BootstrapRecipe) -> None:
        self._counts = counts
        self._recipe = recipe
        self._background = compute_background(counts.matrix)
        self._reset_mixtures()

    def fit(self, signs: Ints, initial_signs: Ints) -> None:
        # New seeds are added incrementally. A removed or relabelled seed requires a refit.
        if np.any((self._signs != 0) & (self._signs != signs)):
            self._reset_mixtures()
        for sign, mixture in self._mixtures.items():
            new_rows = np.flatnonzero((signs == sign) & (self._signs == 0))
            mixture.add_components(self._counts.matrix[new_rows])
            self._seed_rows[sign] = np.append(self._seed_rows[sign], new_rows)
        self._signs = signs.astype(np.int8)

    def compute_confidence(self, term_rows: Ints) -> Floats:
        """Return d of the row-normalised vectors, which does not grow with a term's frequency."""
        return self._compute_log_odds(term_rows, normalize=True)

    def get_thresholds(self, sign: int) -> SeedThresholds:
        """Any term that is classified as `sign` may become a seed, and no seed is dropped."""
        return SeedThresholds(enter=0.0, drop=-np.inf)

    def score_terms(self, term_rows: Ints) -> Floats:
        return self._compute_log_odds(term_rows, normalize=False)

    def find_nearest_seeds(self, term_rows: Ints, sign: int) -> Ints:
        mixture, vectors = self._mixtures[sign], normalize_rows(self._counts.matrix[term_rows])
        top_components, _ = find_top_columns(mixture.score_components(vectors) - np.log(mixture.seed_totals))
        return self._seed_rows[sign][top_components]

    def score_contexts(self, contexts: Sparse) -> Floats:
        """Return d of each row of `contexts`, which has shape `(n_mentions, n_features)`."""
        positive, negative = self._mixtures.values()
        batches = (
            contexts[start : start + _VECTORS_PER_BATCH] for start in range(0, contexts.shape[0], _VECTORS_PER_BATCH)
        )
        scores = (positive.compute_log_likelihood(batch) - negative.compute_log_likelihood(batch) for batch in batches)
        return np.concatenate([[], *scores])

    def compute_context_weights(self) -> None:
        """Return `None`, because `score_contexts` is not linear."""

    def explain_scores(self) -> tuple[Floats, EvidenceBuilder]:
        """Return d of every term, decomposed exactly into three parts.

        They are the likelihood ratio under the best component of each class, by context; the ratio of those two
        components' mixture weights; and the contribution of all other components.
        """
        matrix = self._counts.matrix
        entry_rows = get_segment_ids(matrix.indptr)
        evidence = EvidenceBuilder(self._counts.terms)
        scores, weight_ratios, residuals = np.zeros((3, matrix.shape[0]))
        entry_ratios = np.zeros(matrix.nnz)
        for sign, mixture in self._mixtures.items():
            ranking = self._rank_components(mixture)
            best_components, log_total = ranking.top_components[:, 0], np.log(mixture.seed_totals.sum())
            posteriors = np.exp(ranking.top_scores - ranking.log_sum[:, None])
            evidence.add_nearest_seeds(
                sign, self._seed_rows[sign][ranking.top_components], posteriors, np.arange(len(posteriors))
            )
            scores += sign * (ranking.log_sum - log_total)
            weight_ratios += sign * (np.log(mixture.seed_totals[best_components]) - log_total)
            residuals += sign * (ranking.log_sum - ranking.top_scores[:, 0])
            entry_components, blocks = best_components[entry_rows], mixture.log_probability_blocks
            for block, offset in zip(blocks, compute_offsets(block.shape[1] for block in blocks), strict=False):
                entries = np.flatnonzero((entry_components >= offset) & (entry_components < offset + block.shape[1]))
                entry_ratios[entries] += sign * block[matrix.indices[entries], entry_components[entries] - offset]
        evidence.add_contexts(self._counts, entry_ratios * matrix.data, self._recipe.listed_contexts)
        evidence.add_shared_entry("mixture", "frequency of the two nearest seeds", weight_ratios)
        evidence.add_shared_entry("mixture", "further seeds", residuals)
        return scores, evidence

    def _reset_mixtures(self) -> None:
        self._mixtures = {sign: Mixture(self._background, self._recipe.smoothing) for sign in SIGNS}
        self._seed_rows = {sign: np.empty(0, np.int64) for sign in SIGNS}
        self._signs = np.zeros(len(self._counts.terms), np.int8)
        self._likelihood_cache: dict[tuple[bytes, bool], list[IncrementalLikelihood]] = {}

    def _compute_log_odds(self, term_rows: Ints, *, normalize: bool) -> Floats:
        cache_key = term_rows.tobytes(), normalize
        if cache_key not in self._likelihood_cache:
            vectors = normalize_rows(self._counts.matrix[term_rows]) if normalize else self._counts.matrix[term_rows]
            self._likelihood_cache[cache_key] = [
                IncrementalLikelihood(mixture, vectors) for mixture in self._mixtures.values()
            ]
        positive, negative = self._likelihood_cache[cache_key]
        return positive.compute_log_likelihood() - negative.compute_log_likelihood()

    def _rank_components(self, mixture: Mixture) -> _ComponentRanking:
        batch_rankings = []
        for start in range(0, len(self._counts.terms), _VECTORS_PER_BATCH):
            scores = mixture.score_components(
                self._counts.matrix[start : start + _VECTORS_PER_BATCH].astype(np.float64)
            )
            batch_rankings.append((compute_logsumexp(scores), *find_top_columns(scores)))
        return _ComponentRanking(*map(np.concatenate, zip(*batch_rankings, strict=True)))
