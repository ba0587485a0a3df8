import re
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventdb.parsing.languages.english.orthography import ORTHOGRAPHY
from eventdb.parsing.passages import MAX_PASSAGE_LENGTH, Passages, normalize_text
from tests.parsing.support import NORMALIZED_TEXT, parse_texts

SPECIAL_CHARACTERS = "ab.E \n\r\t\u0301\u00ad’🔥\u2029\x85\x1c"
MARKUP_FRAGMENTS = [
    *("word", "WAR ", "İ", "re-", " ", "    ", "\n", "\r\n", "\u0301", "*", "_", "`", "```", "# ", "- ", "> ", "|"),
    *("[", "](", ")", "<p>", "<b>", "<br>", "<script>", "</script>", "&amp;", "&#0;", "&lt;", "http://a.b", "•", "---"),
]


def get_tokens_without_offsets(parse, document_index, text):
    """Return the sentences of a document, with each token's normalized text instead of its offsets."""
    return [
        [(normalize_text(text[token.start : token.end]), *token[2:]) for token in sentence]
        for sentence in parse.get_sentences(document_index)
    ]


@pytest.mark.parametrize(
    "variant",
    [
        pytest.param(NORMALIZED_TEXT.replace("\n", "\r\n"), id="crlf"),
        pytest.param(NORMALIZED_TEXT.replace("\n", "\r"), id="cr"),
        pytest.param(NORMALIZED_TEXT.replace("said ", "said\n").replace("a second", "a\r\n  second"), id="line-wrap"),
        pytest.param(NORMALIZED_TEXT.replace(" ", "  "), id="double-spaces"),
        pytest.param(NORMALIZED_TEXT.replace(" on ", "\u00a0on\u202f"), id="no-break-spaces"),
        pytest.param(NORMALIZED_TEXT.replace("'", "’").replace('"the', "“the").replace('"', "”"), id="quotes"),
        pytest.param(unicodedata.normalize("NFD", NORMALIZED_TEXT), id="decomposed-accents"),
        pytest.param(NORMALIZED_TEXT.replace("strike", "strike🔥").replace("Talks", "👩‍⚖️ Talks"), id="emoji"),
        pytest.param("\ufeff" + NORMALIZED_TEXT.replace("expected", "ex\u00adpected"), id="invisible-characters"),
    ],
)
def test_typographic_variant_has_same_parse(variant):
    parse = parse_texts(NORMALIZED_TEXT, variant)
    assert get_tokens_without_offsets(parse, 1, variant) == get_tokens_without_offsets(parse, 0, NORMALIZED_TEXT)


@given(
    st.text(
        st.sampled_from(SPECIAL_CHARACTERS) | st.characters(codec="utf-8", exclude_characters="*_~[<&`-"), max_size=40
    )
)
def test_token_offsets_match_token_forms(text):
    parse = parse_texts(text)
    token_texts = [normalize_text(text[start:end]).lower() for start, end in zip(parse.start, parse.end, strict=True)]
    assert token_texts == [normalize_text(parse.words[index].form).lower() for index in parse.word_index]
    assert np.all(parse.start[1:] >= parse.end[:-1])


@pytest.mark.parametrize(
    "text",
    ["The strike ended early. " * 5000, "word " * 20_000, "x" * 1_000_000],
    ids=["sentences", "no-punctuation", "no-spaces"],
)
def test_long_paragraph_is_split_without_loss(text):
    passages = Passages(text, ORTHOGRAPHY).texts
    assert max(map(len, passages)) <= MAX_PASSAGE_LENGTH
    assert "".join(passages).replace(" ", "") == text.replace(" ", "")


def test_long_paragraph_is_split_at_sentence_boundary_argument():
    sentence = "word " * 80 + "end;"
    assert Passages(f"{sentence} {sentence}", replace(ORTHOGRAPHY, sentence_boundary=re.compile("; "))).texts == [
        sentence,
        sentence,
    ]


@given(st.lists(st.sampled_from(MARKUP_FRAGMENTS), max_size=25).map("".join))
def test_tokens_of_any_markup_are_ordered_and_inside_the_text(text):
    parse = parse_texts(text)
    offsets = np.concatenate([[0], np.column_stack([parse.start, parse.end]).ravel(), [len(text)]])
    assert np.all(np.diff(offsets) >= 0)
    assert np.all(parse.end > parse.start)


def test_token_includes_its_prefix_and_character_references():
    text = "She was re-elected at the caf&eacute; and CO-WROTE it."
    parse = parse_texts(text)
    token_texts = [text[start:end] for start, end in zip(parse.start, parse.end, strict=True)]
    assert token_texts == ["She", "was", "re-elected", "at", "the", "caf&eacute;", "and", "CO-WROTE", "it", "."]
