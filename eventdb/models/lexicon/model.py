"""A fitted lexicon, and its scoring of noun mentions."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints
from eventdb.digests import compute_digest
from eventdb.models.lexicon.evidence import Evidence
from eventdb.models.lexicon.mentions import Mentions, extract_mentions
from eventdb.models.lexicon.mixture_learner import MixtureLearner
from eventdb.models.lexicon.recipe import BootstrapRecipe, Mode
from eventdb.models.lexicon.seeds import Decision, Round, Seed
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import DEFAULT_CLASS, Spans
from eventdb.parsing.triples import Counts, Feature

_MAX_LISTED_DIFFERENCES = 5
_UNSEEN_BROAD_LOG_ODDS = -1.5
_UNSEEN_NARROW_LOG_ODDS = -8.0


class MentionScores(NamedTuple):
    """The log odds of each mention, from its term and from its contexts, and the index of the class they are for."""

    term: Floats
    context: Floats
    class_index: Ints


class TermTable(NamedTuple):
    """The sorted terms of a lexicon, each with its triple count in the corpus and its most probable class."""

    terms: list[str]
    totals: Ints
    class_indices: Ints


@dataclass(frozen=True)
class Lexicon:
    """A bootstrapped model. It implements `eventdb.models.base.FittedModel`.

    Attributes:
        recipe: The parameters, with the seed lists resolved.
        counts: The training counts, whose terms and features index the arrays below.
        seeds: Every seed, including the dropped ones.
        rounds: The history of bootstrapping.
        scores: The log odds of each term.
        context_weights: The weight of each feature, or `None` if the seeds' mixtures score contexts.
        evidence: The decomposition of `scores`, or `None` if it was not loaded.
        decisions: The user's decisions that apply, including the inherited ones.
    """

    recipe: BootstrapRecipe
    counts: Counts
    seeds: list[Seed]
    rounds: list[Round]
    scores: Floats
    context_weights: Floats | None
    evidence: Evidence | None = None
    decisions: tuple[Decision, ...] = ()

    @property
    def threshold(self) -> float:
        return 0.5

    @property
    def training_counts(self) -> Counts:
        return self.counts

    @property
    def term_table(self) -> TermTable:
        """The terms that index `scores`."""
        return TermTable(self.counts.terms, self.counts.matrix.sum(axis=1), np.zeros(len(self.scores), np.int64))

    @cached_property
    def row_by_term(self) -> dict[str, int]:
        """The index of each term in `scores`."""
        return {term: row for row, term in enumerate(self.term_table.terms)}

    def predict(self, parse: Parse, threshold: float) -> Spans:
        mentions = extract_mentions(parse, self.recipe, self.row_by_term)
        term_scores, context_scores, class_indices = self._compute_mention_scores(mentions, self.recipe.mode)
        labels = self.recipe.labels
        probabilities = scipy.special.expit(term_scores + context_scores)
        spans = Spans(
            first_token=mentions.first_token,
            last_token=mentions.last_token,
            labels=[labels[index] for index in class_indices.tolist()],
            scores=probabilities,
            focus_token=mentions.last_token,
            context_scores=np.column_stack([context_scores, np.zeros_like(context_scores)]),
        )
        return spans.select(probabilities > threshold)

    def score_mentions(self, mentions: Mentions, mode: Mode) -> Floats:
        """Return the log odds of each mention. An unseen term backs off to its contexts, and 0 is an abstention."""
        term_scores, context_scores, _ = self._compute_mention_scores(mentions, mode)
        return term_scores + context_scores

    def compute_digests(self) -> dict[str, str]:
        seeds = sorted((seed.term, seed.positive, seed.round, seed.source, seed.dropped_round) for seed in self.seeds)
        return {"counts": self.counts.compute_digest(), "seeds": compute_digest(seeds)}

    def get_weights(self) -> dict[str, Floats]:
        context_weights = np.empty(0) if self.context_weights is None else self.context_weights
        return {"term scores": self.scores, "context weights": context_weights}

    def describe_difference(self, other: Self, component: str) -> str:
        if component == "counts":
            return f"{self.counts.matrix.sum():,} triples were stored, and {other.counts.matrix.sum():,} are found"
        stored_seeds, other_seeds = (
            {(seed.round, seed.term, seed.positive, seed.dropped_round or 0) for seed in lexicon.seeds}
            for lexicon in (self, other)
        )
        differences = sorted(stored_seeds ^ other_seeds)[:_MAX_LISTED_DIFFERENCES]
        return "; ".join(f"'{term}' in round {round_number}" for round_number, term, *_ in differences)

    def _compute_mention_scores(self, mentions: Mentions, mode: Mode) -> MentionScores:
        rows = mentions.get_term_rows(self.row_by_term)
        unseen_score = compute_unseen_term_score(self.recipe, int((self.scores > 0).sum()), len(self.scores))
        term_scores = np.zeros(len(rows)) if mode == "context" else np.where(rows >= 0, self.scores[rows], unseen_score)
        contexts = mentions.project_contexts(self._column_by_feature)
        # Context never overrides a user's rejection of the term.
        is_rejected = np.isin(rows, [self.row_by_term[term] for term, _ in self.recipe.rejected])
        uses_context = (np.diff(contexts.indptr) > 0) & ((rows < 0) | (mode != "word")) & ~is_rejected
        indices = np.flatnonzero(uses_context)
        context_scores = np.zeros(len(rows))
        if self.context_weights is not None:
            context_scores[indices] = contexts[indices] @ self.context_weights
        elif len(indices):
            context_scores[indices] = self._mixture_learner.score_contexts(contexts[indices])
        return MentionScores(term_scores, context_scores, np.zeros(len(rows), np.int64))

    @cached_property
    def _column_by_feature(self) -> dict[Feature, int]:
        return {feature: column for column, feature in enumerate(self.counts.features)}

    @cached_property
    def _mixture_learner(self) -> MixtureLearner:
        signs = np.zeros(len(self.row_by_term), np.int8)
        for seed in self.seeds:
            signs[self.row_by_term[seed.term]] = seed.sign
        learner = MixtureLearner(self.counts, self.recipe)
        learner.fit(signs, signs)
        return learner


def compute_unseen_term_score(recipe: BootstrapRecipe, positive_term_count: int, term_count: int) -> float:
    """Return the prior log odds of a term that is not among the lexicon's `term_count` terms.

    For the paper's events it is 0. Another class may have one noun in a thousand, and a single favourable
    context must not make an unseen term positive.
    """
    if recipe.method == "kernel":  # It has every positive term of its pretrained vocabulary.
        return _UNSEEN_BROAD_LOG_ODDS if recipe.is_broad else _UNSEEN_NARROW_LOG_ODDS
    if recipe.method == "mixture" or (recipe.label == DEFAULT_CLASS and recipe.negative):
        return 0.0
    return min(math.log((positive_term_count + 1) / (term_count - positive_term_count + 1)), 0.0)
