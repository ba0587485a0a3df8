"""Occurrences of the words and phrases that a user gave, found by their spelling and not by the parser's tags."""

from collections.abc import Iterable, Iterator

import numpy as np

from eventdb.arrays import factorize
from eventdb.models.lexicon.pretrained import PretrainedVocabulary
from eventdb.models.lexicon.seeds import list_seed_spellings
from eventdb.names import VERB_PREFIX
from eventdb.parsing.languages.english.casing import get_usual_forms
from eventdb.parsing.parse import Parse, Word
from eventdb.parsing.triples import TermOccurrences

_MIN_COMMON_NOUN_COUNT = 200
_FUNCTION_WORD_TAGS = ("PRON", "DET", "ADP", "CCONJ", "SCONJ", "PART")
_HIDDEN_PREFIXES = ("re-", "co-")  # The parser reads only the stem. See `Orthography.bound_prefix`.


def find_given_terms(parse: Parse, terms: Iterable[str], vocabulary: PretrainedVocabulary) -> TermOccurrences:
    """Return the longest non-overlapping occurrences of `terms` in `parse`."""
    term_set = set(terms)
    single_words = {term for term in term_set if term.removeprefix(VERB_PREFIX).isalpha()}
    term_by_word = [_match_word(word, single_words, vocabulary) for word in parse.words]
    is_match = np.array([term is not None for term in term_by_word], bool)[parse.word_index]
    matches = [(token, token, term_by_word[parse.word_index[token]]) for token in np.flatnonzero(is_match).tolist()]
    matches += _match_phrases(parse, term_set - single_words)
    selected_matches: list[tuple[int, int, str | None]] = []
    for match in sorted(matches, key=lambda match: (match[0], -match[1], match[2] in single_words, match[2])):
        if not selected_matches or match[0] > selected_matches[-1][1]:
            selected_matches.append(match)
    distinct_terms, term_index = factorize(str(term) for _, _, term in selected_matches)
    first_tokens, last_tokens = np.array([match[:2] for match in selected_matches], np.int64).reshape(-1, 2).T
    return TermOccurrences(distinct_terms, term_index, first_tokens, last_tokens)


def _match_word(word: Word, terms: set[str], vocabulary: PretrainedVocabulary) -> str | None:
    """Return the one of `terms` that `word` spells, unless its tag is that of a real homograph."""
    form, lemma, is_tagged_verb = word.form.lower(), word.lemma.lower(), word.pos in ("VERB", "AUX")
    for noun in (lemma, *list_seed_spellings(form)):
        if noun in terms and not (
            is_tagged_verb and VERB_PREFIX + lemma in vocabulary.row_by_term and _is_real_verb(lemma, noun, vocabulary)
        ):
            return None if _is_homograph(word, noun, vocabulary) else noun
    if is_tagged_verb:  # A verb is found with its particle, unless the parser's lemma is wrong.
        is_excluded = VERB_PREFIX + lemma in vocabulary.row_by_term or VERB_PREFIX + lemma in terms
    else:
        is_excluded = word.pos in ("NOUN", "PROPN") and any(map(vocabulary.get_total, (lemma, form)))
    if not is_excluded:
        for stem in (form, *(form.removesuffix(suffix) for suffix in ("s", "es", "d", "ed", "ing"))):
            if VERB_PREFIX + stem in terms:
                return VERB_PREFIX + stem
    return None


def _is_homograph(word: Word, noun: str, vocabulary: PretrainedVocabulary) -> bool:
    """Return whether `word`, which is spelled as `noun`, is a name or a function word instead."""
    noun_count = vocabulary.get_total(noun)
    if word.pos in _FUNCTION_WORD_TAGS:  # "mine" and "who", but not the acronym "WHO".
        return not word.form.isupper() and (noun_count > 0 or word.pos == "PRON")
    is_name = word.pos == "PROPN" and not word.form.islower() and get_usual_forms().get(noun, noun) != noun
    return is_name and noun_count >= _MIN_COMMON_NOUN_COUNT


def _is_real_verb(lemma: str, noun: str, vocabulary: PretrainedVocabulary) -> bool:
    """Return whether `lemma` is a verb more often than the parser's errors on `noun` would make it one."""
    return 50 * vocabulary.get_total(VERB_PREFIX + lemma) > vocabulary.get_total(noun)


def _match_phrases(parse: Parse, terms: set[str]) -> Iterator[tuple[int, int, str | None]]:
    """Yield the first token, the last token and the term of each match. Spaces in a term also match hyphens."""
    if not terms:
        return
    term_by_key = {term.removeprefix(VERB_PREFIX).replace(" ", ""): term for term in sorted(terms)}
    prefixes = {key[:length] for key in term_by_key for length in range(1, len(key) + 1)}
    spellings = [{word.lemma.lower(), *list_seed_spellings(word.form.lower())} for word in parse.words]
    has_prefix = parse.end - parse.start == np.array([len(word.form) + 3 for word in parse.words])[parse.word_index]
    may_start = np.array([not prefixes.isdisjoint(forms) for forms in spellings], bool)[parse.word_index]
    for first_token in np.flatnonzero(may_start | has_prefix).tolist():
        keys = {""}
        for token in range(first_token, parse.sentence_offsets[parse.sentence_index[first_token] + 1]):
            forms = spellings[parse.word_index[token]]
            if has_prefix[token]:
                forms = forms | {prefix + form for prefix in _HIDDEN_PREFIXES for form in forms}
            extended_keys = {key + form for key in keys for form in forms} & prefixes
            for key in extended_keys & term_by_key.keys():
                yield first_token, token, term_by_key[key]
            keys = extended_keys | keys if "-" in forms and token > first_token else extended_keys
            if not keys:
                break
