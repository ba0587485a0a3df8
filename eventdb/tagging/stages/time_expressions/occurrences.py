"""Selection of the occurrence that a month, a weekday or another recurring name refers to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from eventdb.tagging.stages.time_expressions.meaning import SIGN_BY_DIRECTION, Meaning
from eventdb.tagging.stages.time_expressions.periods import MONTH_BY_SEASON, Period, get_weekday

_THIS_OTHER_YEAR_COST = 2  # "This fall" in April is as near to the last one, but means this year's.
_LEAP_YEAR = 2000
_EASTER_YEARS = range(1583, 4100)


class Bias(NamedTuple):
    """The cost of a unit of distance before and after the anchor, and its factor outside the anchor's year.

    The occurrence with the lowest cost is selected.
    """

    before: float
    after: float
    other_year: float = 1


def locate_in_year(meaning: Meaning, year: int | None) -> Period:
    """Return the period that the calendar fields of `meaning` denote in `year`.

    A day that does not exist, such as 30 February, is left unknown.
    """
    if meaning.easter_offset is not None:
        if year is None or year not in _EASTER_YEARS:
            return Period("day", year)
        from dateutil.easter import easter

        return Period.from_ordinal(easter(year).toordinal() + meaning.easter_offset)
    if meaning.nth and meaning.weekday:
        month = Period("month", year, meaning.month)
        first_day = (month.shift("month", 1) if meaning.nth < 0 else month)._replace(day=1).to_ordinal()
        if first_day is None:
            return month._replace(unit="day")
        week_count = meaning.nth if meaning.nth < 0 else meaning.nth - 1
        return Period.from_ordinal(first_day + (meaning.weekday - get_weekday(first_day)) % 7 + 7 * week_count)
    if meaning.day:
        period = Period("day", _LEAP_YEAR if year is None else year, meaning.month, meaning.day)
        return Period("day", year, meaning.month, None if period.to_ordinal() is None else meaning.day)
    if meaning.month:
        return Period("month", year, meaning.month)
    if meaning.season:
        return Period("season", year, MONTH_BY_SEASON[meaning.season])
    if meaning.quarter:
        return Period("quarter", year, meaning.quarter * 3 - 1)
    return Period("half", year, meaning.half * 6 - 3) if meaning.half else Period("year", year)


def list_years(meaning: Meaning, year: int) -> list[Period]:
    """Return the occurrences of `meaning` in `year` and the adjacent years. "Monday, March 2" leaves only one."""
    candidates = [locate_in_year(meaning, year + offset) for offset in (-1, 0, 1)]
    if meaning.weekday and meaning.day:
        for candidate in candidates:
            if (ordinal := candidate.to_ordinal()) is not None and get_weekday(ordinal) == meaning.weekday:
                return [candidate]
    return candidates


def select_year(meaning: Meaning, anchor: Period, bias: Bias) -> Period:
    """Return the occurrence near `anchor` of a month, a day of a month, a season, a quarter or a holiday."""
    if anchor.year is None or anchor.month is None:
        sign = SIGN_BY_DIRECTION[meaning.direction or "this"]
        return locate_in_year(meaning, None if anchor.year is None else anchor.year + sign)
    other_year_cost = {None: bias.other_year, "this": _THIS_OTHER_YEAR_COST}.get(meaning.direction, 1)
    candidates = list_years(meaning, anchor.year)
    distances = [
        measure_months(anchor, candidate) * (1 if candidate.year == anchor.year else other_year_cost)
        for candidate in candidates
    ]
    if meaning.direction == "last" and meaning.month and not meaning.day:
        distances = [distance + 1 for distance in distances]  # In March, the previous February is "last month".
    return candidates[_select_index(distances, meaning, bias)]


def select_month(meaning: Meaning, anchor: Period, bias: Bias) -> Period:
    """Return the occurrence near `anchor` of a day of an unnamed month."""
    if anchor.year is None or anchor.month is None or anchor.unit not in ("day", "month"):
        return Period("day", anchor.year, None, meaning.day)
    months = [anchor.shift("month", offset) for offset in (-1, 0, 1)]
    candidates = [locate_in_year(replace(meaning, month=month.month), month.year) for month in months]
    return candidates[_select_index([measure_months(anchor, day) for day in candidates], meaning, bias)]


def select_week(meaning: Meaning, anchor: Period, bias: Bias) -> Period:
    """Return the occurrence near `anchor` of a weekday or, if `meaning` has none, of the weekend."""
    unit = "day" if meaning.weekday else "weekend"
    ordinal = anchor.to_ordinal()
    if ordinal is None:
        return Period(unit)
    anchor_weekday = get_weekday(ordinal)
    weekday = meaning.weekday or max(anchor_weekday, 6)
    distances = [weekday - anchor_weekday + offset for offset in (-7, 0, 7)]
    return Period.from_ordinal(ordinal + distances[_select_index(distances, meaning, bias)], unit)


def measure_months(start: Period, end: Period) -> float:
    """Return the signed distance in months from `start` to `end`, or 0 if they overlap. Their years must be known."""
    if start.day and end.day:
        return end.months.start - start.months.start + (end.day - start.day) / 31
    return max(end.months.start - start.months[-1], 0) + min(end.months[-1] - start.months.start, 0)


def _select_index(distances: Sequence[float], meaning: Meaning, bias: Bias) -> int:
    """Return the index of the best of `distances`. "Last" and "next" exclude the anchor's own period."""
    sign = SIGN_BY_DIRECTION[meaning.direction or "this"]
    keys = [
        (sign != 0 and distance * sign <= 0, distance * (bias.after if distance > 0 else -bias.before))
        for distance in distances
    ]
    return keys.index(min(keys))
