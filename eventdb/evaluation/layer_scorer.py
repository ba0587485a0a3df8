"""The comparison of predicted with gold arguments, factuality, time expressions and dates.

Each `score_*` function takes (gold, predicted) pairs of documents with the same text, and iterates over them once.
The layers that belong to events are scored on the gold events that a predicted event overlaps, so that their metrics
do not depend on the recall of events. `coverage` is the fraction of the gold events that were scored.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeAlias, TypedDict, TypeVar

import numpy as np

from eventdb.documents import ROLES, Document, Event, Role
from eventdb.evaluation.scorer import ClassMetrics
from eventdb.formats.attributes import list_arguments
from eventdb.metrics import compute_precision_recall

DocumentPairs: TypeAlias = Iterable[tuple[Document, Document]]

_CORE_ROLES = ("agent", "patient")
_EVENT_TIME_DAY = re.compile(r"(\d{4}-\d\d-\d\d)|beginPoint=(\d{4}-\d\d-\d\d)\s*endPoint=\2")


class _Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


_SpanT = TypeVar("_SpanT", bound=_Span)


class _Offsets(NamedTuple):
    start: int
    end: int


class Coverage(TypedDict):
    """The number of gold events that have the layer's labels, the number of those that were scored, and their ratio."""

    gold_events: int
    scored_events: int
    coverage: float


class ArgumentMetrics(ClassMetrics, Coverage):
    """The metrics of agents and patients together, also by the event's part of speech, and those of each role."""

    by_pos: dict[str, ClassMetrics]
    by_role: dict[str, ClassMetrics]


class FactualityMetrics(Coverage):
    """Pearson's r and the mean absolute error of scores, and the accuracy of labels. An undefined metric is `None`."""

    pearson_r: float | None
    mean_absolute_error: float | None
    accuracy: float | None


class TimeExpressionMetrics(TypedDict):
    """TempEval-3's metrics. `type` and `value` require a relaxed match (an overlap) and an equal attribute."""

    strict: ClassMetrics
    relaxed: ClassMetrics
    type: ClassMetrics
    value: ClassMetrics


class DateMetrics(ClassMetrics, Coverage):
    """The metrics of events whose date is one exact day."""


def score_arguments(pairs: DocumentPairs) -> ArgumentMetrics:
    """Score arguments by role and head. If gold has no head, its phrase must contain the predicted head."""
    event_pairs, coverage = _match_events(pairs, has_arguments)
    counts: Counter[tuple[str, str, str]] = Counter()  # By (count name, role, part of speech).
    for gold, predicted in event_pairs:
        pos = str(gold.attributes.get("pos") or predicted.attributes.get("pos") or "X")
        for role in ROLES:
            gold_heads, predicted_heads = (_list_heads(event, role) for event in (gold, predicted))
            counts["correct", role, pos] += len(match_spans(gold_heads, predicted_heads))
            counts["predicted", role, pos] += len(predicted_heads)
            counts["gold", role, pos] += len(gold_heads)
    pos_values = sorted({pos for _, _, pos in +counts})

    def compute_metrics(roles: Sequence[str], selected_pos: Sequence[str]) -> ClassMetrics:
        names = ("correct", "predicted", "gold")
        return _compute_metrics(
            *(sum(counts[name, role, pos] for role in roles for pos in selected_pos) for name in names)
        )

    return {
        **compute_metrics(_CORE_ROLES, pos_values),
        **coverage,
        "by_pos": {pos: compute_metrics(_CORE_ROLES, [pos]) for pos in pos_values},
        "by_role": {role: compute_metrics([role], pos_values) for role in ROLES},
    }


def score_factuality(pairs: DocumentPairs) -> FactualityMetrics:
    """Score `factuality_score` and `factuality`, each on the events for which both documents have it."""
    event_pairs, coverage = _match_events(pairs, has_factuality)

    def list_values(name: str) -> list[tuple[object, object]]:
        values = [(gold.attributes.get(name), predicted.attributes.get(name)) for gold, predicted in event_pairs]
        return [pair for pair in values if None not in pair]

    gold_scores, predicted_scores = np.array(list_values("factuality_score"), float).reshape(-1, 2).T
    has_variance = len(set(gold_scores)) > 1 and len(set(predicted_scores)) > 1
    is_correct = [gold == predicted for gold, predicted in list_values("factuality")]
    return {
        "pearson_r": float(np.corrcoef(gold_scores, predicted_scores)[0, 1]) if has_variance else None,
        "mean_absolute_error": float(np.abs(gold_scores - predicted_scores).mean()) if len(gold_scores) else None,
        "accuracy": sum(is_correct) / len(is_correct) if is_correct else None,
        **coverage,
    }


