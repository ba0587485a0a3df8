"""English multiword terms: nouns, whose modifiers precede the head and are `compound`s, and phrasal verbs."""

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.parse import Parse

_MAX_NAME_TOKEN_COUNT = 3


def find_noun_compounds(parse: Parse, is_noun: Mask) -> tuple[Ints, Ints]:
    """Return the first and last token indices of each two-noun compound in `parse`, such as "heart attack".

    `is_noun`, with shape `(n_tokens,)`, selects the tokens that can be part of a compound.
    """
    nouns = np.flatnonzero(is_noun)
    is_modifier = _match_compound_modifiers(parse, is_noun)
    last_tokens = nouns[is_modifier[nouns - 1] & (parse.head[nouns - 1] == nouns)]
    return last_tokens - 1, last_tokens


def find_proper_names(parse: Parse, is_noun: Mask) -> tuple[Ints, Ints]:
    """Return the first and last token indices of each name in `parse`, such as "Leeds" or "New York".

    `is_noun`, with shape `(n_tokens,)`, selects the tokens that can be part of a name. A long name is truncated to its
    last `_MAX_NAME_TOKEN_COUNT` tokens.
    """
    is_modifier = _match_compound_modifiers(parse, is_noun)
    first_tokens = last_tokens = np.flatnonzero(is_noun & ~is_modifier)
    for _ in range(_MAX_NAME_TOKEN_COUNT - 1):
        previous_tokens = first_tokens - 1
        is_in_name = is_modifier[previous_tokens] & (parse.head[previous_tokens] <= last_tokens) & (first_tokens > 0)
        first_tokens = np.where(is_in_name, previous_tokens, first_tokens)
    return first_tokens, last_tokens


def find_particles(parse: Parse) -> Ints:
    """Return the index of each token's particle, such as "out" for "walked" in "walked out", or -1."""
    particle_tokens = np.flatnonzero(parse.match_tokens("relation", "prt"))
    particles = np.full(len(parse), -1)
    particles[parse.head[particle_tokens]] = particle_tokens
    return particles


def _match_compound_modifiers(parse: Parse, is_noun: Mask) -> Mask:
    return is_noun & parse.match_tokens("relation", "compound") & (parse.head > np.arange(len(parse)))
