"""A dependency tree over content words, in which each preposition is collapsed into its object."""

from functools import cached_property

import numpy as np

from eventdb.arrays import Ints, Mask, compute_offsets, concatenate_ranges
from eventdb.parsing.dependents import find_first_dependents, match_heads
from eventdb.parsing.languages.english.event_cues import WORD_LISTS
from eventdb.parsing.parse import Parse

_SUBJECT_RELATIONS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_FUNCTION_RELATIONS = ("punct", "det", "predet", "aux", "auxpass", "case", "cc", "mark", "prt", "neg")
_MAX_CHILD_COUNT = 24  # Bounds the cost of visiting the siblings of every item of a long list.
_MAX_RELATIVE_CLAUSE_DEPTH = 3
_POINTER_JUMP_COUNT = 2  # Resolves chains of up to 4 prepositions.


class ContentTree:
    """The tree of `parse` in which "Leeds" depends on "marched" in "marched in Leeds". Arrays have one row a token.

    Attributes:
        parse: The parse.
        objects: The object of each preposition. Any other token is its own object.
        anchors: The outermost preposition of each object, which has its relation. Any other token is its own anchor.
        heads: Each token's head. A root is its own head.
        relation_index: The index in `parse.relations` of each token's relation to that head.
    """

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        tokens = np.arange(len(parse))
        self.objects: Ints = tokens
        self.anchors: Ints = tokens.copy()
        is_nested = parse.match_tokens("relation", "prep") & parse.match_tokens("pos", "ADP", "SCONJ")[parse.head]
        for is_object in is_nested, parse.match_tokens("relation", "pcomp"), parse.match_tokens("relation", "pobj"):
            self.objects = find_first_dependents(parse.head, is_object, self.objects)
        prepositions = np.flatnonzero(self.objects != tokens)
        self.anchors[self.objects[prepositions]] = prepositions
        for _ in range(_POINTER_JUMP_COUNT):
            self.objects, self.anchors = self.objects[self.objects], self.anchors[self.anchors]
        self.heads = self.objects[parse.head[self.anchors]]
        self.relation_index = parse.relation_index[self.anchors]
        self._index_by_relation = {relation: index for index, relation in enumerate(parse.relations)}

    def match_relations(self, *relations: str) -> Mask:
        """Return a mask of the tokens whose relation in this tree is one of `relations`."""
        is_match = np.zeros(len(self.parse.relations) + 1, bool)
        for relation in relations:
            is_match[self._index_by_relation.get(relation, -1)] = True
        return is_match.take(self.relation_index)

    def match_lists(self, tokens: Ints, list_names: str) -> Mask:
        """Return whether the lemma of each of `tokens` is in one of the `WORD_LISTS` named by `list_names`."""
        return WORD_LISTS.has_any(self._list_bits[tokens], list_names)

    def has_dependent(self, mask: Mask) -> Mask:
        """Return whether each token is the head of a token in `mask`."""
        return match_heads(self.heads, mask)

    def list_children(self, tokens: Ints) -> tuple[Ints, Ints]:
        """Return the content words that depend on `tokens`: the index of each one's head in `tokens`, and its token."""
        offsets, children = self._children
        counts = np.minimum(offsets[tokens + 1] - offsets[tokens], _MAX_CHILD_COUNT)
        return np.repeat(np.arange(len(tokens)), counts), children[concatenate_ranges(offsets[tokens], counts)]

    def find_antecedents(self, tokens: Ints) -> Ints:
        """Return `tokens`, with the antecedent in place of each pronoun that is nested in a relative clause.

        The antecedent of "who" in "a man who they said had fled" is "man".
        """
        is_pronoun = self.parse.match_tokens("lemma", "who", "whom", "which")[tokens]
        if not is_pronoun.any():
            return tokens
        clauses, is_nested = self.heads[tokens], self.match_relations("ccomp", "xcomp", "conj")
        for _ in range(_MAX_RELATIVE_CLAUSE_DEPTH):
            clauses = np.where(is_nested[clauses], self.heads[clauses], clauses)
        # In "officers who asked who had fled", the second pronoun follows the clause's verb and is interrogative.
        starts_clause = (tokens < clauses) | self.match_relations("conj")[self.heads[tokens]]
        is_pronoun &= self.match_relations("relcl")[clauses] & starts_clause
        return np.where(is_pronoun, self.heads[clauses], tokens)

    @cached_property
    def markers(self) -> Ints:
        """The preposition, subordinator or infinitival "to" that introduces each token, or -1."""
        parse = self.parse
        is_subordinator = parse.match_tokens("relation", "mark") | parse.match_tokens("tag", "TO", "WRB")
        return np.where(
            self.anchors != np.arange(len(parse)), self.anchors, find_first_dependents(parse.head, is_subordinator)
        )

    @cached_property
    def is_relative_pronoun(self) -> Mask:
        """Whether each token is a relative pronoun with an antecedent, such as "who" in "nurses who marched"."""
        is_pronoun = self.parse.match_tokens("tag", "WDT", "WP") | self.parse.match_tokens("lemma", "that")
        return is_pronoun & self.match_relations("relcl")[self.heads] & ~self.match_relations(*_FUNCTION_RELATIONS)

    @cached_property
    def has_subject(self) -> Mask:
        """Whether each token has a subject other than a relative pronoun."""
        return self.has_dependent(self.match_relations(*_SUBJECT_RELATIONS) & ~self.is_relative_pronoun)

    @cached_property
    def _list_bits(self) -> Ints:
        return WORD_LISTS.match(self.parse)

    @cached_property
    def _children(self) -> tuple[Ints, Ints]:
        """The offsets and the values of each token's children, as a segmented array."""
        tokens = np.arange(len(self.parse))
        is_child = (self.objects == tokens) & (self.heads != tokens) & ~self.match_relations(*_FUNCTION_RELATIONS)
        children = np.flatnonzero(is_child & ~self.is_relative_pronoun)
        heads = self.heads[children]
        return compute_offsets(np.bincount(heads, minlength=len(tokens))), children[np.argsort(heads, kind="stable")]
