"""Calendar arithmetic, against the standard library."""

import datetime

from hypothesis import given, settings, strategies

from eventdb.tagging.stages.time_expressions.periods import Period

seeded = settings(derandomize=True, max_examples=100, deadline=None)


@seeded
@given(strategies.dates())
def test_day_value_is_the_iso_date(date):
    assert Period.from_ordinal(date.toordinal()).format() == date.isoformat()


@seeded
@given(strategies.dates())
def test_week_value_is_the_iso_week(date):
    year, week, _ = date.isocalendar()
    assert Period.from_ordinal(date.toordinal(), "week").format() == f"{year:04}-W{week:02}"


@seeded
@given(strategies.integers(-(10**7), 10**7))
def test_ordinal_round_trips_outside_the_range_of_datetime(ordinal):
    assert Period.from_ordinal(ordinal).to_ordinal() == ordinal


def test_year_before_1_is_1_bc():
    assert Period.from_ordinal(datetime.date.min.toordinal()).shift("year", -1).format() == "BC0001"
