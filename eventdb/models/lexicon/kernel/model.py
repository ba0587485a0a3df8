"""A lexicon of the kernel method: several classes, and senses that decide each mention."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eventdb.arrays import Floats
from eventdb.digests import compute_digest
from eventdb.models.lexicon.mentions import Mentions
from eventdb.models.lexicon.model import Lexicon, MentionScores, TermTable, compute_unseen_term_score
from eventdb.models.lexicon.recipe import Mode
from eventdb.parsing.languages.english.compounds import find_particles
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans

SHARED_TERM = ""


class Sense(NamedTuple):
    """A class that a term may have. The fields are columns of `senses`, and their order is the bundle format.

    Attributes:
        term: The term, or `SHARED_TERM` for weights that are added to the score of any term.
        class_index: The class, in `BootstrapRecipe.labels`.
        score: The log odds of a mention that has none of `contexts`.
        contexts: Features, as strings.
        weights: What each of `contexts` adds to the log odds.
    """

    term: str
    class_index: int
    score: float
    contexts: list[str]
    weights: list[float]


@dataclass(frozen=True, kw_only=True)
class KernelLexicon(Lexicon):
    """A lexicon whose terms are not only those of its counts.

    Attributes:
        table: The terms, which index `scores`.
        senses: The senses, sorted.
        counts_digest: The digest of the training counts if `counts` is empty, as it is after fitting.
    """

    table: TermTable
    senses: list[Sense]
    counts_digest: str | None = None

    @property
    def term_table(self) -> TermTable:
        return self.table

    def predict(self, parse: Parse, threshold: float) -> Spans:
        spans = super().predict(parse, threshold)
        next_tokens = spans.last_token + 1
        has_particle = (find_particles(parse)[spans.last_token] == next_tokens) & ~np.isin(
            next_tokens, spans.first_token
        )
        return replace(spans, last_token=spans.last_token + has_particle)

    def compute_digests(self) -> dict[str, str]:
        seeds = sorted((seed.term, seed.class_index, seed.positive, seed.round, seed.source) for seed in self.seeds)
        return {"counts": self.counts_digest or self.counts.compute_digest(), "seeds": compute_digest(seeds)}

    def get_weights(self) -> dict[str, Floats]:
        # Sums, because rounding can decide which of a sense's least important contexts are stored.
        sense_scores = [value for sense in self.senses for value in (sense.score, sum(map(abs, sense.weights)))]
        return {"term scores": self.scores, "senses": np.array(sense_scores)}

    def _compute_mention_scores(self, mentions: Mentions, mode: Mode) -> MentionScores:
        rows = mentions.get_term_rows(self.row_by_term)
        unseen_score = compute_unseen_term_score(self.recipe, int((self.scores > 0).sum()), len(self.scores))
        term_scores = np.zeros(len(rows)) if mode == "context" else np.where(rows >= 0, self.scores[rows], unseen_score)
        class_indices = np.where(rows >= 0, self.table.class_indices[rows], 0)
        context_scores = np.zeros(len(rows))
        contexts = list(map(str, mentions.features))
        for _, weight_by_context in self._weights_by_term.get(SHARED_TERM, ()):
            weights = np.array([weight_by_context.get(context, 0.0) for context in contexts])
            # Context never overrides a user's rejection of the term.
            is_rejected = np.isin(rows, [self.row_by_term[term] for term, _ in self.recipe.rejected])
            context_scores = (mentions.contexts @ weights) * (((rows < 0) | (mode != "word")) & ~is_rejected)
        has_senses = np.array([term in self._weights_by_term for term in mentions.terms], bool)[mentions.term_index]
        for index in np.flatnonzero(has_senses & (mode != "word")).tolist():
            columns = mentions.contexts.indices[slice(*mentions.contexts.indptr[index : index + 2])].tolist()
            score, class_indices[index] = max(
                (
                    sense.score * (mode != "context") + sum(weights.get(contexts[column], 0.0) for column in columns),
                    sense.class_index,
                )
                for sense, weights in self._weights_by_term[mentions.terms[mentions.term_index[index]]]
            )
            context_scores[index] = score - term_scores[index]
        return MentionScores(term_scores, context_scores, class_indices)

    @cached_property
    def _weights_by_term(self) -> dict[str, list[tuple[Sense, dict[str, float]]]]:
        weights_by_term: dict[str, list[tuple[Sense, dict[str, float]]]] = {}
        for sense in self.senses:
            weights = dict(zip(sense.contexts, sense.weights, strict=True))
            weights_by_term.setdefault(sense.term, []).append((sense, weights))
        return weights_by_term
