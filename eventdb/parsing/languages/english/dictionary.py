"""The general vocabulary of English: words that a model may store without revealing its training documents."""

from functools import cache

from eventdb.parsing.languages.english.wordnet import get_wordnet

_CLITICS = ("'s", "'d", "'ll", "'m", "'re", "'ve", "'em", "n't")
# The function words that neither WordNet nor scikit-learn's stop word list has.
_ADDITIONAL_FUNCTION_WORDS = ("amid", "amidst", "oneself", "ought", "shall", "theirs", "unless", "versus", "whilst")


def is_dictionary_word(word: str) -> bool:
    """Return whether the lower-case `word` is a WordNet lemma, a function word, a clitic or only punctuation.

    A word with a digit never is, although WordNet has some numbers.
    """
    if word in _get_function_words() or get_wordnet().has_lemma(word):
        return not any(map(str.isdigit, word))
    return not any(map(str.isalnum, word))


@cache
def _get_function_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset((*ENGLISH_STOP_WORDS, *_CLITICS, *_ADDITIONAL_FUNCTION_WORDS))
