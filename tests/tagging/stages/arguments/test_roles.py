import pytest

from eventdb.tagging.stages.arguments.stage import extract_arguments
from tests.tagging.stages.arguments.support import extract_phrases, parse_event


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The council *closed the library.", {"agent": "The council", "patient": "the library"}),
        ("The library was *closed by the council.", {"agent": "the council", "patient": "The library"}),
        ("The council tried to *close the library.", {"agent": "The council", "patient": "the library"}),
        ("The council met and *approved the budget.", {"agent": "The council", "patient": "the budget"}),
        ("The clerk who *signed the letter resigned.", {"agent": "The clerk", "patient": "the letter"}),
        ("The letter, which the clerk *signed, was lost.", {"agent": "the clerk", "patient": "The letter"}),
        ("The clerk *said that the vote failed.", {"agent": "The clerk", "patient": "the vote failed"}),
        ("Pilots *protested in Oslo on Friday.", {"agent": "Pilots", "location": "Oslo", "time": "Friday"}),
        ("Pilots *marched in March.", {"agent": "Pilots", "time": "March"}),
        ("pilots *protested in zorbapur on friday.", {"agent": "pilots", "location": "zorbapur", "time": "friday"}),
    ],
)
def test_arguments_of_a_verb(text, expected):
    assert extract_phrases(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A *protest by 500 nurses in Leeds ended on Friday", {"agent": "500 nurses", "location": "Leeds"}),
        ("The *destruction of the town by the navy was filmed.", {"agent": "the navy", "patient": "the town"}),
        ("The senator's *criticism of the bill was ignored.", {"agent": "The senator", "patient": "the bill"}),
        ("Monday's *riot in Lima was filmed.", {"time": "Monday", "location": "Lima"}),
        ("Pilots staged a *protest.", {"agent": "Pilots"}),
    ],
)
def test_arguments_of_a_noun(text, expected):
    assert extract_phrases(text) == expected


def test_time_belongs_to_the_verb_that_it_modifies():
    assert extract_phrases("A protest by 500 nurses in Leeds *ended on Friday")["time"] == "Friday"


def test_fronted_date_is_a_time():
    assert extract_phrases("On Friday, officials *told reporters that they had doubts.")["time"] == "Friday"


def test_wh_adverb_is_not_a_time():
    assert "time" not in extract_phrases("We left when the band *played.")


@pytest.mark.parametrize(
    ("text", "role", "expected"),
    [
        ("The mayor tearfully *apologized.", "time", None),
        ("The mayor recently *apologized.", "time", "recently"),
        ("Pilots have *protested since March.", "time", "since March"),
        ("Guards *fired on the crowd.", "location", None),
        ("Police banned the *march.", "agent", None),
        ("Police arrested a man, who they said had *attacked a guard.", "agent", "a man"),
        ("Other *protests were held Wednesday in Lima.", "location", "Lima"),
        ("Pilots gathered in Oslo on Sunday to *protest the law.", "location", "Oslo"),
        ("Police *shot and killed a man.", "patient", "a man"),
        ("Pilots *marched and chanted slogans.", "patient", None),
    ],
)
def test_role_that_a_rule_decides(text, role, expected):
    assert extract_phrases(text).get(role) == expected


def test_document_is_not_a_location():
    assert "location" not in extract_phrases("The firm *apologized in a letter.")


def test_prefix_of_the_event_is_not_an_argument():
    assert "re" not in extract_phrases("They celebrated the re-*election.").values()


def test_head_is_the_noun_and_not_its_preposition():
    _, parse, event_tokens = parse_event("It was *closed by the council.")
    head_token = extract_arguments(parse, event_tokens).head_token[-1]
    assert parse.words[parse.word_index[head_token]].form == "council"
