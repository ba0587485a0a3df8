"""Alignment of predicted spans with words: punctuation and addresses are not events, and `re-elected` is one."""

from dataclasses import replace

import numpy as np

from eventdb.arrays import Ints, Mask, find_run_offsets
from eventdb.parsing.languages.english.orthography import PREFIXES
from eventdb.parsing.markup import ADDRESS_PATTERN
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans


def align_with_words(parse: Parse, spans: Spans) -> Spans:
    """Return `spans` without those that have no word, and with one span for the parts of a hyphenated word.

    The tokenizer splits at hyphens, and the parser often gives each part of a verb the verb's tag. Parts are joined if
    the first is a prefix, or if the hyphen itself was predicted. The last predicted part supplies the class and score.
    """
    if not spans.labels:
        return spans
    is_word = np.array([_is_word(word.form) for word in parse.words])
    is_hyphen = _find_inner_hyphens(parse, is_word)
    is_predicted = np.zeros(len(parse), bool)
    is_predicted[spans.first_token] = is_predicted[spans.last_token] = True
    hyphens = np.flatnonzero(is_hyphen)
    follows_prefix = np.array([parse.words[index].form.lower() in PREFIXES for index in parse.word_index[hyphens - 1]])
    joining_hyphens = hyphens[is_predicted[hyphens] | follows_prefix.astype(bool)]

    spans = spans.select(is_word[parse.word_index[spans.first_token]] | is_word[parse.word_index[spans.last_token]])
    if not len(joining_hyphens) or not spans.labels:
        return spans
    word_offsets = _find_word_offsets(len(parse), joining_hyphens)
    first_tokens = word_offsets[word_offsets.searchsorted(spans.first_token, "right") - 1]
    last_tokens = word_offsets[word_offsets.searchsorted(spans.last_token, "right")] - 1
    group_offsets = find_run_offsets(np.cumsum(np.append(True, first_tokens[1:] > last_tokens[:-1])))
    is_last_of_group = np.isin(np.arange(len(first_tokens)), group_offsets[1:] - 1)
    joined_spans = replace(spans, last_token=last_tokens).select(is_last_of_group)
    return replace(joined_spans, first_token=first_tokens[group_offsets[:-1]])


def _is_word(form: str) -> bool:
    return form.isalpha() or (any(map(str.isalnum, form)) and not ADDRESS_PATTERN.match(form))


def _find_inner_hyphens(parse: Parse, is_word: Mask) -> Mask:
    """Return a mask of the hyphen tokens that touch a word of the same sentence on each side."""
    is_hyphen = np.array([word.form == "-" for word in parse.words])[parse.word_index]
    is_hyphen[parse.sentence_offsets[:-1]] = is_hyphen[parse.sentence_offsets[1:] - 1] = False
    tokens = np.flatnonzero(is_hyphen)
    is_hyphen[tokens] = (
        (parse.end[tokens - 1] == parse.start[tokens])
        & (parse.end[tokens] == parse.start[tokens + 1])
        & is_word[parse.word_index[tokens - 1]]
        & is_word[parse.word_index[tokens + 1]]
    )
    return is_hyphen


def _find_word_offsets(token_count: int, joining_hyphens: Ints) -> Ints:
    """Return the first token of each word and then `token_count`, if each of `joining_hyphens` joins two tokens."""
    starts_word = np.ones(token_count + 1, bool)
    starts_word[joining_hyphens] = starts_word[joining_hyphens + 1] = False
    return np.flatnonzero(starts_word)
