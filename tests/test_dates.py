from datetime import date

import pytest

from eventdb.dates import parse_dates, parse_day
from eventdb.errors import InputError


def parse_days(*texts):
    return {text: (start.date(), end.date()) for text, (start, end) in parse_dates(texts).items()}


@pytest.mark.parametrize(
    "text", ["2020-05-07", "2020/05/07", "20200507", "7 May 2020", "May 7th, 2020", "Thu, 07 May 2020 23:10:00 -0500"]
)
def test_spellings_of_one_day(text):
    assert parse_days(text) == {text: (date(2020, 5, 7), date(2020, 5, 7))}


def test_partial_dates_are_intervals():
    assert parse_days("2020", "2020-02") == {
        "2020": (date(2020, 1, 1), date(2020, 12, 31)),
        "2020-02": (date(2020, 2, 1), date(2020, 2, 29)),
    }


@pytest.mark.parametrize("text", ["", "unknown", "7 May", "Monday", "12", "2020-13-45"])
def test_text_without_a_year_or_a_valid_day_is_not_a_date(text):
    assert parse_dates([text]) == {}


@pytest.mark.parametrize(("other_text", "expected_month"), [("13/05/2020", 7), ("05/13/2020", 5)])
def test_order_of_day_and_month_comes_from_the_other_dates(other_text, expected_month):
    days = parse_days("05/07/2020", "2020-01-02", other_text)
    assert days["05/07/2020"][0].month == expected_month
    assert days["2020-01-02"][0].month == 1


@pytest.mark.parametrize("other_texts", [[], ["13/05/2020", "05/13/2020"]])
def test_ambiguous_date_is_refused(other_texts):
    with pytest.raises(InputError, match="'05/07/2020' is ambiguous"):
        parse_dates(["05/07/2020", *other_texts])


@pytest.mark.parametrize(
    "text",
    [
        *("2020-05-07", "2020-05-07T23:10:00-05:00", "2020-05-07 00:10:00+09:00", "2020/5/7", "2020-05-07 Thursday"),
        *("20200507", "20200507.0", "20200507T231000Z", "1588809600", "1588809600000"),
        *("May 7, 2020", "7th of May, 2020", "07-May-20", "Thursday, May\xa07, 2020 at 3:00 p.m. ET"),
        *("Thu, 07 May 2020 23:10:00 -0500 (EST)", "Thu May 07 23:10:00 +0000 2020"),
    ],
)
def test_day_is_read_in_its_own_time_zone(text):
    assert parse_day(text) == date(2020, 5, 7)


@pytest.mark.parametrize(
    "text",
    [
        *("2020", "2020-05", "201005", "May 2020", "May-20", "Monday May 2020", "2020-W19", "2020-XX-XX"),
        *("May 5-7, 2020", "2020-05-07/2020-05-09", "2020-13-01", "31/02/2020", "7 May", "10:30", "today", ""),
    ],
)
def test_period_or_invalid_date_is_not_a_day(text):
    assert parse_day(text, "dmy") is None


@pytest.mark.parametrize("text", ["05/07/2020", "5.7.20", "5. 7. 2020", "5/7/2020 10:30:00 AM"])
@pytest.mark.parametrize(("order", "expected"), [(None, None), ("dmy", date(2020, 7, 5)), ("mdy", date(2020, 5, 7))])
def test_ambiguous_day_needs_an_order(text, order, expected):
    assert parse_day(text, order) == expected


@pytest.mark.parametrize(("text", "expected_year"), [("7 May 49", 2049), ("7 May 50", 1950), ("13/05/68", 1968)])
def test_century_is_independent_of_the_current_year(text, expected_year):
    assert parse_day(text).year == expected_year
