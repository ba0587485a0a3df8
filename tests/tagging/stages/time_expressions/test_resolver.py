"""Values in news, in narratives and in documents with no date."""

import pytest

from tests.tagging.stages.time_expressions.support import find_values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She resigned in June.", "2019-06"),
        ("She will resign in April.", "2021-04"),
        ("She resigned on May 20.", "2019-05-20"),
        ("She resigned on Thursday.", "2020-05-07"),
        ("She resigned on Friday.", "2020-05-01"),
        ("Nurses to strike on Monday", "2020-05-11"),
        ("They will march next year.", "2021"),
        ("They held a protest march last year.", "2019"),
        ("they met in march last year.", "2019-03"),
        ("The trial starts on Monday.", "2020-05-11"),
        ("The vote was scheduled for Monday.", "2020-05-11"),
        ("They postponed the vote on Monday.", "2020-05-04"),
        ("They postponed the vote until Monday.", "2020-05-11"),
        ("They extended the offer to May 20.", "2020-05-20"),
        ("They vowed to return by Monday.", "2020-05-11"),
        ("Prices are flat since December.", "2019-12"),
        ("He said on Monday that he will resign.", "2020-05-04"),
        ("He said that he will resign on Monday.", "2020-05-11"),
        ("They met ahead of the June primary.", "2020-06"),
        ("The offer was due to expire on April 30.", "2020-04-30"),
        ("It is a big issue this fall.", "2020-FA"),
        ("It rained last April.", "2019-04"),
        ("It opens on Tuesday, June 4.", "2019-06-04"),
    ],
)
def test_tense_selects_the_occurrence(text, expected):
    assert find_values(text) == [expected]


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("It closed last week.", "2021-01-05", "2020-W53"),
        ("It closed this week.", "2019-12-31", "2020-W01"),
        ("It closed yesterday.", "2020-03-01", "2020-02-29"),
        ("It closed last month.", "2020-01-31", "2019-12"),
        ("It closed on December 30.", "2020-01-02", "2019-12-30"),
        ("It closed yesterday.", "0001-01-01", "BC0001-12-31"),
        ("It opens tomorrow.", "9999-12-31", "XXXX-XX-XX"),
    ],
)
def test_calendar_boundaries(text, date, expected):
    assert find_values(text, date) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It closed yesterday.", "XXXX-XX-XX"),
        ("It closed on Tuesday.", "XXXX-WXX-2"),
        ("It closed last week.", "XXXX-WXX"),
        ("It closed in March.", "XXXX-03"),
        ("It closed on March 3.", "XXXX-03-03"),
        ("It closed two years ago.", "XXXX"),
        ("It closed last night.", "XXXX-XX-XXTNI"),
        ("It closed on March 3, 2011.", "2011-03-03"),
    ],
)
def test_relative_expression_is_unresolved_without_a_document_date(text, expected):
    assert find_values(text, "NaT") == [expected]


@pytest.mark.parametrize("date", ["2020-05-07", "NaT"])
@pytest.mark.parametrize(
    ("continuation", "expected"),
    [
        ("The town fell on 3 December.", "1941-12-03"),
        ("The town fell in February.", "1942-02"),
        ("The town had been empty since June.", "1941-06"),
        ("The town fell three weeks later.", "1941-W50"),
        ("The town fell the following year.", "1942"),
        ("The walls were built in 1890. The town fell on 25 November.", "1941-11-25"),
        ("The 1919 treaty was void. The town fell in December.", "1941-12"),
    ],
)
def test_narrative_continues_from_the_preceding_date(continuation, expected, date):
    assert find_values(f"The siege began on 20 November 1941. {continuation}", date)[-1] == expected


def test_narrative_does_not_pass_the_next_stated_date():
    text = "The port fell in November 1941. Inland, the fighting had begun in March. It ended in December 1941."
    assert find_values(text) == ["1941-11", "1941-03", "1941-12"]


def test_later_date_shows_that_a_date_is_a_digression():
    text = "It began in March 1918. A council was formed in November 1917. A raid failed on 15 July. It ended in {}."
    assert find_values(text.format("August 1918"))[2] == "1918-07-15"
    assert find_values(text.format("August 1917"))[2] == "1917-07-15"


def test_quoted_deictic_in_a_narrative_refers_to_the_context():
    text = 'It began in May 1941. It fell on 3 June 1941. It sank on 9 June 1941. He said, "We leave tomorrow."'
    assert find_values(text)[-1] == "1941-06-10"


def test_indefinite_shift_is_a_date_only_in_a_narrative():
    assert find_values("It sank on 3 June 1941. Help came a few days later.")[-1] == "FUTURE_REF"
    assert find_values("It sank on Monday. Help came a few days later.")[-1] == "PXD"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It opened in 2011, he said on Monday. It closed later that year.", "2011"),
        ("It opened in 2011, he said on Monday. It closed two years later.", "2013"),
        ("It closed two years later.", "XXXX"),
        ("A man was shot on Monday. Police arrived at 11 p.m.", "2020-05-04T23:00"),
        ("It rained on Monday. It fell on June 4, 1989. They recalled the June 4 protests.", "1989-06-04"),
        ("Talks are set for Tuesday and Wednesday.", "2020-05-13"),
        ("She was elected in May 2010 and will resign in June.", "2020-06"),
    ],
)
def test_news_selects_the_antecedent(text, expected):
    assert find_values(text)[-1] == expected


def test_narrative_counts_years_before_the_common_era():
    assert find_values("The fleet sailed in June 480 BC. It returned the next year.") == ["BC0480-06", "BC0479"]


def test_obituary_is_news():
    text = (
        "He died on Monday. He was born in May 1931, wed in June 1955 and retired in July 1990. He fell ill in March."
    )
    assert find_values(text)[-1] == "2020-03"


def test_background_year_does_not_anchor_news():
    assert find_values("The firm was founded in 1990. It closed in March.") == ["1990", "2020-03"]


def test_range_start_takes_its_year_from_the_end():
    assert find_values("It rained from December to March 2011.") == ["2010-12", "2011-03"]


def test_year_earlier_refers_to_the_reported_quarter():
    assert find_values("Sales rose in the first quarter. They were flat a year earlier.") == ["2020-Q1", "2019-Q1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It closed on February 30, 2019.", ["2019-02-XX"]),
        ("It closed on February 29, 2019.", ["2019-02-XX"]),
        ("It closed on 31/04/2019.", ["2019-04-XX"]),
        ("It closed 5 billion years ago.", ["XXXX"]),
        ("It opens 9999 billion days from now.", ["XXXX-XX-XX"]),
        ("It closed in the year 0.", []),
        ("It closed on 0000-00-00.", []),
        (f"It closed {'9' * 150} years ago.", ["PAST_REF"]),
    ],
)
def test_impossible_date_has_no_impossible_value(text, expected):
    assert find_values(text) == expected
