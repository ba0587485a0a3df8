import pytest

from eventdb.corpus.conditions import Condition
from eventdb.errors import InputError, UsageError

DATES = {"2019-12-31", "2020-01-01", "2020-03-31T23:59:00Z", "1 April 2020", ""}


@pytest.mark.parametrize(
    ("key", "operands", "values", "expected"),
    [
        ("n", ["9..11"], {"8", "9", "10", "11.0", "100"}, {"9", "10", "11.0"}),
        ("n", ["..-1", "100.."], {"-2", "0", "100"}, {"-2", "100"}),
        ("n>", ["9"], {"9", "10"}, {"10"}),
        ("n <=", ["9"], {"9", "10"}, {"9"}),
        ("date", ["2020-01..2020-03"], DATES, {"2020-01-01", "2020-03-31T23:59:00Z"}),
        ("date<", ["2020"], DATES, {"2019-12-31"}),
        ("date>", ["2020-03-31"], DATES, {"1 April 2020"}),
        ("date>=", ["2021"], {"20200415", "20210101"}, {"20210101"}),
        ("title", ["wait...", "a?[b]*"], {"wait...", "a?[b]c", "axbc"}, {"wait...", "a?[b]c"}),
    ],
)
def test_matching_values(key, operands, values, expected):
    assert Condition(key, operands).filter_values(values) == expected


def test_bound_must_be_a_number_or_a_date():
    with pytest.raises(UsageError, match="'soon', which is neither"):
        Condition("date>=", ["soon"])


def test_field_without_comparable_values_is_refused():
    with pytest.raises(InputError, match="such as 'red'"):
        Condition("colour>", ["5"]).filter_values({"red"})


def test_incomparable_values_are_reported(caplog):
    assert Condition("date>=", ["2020-01-01"]).filter_values({"2021-01-01", "unknown"}) == {"2021-01-01"}
    assert "such as 'unknown'" in caplog.text


def test_command_line_combines_comparisons(db, run_cli):
    conditions = "--where", "year>2000", "--where", "year<=2001"
    assert run_cli("corpora", "subset", "s", "--corpus", "text", *conditions, "--json").json[0]["documents"] == 10
