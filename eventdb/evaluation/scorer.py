"""The comparison of predicted events with gold events, for eventdb's versions and for other systems."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypedDict

from eventdb.documents import Document, Event
from eventdb.metrics import PrecisionRecall, compute_precision_recall
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import DEFAULT_CLASS, find_head_tokens, locate_events

logger = logging.getLogger(__name__)

MatchCriterion: TypeAlias = Literal["exact", "head"]
"""Whether a prediction must have the same offsets as a gold event, or only the same head token."""
ErrorType: TypeAlias = Literal["missed", "spurious", "wrong class"]
ConfusionCounts: TypeAlias = Counter[tuple[str | None, str | None]]
"""Counts by (gold class, predicted class), where `None` means that there is no event."""

_CONTEXT_CHARACTER_COUNT = 60
_UNKNOWN_POS = "X"


class ClassMetrics(PrecisionRecall):
    """The metrics of one class, with its numbers of gold and predicted events."""

    gold: int
    predicted: int


class SpanMetrics(PrecisionRecall):
    """The metrics of spans, ignoring classes. `class_f1` also requires the correct class."""

    class_f1: float
    gold: int
    predicted: int


class EventMetrics(SpanMetrics):
    """The metrics over all documents, with breakdowns by the head's part of speech and by class."""

    documents: int
    by_pos: dict[str, SpanMetrics]
    by_class: dict[str, ClassMetrics]


class ErrorRow(TypedDict):
    """One missed, spurious or misclassified event, in its context."""

    error: ErrorType
    document: str
    start_char: int
    pos: str
    gold: str | None
    predicted: str | None
    score: float | None
    before: str
    text: str
    after: str


class MatchCounts(NamedTuple):
    """The numbers of matched spans, of those that also have the correct class, of predictions, and of gold events."""

    correct_spans: int
    correct_classes: int
    predicted: int
    gold: int


class _LocatedEvent(NamedTuple):
    document_index: int
    event: Event
    pos: str

    @property
    def label(self) -> str:
        return self.event.label or DEFAULT_CLASS


