"""Periods of the proleptic Gregorian calendar, their arithmetic and their TIMEX3 values."""

import datetime
from typing import NamedTuple, Self

MONTH_BY_SEASON = {"WI": 1, "SP": 4, "SU": 7, "FA": 10}
"""The middle month of each season. A winter belongs to the year of its January."""
MONTHS_BY_UNIT = {
    "month": 1,
    "quarter": 3,
    "season": 3,
    "half": 6,
    "year": 12,
    "decade": 120,
    "century": 1200,
    "millennium": 12_000,
}
DAYS_BY_UNIT = {"day": 1, "weekend": 7, "week": 7, "fortnight": 14}

_MAX_YEAR = 9999
_CYCLE_YEARS = 400
"""The period after which dates and weekdays repeat, which maps any year into the range of `datetime`."""
_CYCLE_DAYS = 146_097


class Period(NamedTuple):
    """The `unit` of the calendar that contains a day. A field that is `None` is unknown, or is finer than `unit`.

    Attributes:
        unit: A key of `MONTHS_BY_UNIT` or `DAYS_BY_UNIT`.
        year: The astronomical year, in which 0 is 1 BC.
        month: The month.
        day: The day of the month.
    """

    unit: str
    year: int | None = None
    month: int | None = None
    day: int | None = None

    @classmethod
    def from_ordinal(cls, ordinal: int, unit: str = "day") -> Self:
        """Return the period that contains the day `ordinal`, where 1 is 1 January of the year 1."""
        cycle_count, cycle_day = divmod(ordinal - 1, _CYCLE_DAYS)
        date = datetime.date.fromordinal(cycle_day + 1)
        return cls(unit, date.year + cycle_count * _CYCLE_YEARS, date.month, date.day)

    def to_ordinal(self) -> int | None:
        """Return the ordinal of the day, or `None` if it is unknown or does not exist."""
        if self.year is None or self.month is None or self.day is None:
            return None
        cycle_count, cycle_year = divmod(self.year - 1, _CYCLE_YEARS)
        try:
            return datetime.date(cycle_year + 1, self.month, self.day).toordinal() + cycle_count * _CYCLE_DAYS
        except ValueError:
            return None

    @property
    def is_anchor(self) -> bool:
        """Whether other dates can be resolved against it: its year is known, and it is no longer than a year."""
        return self.year is not None and MONTHS_BY_UNIT.get(self.unit, 0) <= 12

    @property
    def months(self) -> range:
        """The months in which it may lie, counted from January of the year 0. The year must be known."""
        assert self.year is not None
        length = max(MONTHS_BY_UNIT.get(self.unit, 1), 1 if self.month else 12)
        offset = self.unit == "season"  # A winter starts in December.
        first = (self.year * 12 + (self.month or 1) - 1 + offset) // length * length - offset
        return range(first, first + length)

    def contains(self, other: "Period") -> bool:
        """Return whether `other` lies within this period. It does not if either year is unknown."""
        if self.year is None or other.year is None:
            return False
        if self.day:
            return self.format() == other._replace(unit=self.unit).format()
        return other.months.start in self.months and other.months[-1] in self.months

    def shift(self, unit: str, count: int) -> "Period":
        """Return the period of `unit` that is `count` such units later. It keeps the fields that are still known."""
        if unit in DAYS_BY_UNIT:
            ordinal = self.to_ordinal()
            if ordinal is not None:
                return Period.from_ordinal(ordinal + count * DAYS_BY_UNIT[unit], unit)
            return Period(unit, self.year, self.month) if abs(count) * DAYS_BY_UNIT[unit] < 7 else Period(unit)
        month_count = count * MONTHS_BY_UNIT[unit]
        if self.year is None or (self.month is None and month_count % 12):
            return Period(unit)
        year, month_index = divmod(self.year * 12 + (self.month or 1) - 1 + month_count, 12)
        return Period(unit, year, month_index + 1 if self.month and MONTHS_BY_UNIT[unit] < 12 else None)

    def format(self) -> str:
        """Return the TIMEX3 value, with `X` for each unknown digit."""
        if self.year is not None and not -_MAX_YEAR < self.year <= _MAX_YEAR:
            return Period(self.unit).format()
        if self.unit in DAYS_BY_UNIT and self.unit != "day":
            return self._format_week() + ("-WE" if self.unit == "weekend" else "")
        year = _format_year(self.year)
        month = f"{self.month:02}" if self.month else "XX"
        match self.unit:
            case "day":
                return f"{year}-{month}-{self.day:02}" if self.day else f"{year}-{month}-XX"
            case "month":
                return f"{year}-{month}"
            case "season":
                return f"{year}-{list(MONTH_BY_SEASON)[(self.month or 0) // 3 % 4]}"
            case "quarter" | "half":
                number = (self.month - 1) // MONTHS_BY_UNIT[self.unit] + 1 if self.month else "X"
                return f"{year}-{self.unit[0].upper()}{number}"
        return year[: {"decade": -1, "century": -2, "millennium": -3}.get(self.unit)]

    def _format_week(self) -> str:
        ordinal = self.to_ordinal()
        if ordinal is None:
            return f"{_format_year(self.year)}-WXX"
        thursday = ordinal + 4 - get_weekday(ordinal)  # An ISO week belongs to the year of its Thursday.
        year = Period.from_ordinal(thursday).year
        new_year = Period("day", year, 1, 1).to_ordinal() or 0
        return f"{_format_year(year)}-W{(thursday - new_year) // 7 + 1:02}"


UNKNOWN_DAY = Period("day")


def get_weekday(ordinal: int) -> int:
    """Return the weekday of the day `ordinal`, from 1 for Monday."""
    return (ordinal - 1) % 7 + 1


def _format_year(year: int | None) -> str:
    if year is None:
        return "XXXX"
    return f"{year:04}" if year > 0 else f"BC{1 - year:04}"
