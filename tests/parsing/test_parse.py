import numpy as np
import pytest

from eventdb.documents import Token
from eventdb.parsing.parse import Parse, Word
from eventdb.parsing.passages import MAX_WORD_LENGTH
from tests.parsing.support import build_parse, build_sentence, parse_texts

INTRANSITIVE_SENTENCE = "Rain/NOUN/1/nsubj fell/VERB/1/ROOT"
TRANSITIVE_SENTENCE = "Farmers/NOUN/1/nsubj need/VERB/1/ROOT rain/NOUN/1/dobj"


def test_get_sentences_inverts_from_sentences():
    text, tokens = build_sentence("Rain/NOUN/1/nsubj fell/VERB/1/ROOT Rivers/NOUN/3/nsubj rose/VERB/3/ROOT")
    sentences = [tokens[:2], tokens[2:]]
    parse = Parse.from_sentences([(text, sentences), ("", []), (text, sentences)])
    assert [parse.get_sentences(index) for index in range(3)] == [sentences, [], sentences]
    assert parse.get_sentence_spans(np.array([1, 6])) == [(0, 9), (10, 21)]


def test_from_sentences_merges_words_with_equal_normalized_forms():
    parse = build_parse("o’clock/ADV/0/ROOT o'clock/ADV/0/conj")
    assert parse.words == [Word("o'clock", "o'clock", "ADV", "ADV")]
    assert parse.word_index.tolist() == [0, 0]


def test_from_sentences_truncates_long_words():
    text = "x" * 1000
    parse = Parse.from_sentences([(text, [[Token(0, 1000, text, "X", "XX", 0, "ROOT")]])])
    assert parse.words == [Word(text[:MAX_WORD_LENGTH], text[:MAX_WORD_LENGTH], "X", "XX")]
    assert parse.end.tolist() == [1000]


def test_concatenate_equals_parse_of_all_documents():
    parse = Parse.concatenate([build_parse(INTRANSITIVE_SENTENCE), build_parse(), build_parse(TRANSITIVE_SENTENCE)])
    np.testing.assert_equal(vars(parse), vars(build_parse(INTRANSITIVE_SENTENCE, TRANSITIVE_SENTENCE)))


@pytest.mark.parametrize(
    ("field", "values", "expected_tokens"),
    [
        ("relation", ["nsubj", "dobj"], [0, 2, 4]),
        ("lemma", ["rain", "absent"], [0, 4]),
        ("pos", ["VERB"], [1, 3]),
        ("tag", ["absent"], []),
    ],
)
def test_match_tokens_selects_by_field(field, values, expected_tokens):
    parse = build_parse(INTRANSITIVE_SENTENCE, TRANSITIVE_SENTENCE)
    assert np.flatnonzero(parse.match_tokens(field, *values)).tolist() == expected_tokens


@pytest.mark.parametrize("indices", [[], [0], [1], [1, 3], [0, 2, 3]])
def test_selected_documents_equal_their_own_parse(indices):
    texts = ["THE STRIKE ENDED. TALKS RESUMED.", "", "A riot began.", "She was re-elected."]
    actual = parse_texts(*texts).select_documents(indices)
    expected = parse_texts(*(texts[index] for index in indices))
    assert [actual.words[index] for index in actual.word_index] == [
        expected.words[index] for index in expected.word_index
    ]
    assert actual.head.tolist() == expected.head.tolist()
    assert actual.sentence_offsets.tolist() == expected.sentence_offsets.tolist()
    assert actual.document_offsets.tolist() == expected.document_offsets.tolist()