class Scorer:
    """Accumulates matches over batches of documents. Each gold event matches at most one prediction.

    Attributes:
        confusion: The confusion counts so far.
        errors: The errors so far, in order of position.
        counts_by_document: The match counts of each document so far.
    """

    def __init__(self, match: MatchCriterion = "exact") -> None:
        self._match = match
        self._confusion_by_pos: dict[str, ConfusionCounts] = defaultdict(Counter)
        self.confusion: ConfusionCounts = Counter()
        self.errors: list[ErrorRow] = []
        self.counts_by_document: list[MatchCounts] = []

    def add_batch(self, documents: Sequence[Document], predictions: Sequence[Sequence[Event]], parse: Parse) -> None:
        """Compare the events of `documents`, whose parse is `parse`, with the `predictions` for each of them."""
        confusion_by_document: list[ConfusionCounts] = [Counter() for _ in documents]
        for gold, predicted in self._align_events(
            [document.events or [] for document in documents], predictions, parse
        ):
            located = gold or predicted
            assert located is not None
            labels = gold.label if gold else None, predicted.label if predicted else None
            self.confusion[labels] += 1
            self._confusion_by_pos[located.pos][labels] += 1
            confusion_by_document[located.document_index][labels] += 1
            if labels[0] != labels[1]:
                self.errors.append(_create_error_row(documents[located.document_index], located, gold, predicted))
        self.counts_by_document += map(_count_matches, confusion_by_document)

    def compute_metrics(self) -> EventMetrics:
        """Return the micro-averaged metrics of all batches."""
        classes = sorted({label for labels in self.confusion for label in labels if label})
        return {
            **_compute_span_metrics(self.confusion),
            "documents": len(self.counts_by_document),
            "by_pos": {pos: _compute_span_metrics(counts) for pos, counts in sorted(self._confusion_by_pos.items())},
            "by_class": {label: self._compute_class_metrics(label) for label in classes},
        }

    def warn_about_unclassified_gold(self) -> None:
        """Log a warning if gold events without a class reduce the class F1 of a system that always predicts one."""
        mismatch_count = sum(
            count
            for (gold, predicted), count in self.confusion.items()
            if gold == DEFAULT_CLASS and predicted not in (None, gold)
        )
        if mismatch_count and all(predicted != DEFAULT_CLASS for _, predicted in self.confusion):
            logger.warning(
                "%s of the matched events have no class in the gold labels. Class F1 counts them as errors.",
                f"{mismatch_count:,}",
            )

    def _compute_class_metrics(self, label: str) -> ClassMetrics:
        gold_count = sum(count for (gold, _), count in self.confusion.items() if gold == label)
        predicted_count = sum(count for (_, predicted), count in self.confusion.items() if predicted == label)
        metrics = compute_precision_recall(self.confusion[label, label], predicted_count, gold_count)
        return {**metrics, "gold": gold_count, "predicted": predicted_count}

    def _align_events(
        self, gold: Sequence[Sequence[Event]], predictions: Sequence[Sequence[Event]], parse: Parse
    ) -> Iterator[tuple[_LocatedEvent | None, _LocatedEvent | None]]:
        """Yield (gold, predicted) pairs. Among events with the same key, those of equal class are paired first."""
        gold_by_key, predictions_by_key = self._group_by_key(gold, parse), self._group_by_key(predictions, parse)
        for key in sorted(gold_by_key.keys() | predictions_by_key.keys()):
            unmatched = gold_by_key[key]
            gold_labels = {event.label for event in unmatched}
            for predicted in sorted(predictions_by_key[key], key=lambda event: event.label not in gold_labels):
                unmatched.sort(key=lambda event: event.label == predicted.label)
                yield unmatched.pop() if unmatched else None, predicted
            yield from ((missed, None) for missed in unmatched)

    def _group_by_key(
        self, events_by_document: Sequence[Sequence[Event]], parse: Parse
    ) -> dict[tuple[int, ...], list[_LocatedEvent]]:
        """Group events by document and by the offsets that must match. A repeated annotation counts once."""
        indexed_events = [(index, event) for index, events in enumerate(events_by_document) for event in events]
        head_tokens = find_head_tokens(parse, *locate_events(parse, events_by_document)).tolist()
        events_by_key: dict[tuple[int, ...], list[_LocatedEvent]] = defaultdict(list)
        for (document_index, event), head in zip(indexed_events, head_tokens, strict=True):
            offsets = (int(parse.start[head]), -1) if self._match == "head" and head >= 0 else (event.start, event.end)
            pos = parse.words[parse.word_index[head]].pos if head >= 0 else _UNKNOWN_POS
            group, located = events_by_key[document_index, *offsets], _LocatedEvent(document_index, event, pos)
            if all(other.label != located.label for other in group):
                group.append(located)
        return events_by_key


def _count_matches(confusion: ConfusionCounts) -> MatchCounts:
    return MatchCounts(
        correct_spans=sum(count for (gold, predicted), count in confusion.items() if gold and predicted),
        correct_classes=sum(count for (gold, predicted), count in confusion.items() if gold == predicted),
        predicted=sum(count for (_, predicted), count in confusion.items() if predicted),
        gold=sum(count for (gold, _), count in confusion.items() if gold),
    )


def _compute_span_metrics(confusion: ConfusionCounts) -> SpanMetrics:
    counts = _count_matches(confusion)
    return {
        **compute_precision_recall(counts.correct_spans, counts.predicted, counts.gold),
        "class_f1": compute_precision_recall(counts.correct_classes, counts.predicted, counts.gold)["f1"],
        "gold": counts.gold,
        "predicted": counts.predicted,
    }


def _create_error_row(
    document: Document, located: _LocatedEvent, gold: _LocatedEvent | None, predicted: _LocatedEvent | None
) -> ErrorRow:
    start, end = located.event.start, located.event.end
    return {
        "error": "missed" if predicted is None else "spurious" if gold is None else "wrong class",
        "document": document.id,
        "start_char": start,
        "pos": located.pos,
        "gold": gold.label if gold else None,
        "predicted": predicted.label if predicted else None,
        "score": predicted.event.score if predicted else None,
        "before": document.text[max(start - _CONTEXT_CHARACTER_COUNT, 0) : start],
        "text": document.text[start:end],
        "after": document.text[end : end + _CONTEXT_CHARACTER_COUNT],
    }
