"""A fitted recogniser: one table of weights, and the prediction of spans from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import scipy

from eventdb.arrays import Floats, Ints
from eventdb.digests import compute_digest
from eventdb.models.linear.concepts import ConceptVocabulary, TokenConcepts, TokenPairs
from eventdb.models.linear.features import collect_features, find_candidate_tokens, is_adjacent_to_previous
from eventdb.models.linear.keys import BIAS_KEY, KeyIndex, unpack_keys
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.models.linear.vectors import (
    LEXICON_SCORE_SLOT,
    NOUN_VECTOR_SLOT,
    TOKEN_VECTOR_SLOT,
    compute_scaled_token_vectors,
    list_noun_concepts,
)
from eventdb.models.linear.weights import EVENT_COLUMN, FIRST_CLASS_COLUMN, INSIDE_COLUMN
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans

if TYPE_CHECKING:
    from eventdb.models.linear.selection import FeatureSelection

_MAX_LISTED_DIFFERENCES = 5


@dataclass(frozen=True)
class SelectionRecord:
    """The feature selection of a training run. Its keys use `vocabulary`, which covers all candidate features."""

    selection: "FeatureSelection"
    vocabulary: ConceptVocabulary
    recognition_keys: Ints
    class_keys: Ints


@dataclass(frozen=True)
class Recogniser:
    """A trained model. It implements `eventdb.models.base.FittedModel`.

    Attributes:
        recipe: The parameters.
        vocabulary: The frozen vocabulary of `keys`.
        keys: The sorted keys of all weighted features.
        weights: One row for each key, with the columns that the module `weights` defines.
        selection_flags: The tasks that selected each key, as bit flags. It is 0 for the bias and for dense features.
        classes: The class names.
        threshold: The default probability threshold.
        selection_record: The statistics to store with a newly fitted model. A loaded model has none.
    """

    recipe: TrainRecipe
    vocabulary: ConceptVocabulary
    keys: Ints
    weights: Floats
    selection_flags: Ints
    classes: list[str]
    threshold: float
    selection_record: SelectionRecord | None = None

    @property
    def training_counts(self) -> None:
        return None

    @cached_property
    def _key_index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def predict(self, parse: Parse, threshold: float) -> Spans:
        tokens = find_candidate_tokens(parse, self.recipe)
        rows, keys = extract_weighted_features(parse, tokens, self.recipe, self.vocabulary)
        columns = self._key_index.find_keys(keys)
        is_known = columns >= 0
        entries = np.ones(is_known.sum(), bool), (rows[is_known], columns[is_known])
        sparse_scores = scipy.sparse.csr_array(entries, shape=(len(tokens), len(self.keys))) @ self.weights
        vector_scores = np.zeros_like(sparse_scores)
        if self.recipe.token_vectors:
            _, slots, _ = unpack_keys(self.keys)
            vector_weights = self.weights[np.isin(slots, self.vocabulary.get_ids([TOKEN_VECTOR_SLOT]))]
            vector_scores = compute_scaled_token_vectors(parse, tokens) @ vector_weights
        return decode_spans(parse, tokens, sparse_scores + vector_scores, threshold, self.classes, vector_scores)

    def compute_digests(self) -> dict[str, str]:
        return {
            "features": compute_digest(self.vocabulary.names, self.keys, self.selection_flags),
            "classes": compute_digest(self.classes),
        }

    def get_weights(self) -> dict[str, Floats]:
        return {"weights": self.weights, "threshold": np.array([self.threshold])}

    def describe_difference(self, other: Self, component: str) -> str:
        stored_names, other_names = (
            set(model.classes if component == "classes" else map(str, model.vocabulary.decode_keys(model.keys)))
            for model in (self, other)
        )
        differences = sorted(stored_names ^ other_names)
        return f"{len(differences):,} differ: {'; '.join(differences[:_MAX_LISTED_DIFFERENCES])}"


def extract_weighted_features(
    parse: Parse, tokens: Ints, recipe: TrainRecipe, vocabulary: ConceptVocabulary
) -> tuple[Ints, Ints]:
    """Return the (index into `tokens`, key) pairs of the sparse features, the lexicon features and the bias."""
    collector = collect_features(parse, tokens, recipe, vocabulary)
    if recipe.needs_lexicon:
        nouns = TokenConcepts.from_names(vocabulary, ([name] for name in list_noun_concepts(parse)), parse.word_index)
        for slot in (LEXICON_SCORE_SLOT, NOUN_VECTOR_SLOT):
            collector.add_context_features(None, slot, nouns, TokenPairs(tokens, tokens))
    collector.add_keys(np.arange(len(tokens)), np.full(len(tokens), BIAS_KEY))
    return collector.get_features()


def decode_spans(
    parse: Parse,
    tokens: Ints,
    scores: Floats,
    threshold: Floats | float,
    classes: list[str],
    vector_scores: Floats | None = None,
) -> Spans:
    """Return the spans that start at a token above `threshold` and extend over the tokens that continue it.

    A span takes its score and its class from its most probable token.

    Args:
        parse: The parse.
        tokens: The candidate tokens.
        scores: Their log odds, with shape `(len(tokens), FIRST_CLASS_COLUMN + len(classes))`.
        threshold: A probability, or one for each token.
        classes: The class names.
        vector_scores: The part of `scores` that is due to token vectors.
    """
    probabilities = scipy.special.expit(scores[:, EVENT_COLUMN])
    is_hyphen = parse.match_tokens("tag", "HYPH")[tokens]
    is_event = (probabilities > threshold) & ~is_hyphen
    can_continue = is_adjacent_to_previous(parse, tokens) & (scores[:, INSIDE_COLUMN] > 0)
    can_continue &= ~is_hyphen | np.append(can_continue[1:] & ~is_hyphen[1:], False)  # A hyphen only joins two words.
    while ((is_inside := can_continue & np.append(False, is_event[:-1])) & ~is_event).any():
        is_event |= is_inside

    event_rows = np.flatnonzero(is_event)
    is_span_start = ~is_inside[event_rows]
    starts = np.flatnonzero(is_span_start)
    ends = np.append(starts[1:], len(event_rows))[: len(starts)] - 1
    focus_rows = event_rows[np.lexsort((-probabilities[event_rows], np.cumsum(is_span_start)))][starts]
    class_index = scores[focus_rows, FIRST_CLASS_COLUMN:].argmax(axis=1)
    context_scores = np.zeros((len(focus_rows), 2))
    if vector_scores is not None:
        context_scores[:, 0] = vector_scores[focus_rows, EVENT_COLUMN]
        context_scores[:, 1] = vector_scores[focus_rows, FIRST_CLASS_COLUMN + class_index]
    return Spans(
        first_token=tokens[event_rows[starts]],
        last_token=tokens[event_rows[ends]],
        labels=[classes[index] for index in class_index.tolist()],
        scores=probabilities[focus_rows],
        focus_token=tokens[focus_rows],
        context_scores=context_scores,
    )
