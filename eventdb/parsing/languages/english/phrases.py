"""The heads of phrases, by the conventions of Universal Dependencies, and their extents."""

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.dependents import find_first_dependents
from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.names import Names
from eventdb.parsing.parse import Parse

_DELIMITER_PAIRS = (("(", ")"), ("[", "]"), ('"', '"'))


def find_phrase_heads(tree: ContentTree, names: Names) -> Ints:
    """Return the head that Universal Dependencies gives the phrase of each token of `tree`.

    That is the predicate of a copula, the currency symbol of an amount, and the given name of a person.
    """
    parse = tree.parse
    tokens = np.arange(len(parse))
    is_surname = parse.match_tokens("pos", "PROPN") & (names.place_starts < 0)
    is_given_name = names.is_given_name & parse.match_tokens("relation", "compound") & is_surname[parse.head]
    is_currency = parse.match_tokens("tag", "$") & parse.match_tokens("relation", "nmod", "quantmod")
    nominal_heads = find_first_dependents(parse.head, is_given_name | is_currency, tokens)

    is_copula = parse.match_tokens("lemma", "be")
    is_copula[parse.head[parse.match_tokens("relation", "expl")]] = False
    follows_copula = is_copula[parse.head] & (parse.head < tokens)
    predicates = find_first_dependents(parse.head, follows_copula & parse.match_tokens("relation", "prep"), tokens)
    predicates = find_first_dependents(
        parse.head, is_copula[parse.head] & parse.match_tokens("relation", "attr", "acomp"), predicates
    )
    return nominal_heads[nominal_heads[tree.objects[predicates]]]


def find_phrase_extents(parse: Parse, roots: Ints, lower_bounds: Ints, upper_bounds: Ints) -> tuple[Ints, Ints]:
    """Return the first and the last token of the phrase of each of `roots`.

    A phrase is the root with the whole subtrees of those dependents that lie strictly between its `lower_bounds` and
    `upper_bounds`. It does not end with a relative clause that a comma sets off, and its edges have no unpaired
    punctuation, conjunction, complementizer "that" or possessive ending.
    """
    tokens = np.arange(len(parse))
    is_punctuation = parse.match_tokens("pos", "PUNCT", "SPACE") | parse.match_tokens("relation", "punct")
    is_complementizer = parse.match_tokens("relation", "mark") & parse.match_tokens("lemma", "that")
    is_content = ~(is_punctuation | is_complementizer | parse.match_tokens("relation", "cc", "case"))
    first_tokens = _find_edges(parse, is_content, np.minimum)
    is_content &= ~(parse.match_tokens("relation", "relcl") & parse.match_tokens("tag", ",")[first_tokens - 1])
    last_tokens = _find_edges(parse, is_content, np.maximum)

    # With a root in the high digits and an edge in the low digits, one search finds the nearest edge within a bound.
    is_root = np.zeros(len(parse), bool)
    is_root[roots] = True
    dependents = tokens[is_content & is_root[parse.head] & (parse.head != tokens)]
    root_keys, head_keys = roots * len(parse), parse.head[dependents].astype(np.int64) * len(parse)
    first_keys = np.sort(np.append(head_keys + first_tokens[dependents], root_keys + roots))
    last_keys = np.sort(np.append(head_keys + last_tokens[dependents], root_keys + roots))
    first_tokens = first_keys[first_keys.searchsorted(root_keys + lower_bounds, "right")] - root_keys
    last_tokens = last_keys[last_keys.searchsorted(root_keys + upper_bounds) - 1] - root_keys
    return _close_delimiters(parse, first_tokens, last_tokens)


def _find_edges(parse: Parse, is_content: Mask, select: np.ufunc) -> Ints:
    """Return the first or the last token of each token's subtree of content words, by pointer jumping."""
    edges = np.arange(len(parse))
    select.at(edges, parse.head[is_content], np.flatnonzero(is_content))
    while ((next_edges := edges[edges]) != edges).any():
        edges = next_edges
    return edges


def _close_delimiters(parse: Parse, first_tokens: Ints, last_tokens: Ints) -> tuple[Ints, Ints]:
    """Extend each phrase over an adjacent bracket or quotation mark whose counterpart is inside the phrase."""
    for opener, closer in _DELIMITER_PAIRS:
        is_delimiter = parse.match_tokens("lemma", opener, closer)
        if not is_delimiter.any():
            continue
        counts = np.cumsum(is_delimiter)
        is_open = (counts[last_tokens] - counts[first_tokens]) % 2 == 1
        sentences = parse.sentence_index[first_tokens]
        precedes_closer = np.append(parse.match_tokens("lemma", closer), False)[last_tokens + 1]
        extends_right = is_open & precedes_closer & (last_tokens + 1 < parse.sentence_offsets[sentences + 1])
        follows_opener = parse.match_tokens("lemma", opener)[first_tokens - 1]
        extends_left = is_open & ~extends_right & follows_opener & (first_tokens > parse.sentence_offsets[sentences])
        first_tokens, last_tokens = first_tokens - extends_left, last_tokens + extends_right
    return first_tokens, last_tokens
