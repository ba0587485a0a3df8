"""The cues of each token: its auxiliaries, negations, markers and other modifiers, as the bits of an integer."""

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.dependents import find_last_dependents
from eventdb.parsing.languages.english.factuality.lexicon import Lexicon
from eventdb.parsing.parse import Parse
from eventdb.parsing.patterns import merge_bits

MAX_CONJUNCT_COUNT = 8
"""The length of a coordination beyond which conjuncts share nothing with the first."""

_VERB_GROUP_CUES = """
    auxiliary past_auxiliary present_auxiliary modal to perfect will would can should past imperative
    question"""
_NOUN_PHRASE_CUES = "no definite indefinite planned"


class TokenCues:
    """The cues of the tokens of `parse`.

    Attributes:
        own_bits: The patterns that each token itself matches.
        bits: The cues of each token.
    """

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self._parse = parse
        self._has_any = lexicon.patterns.has_any
        self._get_bits = lexicon.patterns.get_bits
        self.own_bits = lexicon.patterns.match(parse)
        self._discard_idiomatic_negations()
        is_dependent = parse.head != np.arange(len(parse))
        dependent_bits = (self.own_bits & ~lexicon.token_cue_bits) * is_dependent
        self.bits = self.own_bits & lexicon.token_cue_bits | merge_bits(parse.head, dependent_bits, len(parse))
        self._add_derived_cues()
        self._share_among_conjuncts()

    def has_any(self, names: str, tokens: Ints | slice = slice(None)) -> Mask:
        """Return whether each of `tokens` has one of the cues `names`."""
        return self._has_any(self.bits[tokens], names)

    def matches_any(self, names: str) -> Mask:
        """Return whether each token itself matches one of the patterns `names`."""
        return self._has_any(self.own_bits, names)

    def add(self, name: str, tokens: Ints | Mask) -> None:
        """Give the cue `name` to `tokens`."""
        self.bits[tokens] |= self._get_bits(name)

    def _discard_idiomatic_negations(self) -> None:
        """Discard the negation in phrases such as "not only" and "no fewer"."""
        (tokens,) = self.matches_any("idiom")[1:].nonzero()
        tokens = tokens[self._parse.sentence_index[tokens] == self._parse.sentence_index[tokens + 1]]
        self.own_bits[tokens] &= ~self._get_bits("not no negative_pronoun")

    def _add_derived_cues(self) -> None:
        head = self._parse.head
        self.bits[self.has_any("indefinite no")] &= ~self._get_bits("definite")
        is_present_perfect = self.has_any("present_perfect") & ~self.has_any("modal to")
        self.add("past", (self.has_any("past_verb past_auxiliary") & ~self.has_any("modal to")) | is_present_perfect)

        is_negated = self.has_any("not")
        is_negative_phrase = self.has_any("no negative_pronoun") | (is_negated & self.has_any("indefinite longer"))
        self.add("negation", is_negated)
        self.add("negation", head[is_negative_phrase & self.has_any("argument longer")])

        is_future_time = self.has_any("time_noun") & self.has_any("next") & ~self.has_any("definite")
        self.add("future_time", self.has_any("tomorrow"))
        self.add("future_time", head[is_future_time])

        subject_by_head = find_last_dependents(head, self.matches_any("subject"))
        (auxiliaries,) = self.matches_any("past_auxiliary present_auxiliary modal").nonzero()
        verbs = head[auxiliaries]
        inverted_verbs = verbs[(auxiliaries < subject_by_head[verbs]) & (subject_by_head[verbs] < verbs)]
        is_question = self.has_any("question_mark")
        is_question[inverted_verbs] |= ~self.has_any("negation", inverted_verbs)  # "Nor did they march" is a statement.
        self.add("question", is_question & ~(self.has_any("question_word") & self.has_any("past")))

        is_bare = ~self.has_any("subject modal to past")
        self.add("imperative", self.has_any("root") & self.has_any("base_form") & is_bare)

    def _share_among_conjuncts(self) -> None:
        """Copy cues to each conjunct from the preceding one, as in "will not march or strike"."""
        (conjuncts,) = self.has_any("conjunct").nonzero()
        parents = self._parse.head[conjuncts]
        self.add("negation", conjuncts[self.has_any("nor", parents)])
        has_determiner = self.has_any("definite indefinite no", conjuncts)
        is_noun = self.has_any("noun", conjuncts) & (has_determiner | self.has_any("noun", parents))
        has_subject = self.has_any("subject", conjuncts)
        is_finite = self.has_any("auxiliary past_verb present_verb", conjuncts)
        shares_verb_group = ~is_noun & ~has_subject & ~is_finite
        is_contrast = self.has_any("but", parents)
        shared_bits = (
            shares_verb_group * self._get_bits(_VERB_GROUP_CUES)
            | (shares_verb_group & ~is_contrast) * self._get_bits("negation")
            | (~has_subject & self.has_any("or", parents)) * self._get_bits("negation")
            | ~has_subject * self._get_bits("hedge")
            | ~is_contrast * self._get_bits("if")
            | (is_noun & ~has_determiner) * self._get_bits(_NOUN_PHRASE_CUES)
        )
        for _ in range(MAX_CONJUNCT_COUNT):
            new_bits = self.bits[parents] & shared_bits & ~self.bits[conjuncts]
            if not new_bits.any():
                break
            self.bits[conjuncts] |= new_bits
