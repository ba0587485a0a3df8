"""Dates in the spellings that people use, as the days or the time intervals that they denote."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from eventdb.errors import InputError
from eventdb.remedies import Remedy

if TYPE_CHECKING:
    from dateutil.parser import parser

DateOrder: TypeAlias = Literal["dmy", "mdy"]
"""Whether the day or the month comes first in a date such as 05/07/2020."""

_NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d{1,2})( ?[/.-] ?| )(\d{1,2})\2(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST_DATE = re.compile(r"(\d{4})([/.-] ?| )(\d\d?)\2(\d\d?)(?:T.*|[ ,]+\d\d?:.*|[+-]\d\d:\d\d|[ ,.A-Za-z]*)")
_COMPACT_DATE = re.compile(r"(1[5-9]\d\d|20\d\d)()(\d\d)(\d\d)(?:T.*| \d\d?:.*|\d{4}|\d{6}|\.0)?")
# Seconds from 2001, or milliseconds from 1979, to 2030. Other numbers of these lengths may be compact dates.
_UNIX_TIME = re.compile(r"(1[0-8]\d{8})(?:\d{3}|\.\d+)?|([3-9]\d{8})000")
_UNIX_EPOCH = date(1970, 1, 1)
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"\d\d?(?::\d\d)+(?:\.\d+)?(?: ?(?:[A-Z]+ ?)?[+-]\d\d?:?(?:\d\d)?)?|\d\d? ?[ap]\.?m\b", re.I)
_CENTURY_PIVOT = 50  # As in RFC 2822. dateutil's own pivot depends on the current year.
_MAX_DATE_LENGTH = 100
# The parser takes the fields that a date omits from these. Their years differ, so that a missing year is detected.
_EARLIEST_DEFAULTS = datetime(4, 1, 1)
_LATEST_DEFAULTS = datetime(8, 12, 31, 23, 59, 59, 999_999)


class Interval(NamedTuple):
    """The first and the last instant of a year, a month, a day or a time, without a time zone."""

    start: datetime
    end: datetime


def parse_day(text: str, order: DateOrder | None = None) -> date | None:
    """Return the day that `text` denotes, in its own time zone.

    The result is `None` if `text` is no date, or only a year or a month, or is ambiguous and `order` is `None`.
    """
    days_by_order = list_readings(text)
    if len(days := set(days_by_order.values())) == 1:
        return days.pop()
    return days_by_order.get(order) if order else None


def is_ambiguous(text: str) -> bool:
    """Return whether the day that `text` denotes depends on the order of day and month."""
    return len(set(list_readings(text).values())) > 1


def infer_date_order(texts: Iterable[str]) -> DateOrder | None:
    """Return the order of day and month that `texts` imply, or `None` if they imply neither or both."""
    orders = {next(iter(days_by_order)) for days_by_order in map(list_readings, texts) if len(days_by_order) == 1}
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=4096)
def list_readings(text: str) -> Mapping[DateOrder, date]:
    """Return the day that `text` denotes, for each order of day and month in which it is valid."""
    if len(text) > _MAX_DATE_LENGTH:
        return {}
    text = " ".join(text.partition("(")[0].split())  # RFC 2822 and JavaScript end a date with a comment.
    day = None
    if match := _YEAR_FIRST_DATE.fullmatch(text) or _COMPACT_DATE.fullmatch(text):
        day = _create_day(int(match[1]), int(match[3]), int(match[4]))
    elif match := _UNIX_TIME.fullmatch(text):
        day = _UNIX_EPOCH + timedelta(seconds=int(match[1] or match[2]))
    elif _count_numbers(text) == 2 and _MONTH_NAME.search(text):  # dateutil would misread a range such as May 5-7.
        interval = _parse_date(text, is_day_first=False)
        day = interval.start.date() if interval and interval.start.date() == interval.end.date() else None
    elif _count_numbers(text) == 3 and (match := _NUMERIC_DATE.search(text)) and not _MONTH_NAME.search(text):
        first, second, year = int(match[1]), int(match[3]), _expand_year(int(match[4]))
        days: dict[DateOrder, date | None] = {
            "dmy": _create_day(year, second, first),
            "mdy": _create_day(year, first, second),
        }
        return {order: day for order, day in days.items() if day}
    return {"dmy": day, "mdy": day} if day else {}


def parse_dates(texts: Iterable[str]) -> dict[str, Interval]:
    """Return the interval of each of `texts` that is a date with a year.

    In a date such as 05/07/2020, the order of day and month is taken from the other `texts`.

    Raises:
        InputError: A date can be read in two ways, and the other `texts` do not determine which.
    """
    distinct_texts = [text for text in dict.fromkeys(texts) if len(text) <= _MAX_DATE_LENGTH]
    order = infer_date_order(distinct_texts)
    if order is None and (ambiguous_text := next(filter(is_ambiguous, distinct_texts), None)):
        raise InputError(
            f"The date '{ambiguous_text}' is ambiguous: the day or the month may come first.",
            Remedy("Write dates as year-month-day, such as 2020-05-07."),
        )
    intervals = {text: _parse_date(text, order == "dmy" and is_ambiguous(text)) for text in distinct_texts}
    return {text: interval for text, interval in intervals.items() if interval}


@cache
def _load_parser() -> "parser":
    from dateutil.parser import parser, parserinfo  # Every reader imports this module, and few dates need dateutil.

    class ParserInfo(parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified else _expand_year(year)

    return parser(ParserInfo())


def _parse_date(text: str, is_day_first: bool) -> Interval | None:
    try:
        start, end = (
            _load_parser().parse(text, default=defaults, dayfirst=is_day_first, ignoretz=True)
            for defaults in (_EARLIEST_DEFAULTS, _LATEST_DEFAULTS)
        )
    except (ValueError, OverflowError):
        return None
    return Interval(start, end) if start.year == end.year else None


def _count_numbers(text: str) -> int:
    """Return how many numbers `text` has outside its time of day."""
    return len(re.findall(r"\d+", _TIME_OF_DAY.sub("", text)))


def _expand_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < _CENTURY_PIVOT else 1900)


def _create_day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
