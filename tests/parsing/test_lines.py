import textwrap

import pytest

from tests.parsing.support import list_passages

PROSE = (
    "Dock workers in Leeds ended their strike on Tuesday, Mayor Ann Lee told The Evening Post. The union - which "
    "called the walkout in May - said that talks with Mr. Brown would resume in 2021. Police made 12 arrests."
)
HEADLINES = ["Rail fares rise again", "Storm moves in", "iPhone sales fall", "Court blocks merger", "Will talks fail?"]


@pytest.mark.parametrize("width", range(24, 130, 7))
@pytest.mark.parametrize("convert_case", [str, str.upper, str.lower])
def test_wrapped_prose_stays_whole(width, convert_case):
    text = convert_case(PROSE)
    assert list_passages(textwrap.fill(text, width)) == list_passages(text)


@pytest.mark.parametrize("convert_case", [str, str.upper, str.lower])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_headline_is_a_passage(convert_case, line_end):
    assert len(list_passages(convert_case(line_end.join(HEADLINES[:4])))) == 4


def test_final_punctuation_does_not_join_headlines():
    headlines = [HEADLINES[0], *HEADLINES[2:]]
    assert list_passages("\n".join(headlines)) == headlines


@pytest.mark.parametrize("body", [PROSE, textwrap.fill(PROSE, 70)], ids=["unwrapped", "wrapped"])
def test_headline_is_separate_from_its_article(body):
    assert list_passages(f"Dock strike ends\n{body}") == ["Dock strike ends", PROSE]


def test_long_headline_is_separate_from_a_short_sentence():
    lines = ["Police arrest two men after a raid in Leeds", "They were held overnight."]
    assert list_passages("\n".join(lines)) == lines


@pytest.mark.parametrize("marker", ["-", "*", "1.", "(a)", "•", "- [x]"])
def test_list_items_are_passages_without_markers(marker):
    text = f"They agreed to:\n{marker} raise the wages of\n  dock workers\n{marker} cut hours"
    assert list_passages(text) == ["They agreed to:", "raise the wages of dock workers", "cut hours"]
