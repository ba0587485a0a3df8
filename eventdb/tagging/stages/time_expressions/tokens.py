"""Look-up of single tokens near an expression."""

from eventdb.parsing.parse import Parse, Word
from eventdb.tagging.stages.time_expressions.grammar import load_grammar
from eventdb.tagging.stages.time_expressions.matcher import Match

_MODIFIER_RELATIONS = ("nummod", "compound", "nmod", "amod", "appos")
_QUOTATION_MARKS = frozenset(['"', "“", "”", "``", "''"])
_MAX_QUOTATION_TOKEN_COUNT = 80


def get_word(parse: Parse, token: int) -> Word:
    """Return the word type of `token`."""
    return parse.words[parse.word_index.item(token)]


def get_relation(parse: Parse, token: int) -> str:
    """Return the dependency relation of `token` to its head."""
    return parse.relations[parse.relation_index.item(token)]


def find_root(parse: Parse, match: Match) -> int:
    """Return the last token of `match` whose head is outside it, or its last token if it has no such head."""
    tokens = range(match.last_token, match.first_token - 1, -1)
    return next((token for token in tokens if parse.head.item(token) not in tokens), match.last_token)


def is_modifier(parse: Parse, match: Match) -> bool:
    """Return whether `match` modifies a noun, as in "the 1919 treaty"."""
    return get_relation(parse, find_root(parse, match)) in _MODIFIER_RELATIONS


def get_preceding_form(parse: Parse, match: Match) -> str:
    """Return the lower-cased token before `match`, or an empty string if `match` starts a sentence."""
    token = match.first_token
    if parse.sentence_offsets.item(parse.sentence_offsets.searchsorted(token)) == token:
        return ""
    return get_word(parse, token - 1).form.lower()


def count_sentence_breaks(parse: Parse, first: Match, second: Match) -> int:
    """Return the number of sentence boundaries between `first` and `second`, which follows it."""
    first_index, second_index = parse.sentence_offsets.searchsorted([first.last_token, second.first_token], "right")
    return int(second_index - first_index)


def is_range(parse: Parse, first: Match, second: Match) -> bool:
    """Return whether at most a word such as "to" or "and" separates `first` from `second`, which follows it."""
    gap = second.first_token - first.last_token
    if gap != 2:
        return gap < 2 and count_sentence_breaks(parse, first, second) == 0
    return "range_word" in load_grammar().classes_by_word.get(get_word(parse, first.last_token + 1).form.lower(), ())


def is_quoted(parse: Parse, token: int) -> bool:
    """Return whether the last quotation mark before `token` opens a quotation: only a space precedes the mark."""
    document_start = int(parse.document_offsets[parse.document_offsets.searchsorted(token, "right") - 1])
    for index in range(token - 1, max(token - _MAX_QUOTATION_TOKEN_COUNT, document_start) - 1, -1):
        if get_word(parse, index).form in _QUOTATION_MARKS:
            is_attached = parse.end[index] == parse.start[index + 1]
            return bool(is_attached and (index == document_start or parse.end[index - 1] < parse.start[index]))
    return False
