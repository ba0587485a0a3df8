"""The period that an expression denotes, by itself or relative to an anchor."""

from typing import NamedTuple

from eventdb.tagging.stages.time_expressions.meaning import SIGN_BY_DIRECTION, Meaning
from eventdb.tagging.stages.time_expressions.occurrences import (
    Bias,
    locate_in_year,
    select_month,
    select_week,
    select_year,
)
from eventdb.tagging.stages.time_expressions.periods import DAYS_BY_UNIT, Period, get_weekday
from eventdb.tagging.stages.time_expressions.tense import Tense
from eventdb.tagging.stages.time_expressions.values import SUBDIVISIONS, convert_multiple

STRICT_COST = 1000
"""The cost of distance on a side of the anchor that the text excludes, relative to the other side."""
BACKWARD_BIAS = Bias(before=1, after=STRICT_COST)
CONTINUATION_BIAS = Bias(before=1.5, after=1)
"""A text that continues from a date tends to move forward."""

DOCUMENT_SOURCE = "the document's date"
CONTEXT_SOURCE = "a preceding date"

_CENTURY_PIVOT_YEAR = 2020
"""The year near which a two-digit year is placed if the document has no date."""
_UNITS_PER_DAY = {"hour": 24, "minute": 1440, "second": 86_400}


class Anchor(NamedTuple):
    """The date against which an expression is resolved, a description of its source, and the preferred side."""

    period: Period
    source: str
    bias: Bias = CONTINUATION_BIAS
    tense: Tense = Tense()


class Reading(NamedTuple):
    """The period of an expression, and its anchor, which is `None` if it needs none."""

    period: Period
    anchor: Anchor | None = None


def resolve_absolute(meaning: Meaning, focus_year: int | None, decade_lookahead: int = 0) -> Period | None:
    """Return the period of an expression that states its year, decade or century, and otherwise `None`.

    A two-digit year gets the century that puts it at most 10 years after `focus_year`. For a decade such as "the
    sixties", the limit is `decade_lookahead` years.
    """
    focus_year = focus_year or _CENTURY_PIVOT_YEAR
    year, unit = meaning.year, None
    if meaning.century:
        year, unit = meaning.century * 100 - 50, "century"
    elif meaning.decade:
        year, unit = meaning.decade * 10 + 5, "decade"
    elif meaning.short_decade:
        year, unit = _complete_year(meaning.short_decade * 10, focus_year + decade_lookahead), "decade"
    elif meaning.short_year is not None:
        year = _complete_year(meaning.short_year, focus_year + 10 if year is None else year + 99)
    if year is None:
        return None
    if meaning.era == "BC":
        year = 1 - year
    return Period(unit, year) if unit else locate_in_year(meaning, year)


def resolve_relative(meaning: Meaning, anchor: Anchor) -> Period:
    """Return the period of an expression that states no year."""
    if meaning.equals_anchor:
        return anchor.period
    if meaning.unit == "weekend" or (meaning.weekday and not meaning.month and not meaning.unit):
        return select_week(meaning, anchor.period, anchor.bias)
    if meaning.unit:
        period = _shift_anchor(meaning, meaning.unit, anchor.period)
        if meaning.has_year_cycle:
            return locate_in_year(meaning, period.year)
        if meaning.weekday and (ordinal := period.to_ordinal()) is not None:
            return Period.from_ordinal(ordinal + meaning.weekday - get_weekday(ordinal))
        return period
    if meaning.has_year_cycle:
        return select_year(meaning, anchor.period, anchor.bias)
    if meaning.day:
        return select_month(meaning, anchor.period, anchor.bias)
    return _shift_anchor(meaning, "day", anchor.period)


def _shift_anchor(meaning: Meaning, unit: str, anchor: Period) -> Period:
    """Return the period at the distance from `anchor` that `meaning` gives."""
    amount = 1 if meaning.amount is None else meaning.amount
    if meaning.amount is not None:
        amount, unit = convert_multiple(amount, unit)
    if amount % 1 and unit in SUBDIVISIONS:
        amount, unit = amount * SUBDIVISIONS[unit][0], SUBDIVISIONS[unit][1]
    if unit in _UNITS_PER_DAY:  # The anchor's time of day is unknown, so only whole days change the date.
        amount, unit = amount // _UNITS_PER_DAY[unit], "day"
    if unit in DAYS_BY_UNIT and anchor.unit not in ("day", "month", unit):
        anchor = Period("year", anchor.year)  # The day of a week, or the month of a season, only represents it.
    count = SIGN_BY_DIRECTION[meaning.direction or "this"] * int(amount)
    if anchor.unit == "quarter" and meaning.is_one_year_back:
        return anchor.shift("quarter", -4)
    return anchor.shift(unit, count)


def _complete_year(short_year: int, latest_year: int) -> int:
    """Return the last year up to `latest_year` whose final two digits are `short_year`."""
    return latest_year - (latest_year - short_year) % 100
