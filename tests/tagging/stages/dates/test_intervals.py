"""The days that a TIMEX3 value denotes."""

from datetime import date

import pytest

from eventdb.tagging.stages.dates.intervals import UNBOUNDED, parse_value


@pytest.mark.parametrize(
    ("value", "first_day", "last_day"),
    [
        ("2020-05-05", "2020-05-05", "2020-05-05"),
        ("2020-05-05T23:30", "2020-05-05", "2020-05-05"),
        ("2020-05-05TNI", "2020-05-05", "2020-05-05"),
        ("2020-W01", "2019-12-30", "2020-01-05"),
        ("2020-W19-WE", "2020-05-09", "2020-05-10"),
        ("2020-W19-2", "2020-05-05", "2020-05-05"),
        ("2020-02", "2020-02-01", "2020-02-29"),
        ("2020-Q4", "2020-10-01", "2020-12-31"),
        ("2020-H1", "2020-01-01", "2020-06-30"),
        ("2020-SU", "2020-06-01", "2020-08-31"),
        ("1941-WI", "1940-12-01", "1942-02-28"),
        ("0476", "0476-01-01", "0476-12-31"),
        ("199", "1990-01-01", "1999-12-31"),
        ("199X", "1990-01-01", "1999-12-31"),
        ("18", "1800-01-01", "1899-12-31"),
    ],
)
def test_value_denotes_interval(value, first_day, last_day):
    assert [date.fromordinal(day).isoformat() for day in parse_value(value)] == [first_day, last_day]


@pytest.mark.parametrize(
    "value",
    ["", "XXXX-05-05", "2020-XX-05", "XXXX-WXX-2", "PAST_REF", "P3D", "PT2H", "T10:00", "2021-02-29", "2021-W53",
     "2020-13", "BC0044", "0000", "9999-WI"],
)  # fmt: skip
def test_unresolved_or_invalid_value_is_unbounded(value):
    assert parse_value(value) == UNBOUNDED
