"""The selection of public words, and the removal of all others from counts."""

import numpy as np
import pytest
from scipy import sparse

from eventdb.corpus.public_words import PublicWords, filter_counts
from eventdb.parsing.parse import Word
from eventdb.parsing.triples import Counts, Feature


def find_public_words(*occurrences):
    """Return the public words of (form, lemma, text index) triples, for a minimum of 3 documents."""
    words = [Word(form, lemma, "NOUN", "NN") for form, lemma, _ in occurrences]
    distinct_words = sorted(set(words))
    word_index = np.array([distinct_words.index(word) for word in words])
    return PublicWords.from_occurrences(distinct_words, word_index, np.array([text for *_, text in occurrences]), 3)


@pytest.mark.parametrize("word", ["riot", "quickly", "new york", "whereby", "shall", "n't", "'s", "...", "$"])
def test_dictionary_word_is_public(word):
    assert word in PublicWords(frozenset())


@pytest.mark.parametrize("word", ["zorblat", "12", "4417", "jo@mail.example", "hunter2", "иванов"])
def test_other_word_is_private(word):
    assert word not in PublicWords(frozenset())


@pytest.mark.parametrize(("text_indices", "expected"), [([0, 1, 2], True), ([0, 1, 1, 1], False)])
def test_word_needs_the_minimum_number_of_texts(text_indices, expected):
    assert ("zorblat" in find_public_words(*(("zorblat", "zorblat", index) for index in text_indices))) == expected


def test_texts_are_counted_across_word_types():
    public_words = find_public_words(("Zorblat", "Zorblat", 0), ("zorblat", "zorblat", 1), ("zorblats", "zorblat", 2))
    assert "zorblat" in public_words
    assert "zorblats" not in public_words


@pytest.mark.parametrize(
    ("form", "lemma", "expected"),
    [("rioted", "riot", True), ("jo@mail.example", "address", False), ("zorblat", "-", False)],
)
def test_form_of_a_dictionary_word_is_public(form, lemma, expected):
    assert (form in find_public_words((form, lemma, 0))) == expected


def test_filter_counts_removes_private_terms_and_contexts():
    terms = ["desk", "quuxle", "riot", "street riot", "zorblat", "zorblat riot"]
    features = [
        Feature("head", "modifier", "<number>"),
        Feature("head", "modifier", "zorblat"),
        Feature("head", "prep_in", "town"),
        Feature("head", "prep_zorblat", "town"),
        Feature("head", "subject", "mayor"),
    ]
    matrix = [[0, 1, 0, 0, 0], [2, 0, 0, 0, 0], [3, 4, 5, 6, 0], [0, 0, 7, 0, 0], [1, 0, 0, 0, 8], [9, 0, 0, 0, 0]]
    counts = filter_counts(Counts(terms, features, sparse.csr_array(matrix)), PublicWords(frozenset()), {"quuxle"})
    assert counts.terms == ["quuxle", "riot", "street riot"]
    assert counts.features == [features[0], features[2]]
    assert counts.matrix.toarray().tolist() == [[2, 0], [3, 5], [0, 7]]
