"""The evaluation of a lexicon on the nouns of labelled documents."""

import logging
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from eventdb.arrays import Floats, Mask
from eventdb.documents import Document, Event
from eventdb.errors import UsageError
from eventdb.models.base import Evaluator
from eventdb.models.lexicon.mentions import Mentions, extract_mentions
from eventdb.models.lexicon.metrics import compute_noun_metrics
from eventdb.models.lexicon.model import Lexicon
from eventdb.models.lexicon.recipe import MODES, BootstrapRecipe, Mode
from eventdb.models.lexicon.rounds import Validator
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import DEFAULT_CLASS, find_head_tokens, locate_events
from eventdb.remedies import Option, Remedy

logger = logging.getLogger(__name__)


def select_class_events(document: Document, recipe: BootstrapRecipe) -> list[Event]:
    """Return the gold spans that a lexicon should find, labelled as `recipe` spells their classes.

    These are all spans for the class of events, and otherwise those of its classes. A span with no class belongs to a
    lexicon's only class.
    """
    events = document.events or []
    if recipe.is_for_all_events:
        return events
    label_by_key = {label.upper(): label for label in recipe.labels}
    if len(label_by_key) == 1:
        label_by_key[DEFAULT_CLASS] = recipe.labels[0]
    labels = (label_by_key.get((event.label or DEFAULT_CLASS).upper()) for event in events)
    return [replace(event, label=label) for event, label in zip(events, labels, strict=True) if label]


@dataclass(frozen=True)
class LabelledNouns:
    """The mentions that a lexicon would score, and whether each is the head of a gold span."""

    mentions: Mentions
    is_event: Mask

    @classmethod
    def from_documents(
        cls, documents: Sequence[Document], parse: Parse, recipe: BootstrapRecipe, vocabulary: Container[str]
    ) -> Self:
        """Label the mentions of `documents`, whose parse is `parse`, for a lexicon with the terms `vocabulary`."""
        mentions = extract_mentions(parse, recipe, vocabulary)
        gold_events = [select_class_events(document, recipe) for document in documents]
        gold_heads = find_head_tokens(parse, *locate_events(parse, gold_events))
        return cls(mentions, np.isin(mentions.last_token, gold_heads))

    def create_validator(self) -> Validator:
        """Return a function that evaluates the scores of terms, as in word mode."""
        mentions = self.mentions
        return lambda score_terms: compute_noun_metrics(self.is_event, score_terms(mentions.terms)[mentions.term_index])


class LexiconEvaluator(Evaluator):
    """Adds accuracy on nouns, in the given `mode` or else the recipe's."""

    def __init__(self, lexicon: Lexicon, threshold: float, mode: str | None) -> None:
        self._mode = _validate_mode(mode) if mode is not None else lexicon.recipe.mode
        self._lexicon = replace(lexicon, recipe=lexicon.recipe.override_parameters(mode=self._mode))
        super().__init__(self._lexicon, threshold)
        self._label_batches: list[Mask] = []
        self._score_batches: list[Floats] = []

    def select_gold_events(self, document: Document) -> list[Event]:
        return select_class_events(document, self._lexicon.recipe)

    def add_batch(self, documents: Sequence[Document], parse: Parse) -> None:
        nouns = LabelledNouns.from_documents(documents, parse, self._lexicon.recipe, self._lexicon.row_by_term)
        self._label_batches.append(nouns.is_event)
        self._score_batches.append(self._lexicon.score_mentions(nouns.mentions, self._mode))

    def is_attributable(self, error_type: str, pos: str) -> bool:
        recipe = self._lexicon.recipe
        if error_type == "missed":
            return pos.lower() in recipe.pos
        return error_type == "spurious" or bool(recipe.classes)

    def compute_metrics(self) -> Mapping[str, object]:
        is_event, log_odds = np.concatenate(self._label_batches), np.concatenate(self._score_batches)
        if not is_event.any():
            logger.warning(
                "No noun of the corpus is labelled %s, so the metrics are uninformative.",
                " or ".join(self._lexicon.recipe.labels),
            )
        margins = np.where(log_odds == 0, 0, log_odds - scipy.special.logit(self.threshold))
        return {"mode": self._mode, **compute_noun_metrics(is_event, margins)}


def _validate_mode(mode: str) -> Mode:
    for valid_mode in MODES:
        if mode == valid_mode:
            return valid_mode
    raise UsageError(f"There is no mode '{mode}'.", Remedy("Set ", Option("mode"), f" to one of {', '.join(MODES)}."))
