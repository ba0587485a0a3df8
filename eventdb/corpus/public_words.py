"""The words of a corpus that a model may store: dictionary words, and those that several documents have.

Every other word is private, because it may be a name or a secret from a single document.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eventdb.arrays import Ints
from eventdb.parsing.languages.english.dictionary import is_dictionary_word
from eventdb.parsing.parse import Word
from eventdb.parsing.triples import Counts


@dataclass(frozen=True)
class PublicWords:
    """A set of lower-case forms and lemmas: `corpus_words`, and every dictionary word."""

    corpus_words: frozenset[str]

    @classmethod
    def from_occurrences(
        cls, words: Sequence[Word], word_index: Ints, text_index: Ints, min_document_count: int
    ) -> Self:
        """Select the forms and lemmas that `min_document_count` texts have, and the forms of dictionary words.

        Args:
            words: The word types.
            word_index: The index in `words` of each occurrence.
            text_index: The text of each occurrence. Documents with identical text must have the same index.
            min_document_count: The minimum number of distinct texts.
        """
        word_index, text_index = find_distinct_pairs(word_index, text_index)
        is_frequent = np.bincount(word_index, minlength=len(words)) >= min_document_count
        spellings = [(word.form.lower(), word.lemma.lower()) for word in words]
        public_words = {spelling for index in np.flatnonzero(is_frequent).tolist() for spelling in spellings[index]}
        # A spelling may reach the minimum only through several word types, which differ in case or part of speech.
        texts_by_spelling: dict[str, set[int]] = defaultdict(set)
        is_rare = ~is_frequent[word_index]
        for index, text in zip(word_index[is_rare].tolist(), text_index[is_rare].tolist(), strict=True):
            for spelling in spellings[index]:
                texts_by_spelling[spelling].add(text)
        public_words.update(word for word, texts in texts_by_spelling.items() if len(texts) >= min_document_count)
        public_words.update(form for form, lemma in spellings if form != lemma and _is_inflection(form, lemma))
        return cls(frozenset(public_words))

    def __contains__(self, word: str) -> bool:
        return word in self.corpus_words or is_dictionary_word(word)

    def has_term(self, term: str) -> bool:
        """Return whether `term` is a public word, or a compound or name that consists of public words."""
        return term in self or all(word in self for word in term.split(" "))


def find_distinct_pairs(word_index: Ints, text_index: Ints) -> tuple[Ints, Ints]:
    """Return the distinct pairs of `word_index` and `text_index`, which are 32-bit values, as two arrays."""
    keys = np.unique(word_index.astype(np.int64) << 32 | text_index)
    return keys >> 32, keys & 0xFFFFFFFF


def list_count_words(counts: Counts) -> list[str]:
    """Return the terms of `counts`, and the words in its features."""
    return [*counts.terms, *(word for feature in counts.features for word in feature.list_words())]


def filter_counts(counts: Counts, public_words: PublicWords, retained_terms: Collection[str]) -> Counts:
    """Return `counts` without the features and terms that have a private word, other than `retained_terms`.

    A term or a feature that has no remaining count is also removed.
    """
    rows = np.flatnonzero([term in retained_terms or public_words.has_term(term) for term in counts.terms])
    columns = np.flatnonzero(
        [all(word in public_words for word in feature.list_words()) for feature in counts.features]
    )
    matrix = counts.matrix[rows][:, columns]
    used_rows, used_columns = np.flatnonzero(matrix.sum(axis=1)), np.flatnonzero(matrix.sum(axis=0))
    matrix = matrix[used_rows][:, used_columns]
    matrix.sort_indices()
    return Counts(
        [counts.terms[row] for row in rows[used_rows].tolist()],
        [counts.features[column] for column in columns[used_columns].tolist()],
        matrix,
    )


def _is_inflection(form: str, lemma: str) -> bool:
    """Return whether `form` is a form of a dictionary word. A supplied parse may give any token a placeholder lemma."""
    has_only_letters = form.replace("-", "").replace("'", "").isalpha()
    return has_only_letters and any(map(str.isalpha, lemma)) and is_dictionary_word(lemma)