def score_time_expressions(pairs: DocumentPairs) -> TimeExpressionMetrics:
    """Score time expressions as TempEval-3 does (UzZaman et al. 2013). Unlabelled gold documents are skipped."""
    counts: Counter[str] = Counter()
    for gold_document, predicted_document in pairs:
        if (gold_expressions := gold_document.time_expressions) is None:
            continue
        predicted_expressions = predicted_document.time_expressions or []
        counts.update(gold=len(gold_expressions), predicted=len(predicted_expressions))
        for gold, predicted in match_spans(gold_expressions, predicted_expressions):
            counts["relaxed"] += 1
            counts["strict"] += (gold.start, gold.end) == (predicted.start, predicted.end)
            counts["type"] += gold.type == predicted.type
            counts["value"] += gold.value == predicted.value
    strict, relaxed, type_metrics, value = (
        _compute_metrics(counts[name], counts["predicted"], counts["gold"])
        for name in ("strict", "relaxed", "type", "value")
    )
    return {"strict": strict, "relaxed": relaxed, "type": type_metrics, "value": value}


def score_dates(pairs: DocumentPairs) -> DateMetrics:
    """Score exact days. A predicted day is an error if gold has another day, only bounds, or several days."""
    event_pairs, coverage = _match_events(pairs, has_date)
    days = [(get_exact_day(gold), get_exact_day(predicted)) for gold, predicted in event_pairs]
    metrics = _compute_metrics(
        sum(gold is not None and gold == predicted for gold, predicted in days),
        sum(predicted is not None for _, predicted in days),
        sum(gold is not None for gold, _ in days),
    )
    return {**metrics, **coverage}


def has_arguments(event: Event) -> bool:
    """Return whether `event` has a list of arguments, which may be empty."""
    return isinstance(event.attributes.get("arguments"), list)


def has_factuality(event: Event) -> bool:
    """Return whether `event` has a factuality label or score."""
    return any(event.attributes.get(name) is not None for name in ("factuality", "factuality_score"))


def has_date(event: Event) -> bool:
    """Return whether `event` has a date attribute. A null value means that its day is unknown."""
    return any(name in event.attributes for name in ("date_start", "date_end", "event_time"))


def get_exact_day(event: Event) -> str | None:
    """Return the one day in `date_start` and `date_end` or, without those, in TimeBank-EventTime's `event_time`."""
    start, end = event.attributes.get("date_start"), event.attributes.get("date_end")
    if start or end:
        return str(start) if start == end else None
    match = _EVENT_TIME_DAY.fullmatch(str(event.attributes.get("event_time")))
    return match[1] or match[2] if match else None


def match_spans(gold_spans: Sequence[_SpanT], predicted_spans: Sequence[_SpanT]) -> list[tuple[_SpanT, _SpanT]]:
    """Return one-to-one (gold, predicted) pairs of spans that overlap. Spans with equal offsets are paired first."""
    sorted_spans = sorted(predicted_spans, key=lambda span: span.start)
    starts = [span.start for span in sorted_spans]
    max_length = max((span.end - span.start for span in sorted_spans), default=0)
    candidates = sorted(
        ((gold.start, gold.end) != (starts[index], sorted_spans[index].end), gold.start, gold_index, index)
        for gold_index, gold in enumerate(gold_spans)
        for index in range(bisect_left(starts, gold.start - max_length), bisect_left(starts, gold.end))
        if sorted_spans[index].end > gold.start
    )
    gold_index_by_predicted_index: dict[int, int] = {}
    matched_gold_indices: set[int] = set()
    for *_, gold_index, index in candidates:
        if gold_index not in matched_gold_indices and index not in gold_index_by_predicted_index:
            gold_index_by_predicted_index[index] = gold_index
            matched_gold_indices.add(gold_index)
    return [
        (gold_spans[gold_index], sorted_spans[index]) for index, gold_index in gold_index_by_predicted_index.items()
    ]


def _match_events(
    pairs: DocumentPairs, has_labels: Callable[[Event], bool]
) -> tuple[list[tuple[Event, Event]], Coverage]:
    """Return the (gold, predicted) pairs of events whose gold event satisfies `has_labels`, and their coverage."""
    event_pairs: list[tuple[Event, Event]] = []
    gold_count = 0
    for gold, predicted in pairs:
        gold_events = list(filter(has_labels, gold.events or []))
        gold_count += len(gold_events)
        event_pairs += match_spans(gold_events, predicted.events or [])
    coverage = len(event_pairs) / gold_count if gold_count else 0.0
    return event_pairs, {"gold_events": gold_count, "scored_events": len(event_pairs), "coverage": coverage}


def _list_heads(event: Event, role: Role) -> list[_Offsets]:
    """Return the distinct heads of the arguments of `event` that have `role`. A phrase replaces a missing head."""
    return sorted(
        {
            _Offsets(argument["head_start"], argument["head_end"])
            if "head_start" in argument
            else _Offsets(argument["start"], argument["end"])
            for argument in list_arguments(event)
            if argument["role"] == role
        }
    )


def _compute_metrics(correct_count: int, predicted_count: int, gold_count: int) -> ClassMetrics:
    metrics = compute_precision_recall(correct_count, predicted_count, gold_count)
    return {**metrics, "gold": gold_count, "predicted": predicted_count}
