import pytest

from eventdb.parsing.languages.english.casing import restore_case


@pytest.mark.parametrize(
    "text",
    [
        "Police in New York arrested two men on Monday. NATO didn't comment.",
        'The U.S. envoy told Mr. Smith, "We expect Iran\'s reply in 2020."',
        "Storm hits",
    ],
)
def test_upper_case_is_restored(text):
    assert restore_case(text.upper()) == text


def test_upper_case_phrase_in_ordinary_text_is_restored():
    assert restore_case("He said THEY BURNED THE TOWN today.") == "He said they burned the town today."


@pytest.mark.parametrize("text", ["The START treaty, CARE and the UN AIDS fund", "İİ İİİ İİ"])
def test_acronyms_and_unknown_words_are_kept(text):
    assert restore_case(text) == text
