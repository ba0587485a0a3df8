"""The interval of days that a TIMEX3 value denotes. A day is an ordinal, as from `datetime.date.toordinal`."""

import calendar
import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from eventdb.tagging.stages.time_expressions.periods import MONTH_BY_SEASON

NO_START = 0
"""The `start` of an interval with no lower bound, which is less than every day."""
NO_END = date.max.toordinal() + 1
"""The `end` of an interval with no upper bound, which is greater than every day."""

# The first and the last month, where January of the value's year is 1. Seasons are northern and meteorological.
# "The winter of 1941" may be at either end of that year, so its interval includes both winters.
_MONTHS_BY_PERIOD = {
    **{f"{month:02}": (month, month) for month in range(1, 13)},
    "Q1": (1, 3),
    "Q2": (4, 6),
    "Q3": (7, 9),
    "Q4": (10, 12),
    "H1": (1, 6),
    "H2": (7, 12),
    **{season: (month - 1, month + 1) for season, month in MONTH_BY_SEASON.items()},
    "WI": (0, 14),
}
_ISO_WEEKDAYS_BY_PERIOD = {"": (1, 7), "WE": (6, 7), **{str(day): (day, day) for day in range(1, 8)}}
_YEARS = re.compile(r"\d{2,4}|\d{3}X|\d\dXX")
_MONTHS = re.compile(r"(\d{4})-(\w\w)")
_WEEK = re.compile(r"(\d{4})-W(\d\d)(?:-(WE|[1-7]))?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class DayInterval(NamedTuple):
    """The days from `start` to `end`, both inclusive."""

    start: int = NO_START
    end: int = NO_END


UNBOUNDED = DayInterval()


@lru_cache(maxsize=4096)
def parse_value(value: str) -> DayInterval:
    """Return the days of the TIMEX3 `value`, or `UNBOUNDED` if it is unresolved, invalid, or not a date or a time."""
    try:
        days = _parse_date(value.partition("T")[0])
    except ValueError:  # The day does not exist, or the year is outside 1 to 9999.
        return UNBOUNDED
    return DayInterval(*map(date.toordinal, days)) if days else UNBOUNDED


def _parse_date(value: str) -> tuple[date, date] | None:
    if _DAY.fullmatch(value):
        return date.fromisoformat(value), date.fromisoformat(value)
    if _YEARS.fullmatch(value):  # A year, a decade or a century.
        digits = value.rstrip("X")
        return date(int(digits.ljust(4, "0")), 1, 1), date(int(digits.ljust(4, "9")), 12, 31)
    if match := _WEEK.fullmatch(value):
        first, last = (
            date.fromisocalendar(int(match[1]), int(match[2]), day) for day in _ISO_WEEKDAYS_BY_PERIOD[match[3] or ""]
        )
        return first, last
    if (match := _MONTHS.fullmatch(value)) and match[2] in _MONTHS_BY_PERIOD:
        (first_year, first_month), (last_year, last_month) = (
            (int(match[1]) + (month - 1) // 12, (month - 1) % 12 + 1) for month in _MONTHS_BY_PERIOD[match[2]]
        )
        last_day = calendar.monthrange(last_year, last_month)[1]
        return date(first_year, first_month, 1), date(last_year, last_month, last_day)
    return None
