"""Identification of the documents that are clearly not in English."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from eventdb.arrays import compute_offsets
from eventdb.parsing.languages.english import LANGUAGE
from eventdb.parsing.languages.english.casing import get_usual_forms
from eventdb.parsing.parse import Parse

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_MAX_ENGLISH_WORD_SHARE = 0.6
_MIN_FOREIGN_WORD_COUNT = 2
_MAX_ENGLISH_PROBABILITY = 0.001
_SAMPLE_TOKEN_COUNT = 400
_LONG_WORD_LENGTH = 10  # A longer word counts twice: in a script without spaces, a sentence is one token.
_FUNCTION_WORD_WEIGHT = 6
_FUNCTION_WORDS = frozenset({"the", "and", "that", "with", "from", "were", "have", "been", "which", "this", "said"})
# English text has these, in names and quotations, but other languages have many more of them.
_FOREIGN_FUNCTION_WORDS = frozenset(
    """al con da dal de dei del della den der des di dos du el en es et il la las le les los para que se sur um un und
    van von y zu""".split()  # noqa: SIM905
)
_AMBIGUOUS_WORDS = _FOREIGN_FUNCTION_WORDS | frozenset(
    """a am an as bin come die do e ha hat he i im in is man me met no non o of on par per plus pour so son to war
    was""".split()  # noqa: SIM905
)


def identify_foreign_documents(parse: Parse) -> dict[int, str]:
    """Return the ISO 639 code of each document of `parse` that is clearly in another language, by document index.

    Two tests must agree. Few of the document's words, other than names, are English; and a classifier of character
    n-grams gives English almost no probability. The first is fast, and protects short texts that are full of names.
    """
    word_weights = np.array([_weigh_word(word.form) for word in parse.words], np.int8).reshape(-1, 2)
    english_counts, foreign_counts = (
        np.diff(compute_offsets(weights[parse.word_index])[parse.document_offsets]) for weights in word_weights.T
    )
    is_candidate = english_counts < _MAX_ENGLISH_WORD_SHARE * (english_counts + foreign_counts)
    language_by_index = {}
    for index in np.flatnonzero(is_candidate & (foreign_counts >= _MIN_FOREIGN_WORD_COUNT)).tolist():
        start, end = parse.document_offsets[index : index + 2].tolist()
        word_indices = parse.word_index[start : end : 1 + (end - start) // _SAMPLE_TOKEN_COUNT]
        sample = " ".join(parse.words[word_index].form for word_index in word_indices.tolist())
        ranking = _load_identifier().rank(sample.lower())
        if dict(ranking)[LANGUAGE] < _MAX_ENGLISH_PROBABILITY:
            language_by_index[index] = ranking[0][0]
    return language_by_index


def _weigh_word(form: str) -> tuple[int, int]:
    """Return the weight of `form` as evidence of English, and as evidence of another language."""
    word = form.lower()
    if not word.isalpha() or word in _AMBIGUOUS_WORDS:
        return 0, int(form in _FOREIGN_FUNCTION_WORDS)
    if form in _FUNCTION_WORDS:
        return _FUNCTION_WORD_WEIGHT, 0
    usual_form = get_usual_forms().get(word)
    if usual_form == word:
        return 1, 0
    if form.istitle() or (form.isupper() and usual_form):  # A name, in any language.
        return 0, 0
    return 0, 1 + (len(word) >= _LONG_WORD_LENGTH)


@cache
def _load_identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
