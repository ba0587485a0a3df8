"""Resolution of the dates of news, against the document's date unless they refer to a date in the text."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.time_expressions.anchors import (
    CONTEXT_SOURCE,
    DOCUMENT_SOURCE,
    STRICT_COST,
    Anchor,
    Reading,
    resolve_absolute,
    resolve_relative,
)
from eventdb.tagging.stages.time_expressions.matcher import Match
from eventdb.tagging.stages.time_expressions.meaning import Meaning
from eventdb.tagging.stages.time_expressions.occurrences import Bias, measure_months
from eventdb.tagging.stages.time_expressions.periods import UNKNOWN_DAY, Period
from eventdb.tagging.stages.time_expressions.tense import Tense, find_tense
from eventdb.tagging.stages.time_expressions.tokens import count_sentence_breaks, is_modifier, is_range

# The cost of distance on the side that the tense contradicts, relative to the other side.
_QUARTER_COST = 2
_INDIRECT_COST = 3
_INDIRECT_WEEKDAY_COST = 4
_INDIRECT_FUTURE_COST = 4
_THIS_COST = 1.5
_UNTENSED_COST = 1.5  # News tends to look back.
_OTHER_YEAR_COST = 1.5  # For a month of another year, news tends to write "last" or "next".

_RANGE_END_BIAS = Bias(before=4, after=1)
_MAX_ANTECEDENT_COUNT = 5
_MAX_TIME_SENTENCE_DISTANCE = 3
_MAX_CONTINUATION_MONTHS = 6


class _Antecedent(NamedTuple):
    """A date in the text."""

    period: Period
    match: Match


def resolve_news(
    parse: Parse, matches: Sequence[Match], known_readings: Sequence[Reading | None], document_day: Period
) -> Iterator[Reading]:
    """Yield the reading of each of `matches`, which is the one in `known_readings` unless that is `None`."""
    selector = _AnchorSelector(parse, matches, document_day)
    for match, reading in zip(matches, known_readings, strict=True):
        if period := resolve_absolute(match.meaning, document_day.year):
            reading = Reading(period)
        elif reading is None:
            anchor = selector.select_anchor(match)
            reading = Reading(resolve_relative(match.meaning, anchor), anchor)
        selector.record_period(match, reading.period)
        yield reading


class _AnchorSelector:
    """The anchors that are available while `matches`, those of one document of `parse`, are read in order."""

    def __init__(self, parse: Parse, matches: Sequence[Match], document_day: Period) -> None:
        self._parse = parse
        self._document_day = document_day
        self._antecedents: deque[_Antecedent] = deque(maxlen=_MAX_ANTECEDENT_COUNT)  # The latest is first.
        self._reported_quarter: Period | None = None
        stated_days = (resolve_absolute(match.meaning, document_day.year) for match in matches if match.meaning.day)
        self._stated_days = {(day.month, day.day): day for day in stated_days if day}

    def select_anchor(self, match: Match) -> Anchor:
        """Return the anchor of the relative expression `match`."""
        meaning = match.meaning
        if meaning.anchor == "report" or (self._reported_quarter and meaning.is_one_year_back):
            return Anchor(self._reported_quarter or self._document_day.shift("quarter", -1), "the reported quarter")
        if meaning.anchor == "context":
            return self._select_antecedent(match)
        stated_day = self._stated_days.get((meaning.month, meaning.day))
        if stated_day and not meaning.direction and is_modifier(self._parse, match):  # As in "the June 4 protests".
            return Anchor(stated_day, "the same day elsewhere in the text")
        if self._ends_range(match):
            return Anchor(self._antecedents[0].period, "the start of its range", _RANGE_END_BIAS)
        if not meaning.direction and self._continues_last_date(match):
            return Anchor(self._antecedents[0].period, CONTEXT_SOURCE)
        if not (meaning.has_year_cycle or meaning.weekday or meaning.day or meaning.unit == "weekend"):
            return Anchor(self._document_day, DOCUMENT_SOURCE)
        tense = Tense() if meaning.direction in ("last", "next") else find_tense(self._parse, match)
        return Anchor(self._document_day, DOCUMENT_SOURCE, _compute_bias(meaning, tense), tense)

    def record_period(self, match: Match, period: Period) -> None:
        """Make `period`, the value of `match`, available as the anchor of later expressions."""
        meaning = match.meaning
        if period.unit == "quarter" and not meaning.unit and -12 < self._measure_months(period) < 0:
            self._reported_quarter = period
        if period.is_anchor and not (meaning.direction == "last" and meaning.anchor == "context"):
            self._antecedents.appendleft(_Antecedent(period, match))

    def _select_antecedent(self, match: Match) -> Anchor:
        """Return the anchor of an anaphoric expression such as "that year" or "two days later".

        News alternates between a story and statements about it. The latest date is passed over if it is too coarse, if
        it makes "that year" the current one, or if it puts a past event in the future.
        """
        meaning = match.meaning
        is_past = meaning.direction != "last" and find_tense(self._parse, match).sign < 0
        for antecedent in self._antecedents:
            anchor = Anchor(antecedent.period, CONTEXT_SOURCE)
            period = resolve_relative(meaning, anchor)
            if period.unit == "day" and period.day is None:
                continue
            if meaning.direction == "this" and period.contains(self._document_day):
                continue
            if not (is_past and self._measure_months(period) > 0):
                return anchor
        if meaning.equals_anchor or (is_past and meaning.direction == "next"):
            return Anchor(UNKNOWN_DAY, CONTEXT_SOURCE)
        return Anchor(self._document_day, DOCUMENT_SOURCE)

    def _ends_range(self, match: Match) -> bool:
        """Return whether `match` is the second weekday of "Tuesday and Wednesday" or the like, or the second month."""
        if not self._antecedents or match.meaning.direction:
            return False
        first = self._antecedents[0].match
        is_same_kind = first.meaning.month if match.meaning.month else first.meaning.weekday and match.meaning.weekday
        return bool(is_same_kind) and is_range(self._parse, first, match)

    def _continues_last_date(self, match: Match) -> bool:
        """Return whether a time of day, or a date with no year, belongs with the last date in the text."""
        meaning = match.meaning
        if not self._antecedents or meaning.weekday or meaning.unit:
            return False
        last_period, last_match = self._antecedents[0]
        sentence_distance = count_sentence_breaks(self._parse, last_match, match)
        age = -self._measure_months(last_period)
        if not meaning.has_year_cycle:
            if last_period.unit != "day" or sentence_distance > _MAX_TIME_SENTENCE_DISTANCE:
                return False
            tense = find_tense(self._parse, match)
            return sentence_distance == 0 or (tense.is_direct and age * tense.sign < 0)
        is_history = self._document_day.year is None or age > 12
        if not is_history or last_period.unit not in ("day", "month") or sentence_distance > 1:
            return False
        step = measure_months(last_period, resolve_relative(meaning, Anchor(last_period, CONTEXT_SOURCE)))
        is_near = sentence_distance == 0 or 0 <= step <= _MAX_CONTINUATION_MONTHS
        return is_near and find_tense(self._parse, match).sign < 0

    def _measure_months(self, period: Period) -> float:
        """Return the signed distance from the document's date to `period`, or 0 if either is unknown."""
        is_known = self._document_day.year is not None and period.year is not None
        return measure_months(self._document_day, period) if is_known else 0


def _compute_bias(meaning: Meaning, tense: Tense) -> Bias:
    """Return the preference of an expression with `meaning` and `tense` for each side of the document's date."""
    cost: float
    if not tense.sign:
        cost = _UNTENSED_COST
    elif meaning.direction == "this" and meaning.has_year_cycle:
        cost = _THIS_COST
    elif meaning.quarter:  # "Expects a loss for the third quarter" is often said once the quarter has ended.
        cost = _QUARTER_COST
    elif tense.is_direct:
        cost = STRICT_COST
    elif meaning.weekday:
        cost = _INDIRECT_WEEKDAY_COST
    else:
        cost = _INDIRECT_FUTURE_COST if tense.sign > 0 else _INDIRECT_COST
    return Bias(cost, 1, _OTHER_YEAR_COST) if tense.sign > 0 else Bias(1, cost, _OTHER_YEAR_COST)
