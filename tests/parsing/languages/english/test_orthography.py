import pytest

from eventdb.parsing.languages.english.orthography import ORTHOGRAPHY


@pytest.mark.parametrize(
    ("first_sentence", "second_sentence"),
    [("It ended. ", "Talks resumed."), ("It was 1999. ", '"Go," he said.'), ('He said "go home." ', "They left.")],
)
def test_sentence_boundary_includes_following_space(first_sentence, second_sentence):
    assert ORTHOGRAPHY.sentence_boundary.search(first_sentence + second_sentence).end() == len(first_sentence)


@pytest.mark.parametrize(
    "text", ["Ask Dr. Jones", "Ask J. Smith", "The U.S. Senate", "Ask Prof. Lee", "It ended. then"]
)
def test_sentence_boundary_excludes_abbreviations_and_lower_case_continuations(text):
    assert ORTHOGRAPHY.sentence_boundary.search(text) is None
