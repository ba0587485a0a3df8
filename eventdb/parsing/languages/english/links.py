"""Logical dependencies, which are the same for the active, passive and other paraphrases of a clause."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints, Mask, factorize
from eventdb.parsing.languages.english.grammar import match_copular_predicates
from eventdb.parsing.parse import Parse

PREPOSITION_PREFIX = "prep_"
"""The start of each relation whose name contains a word of the text: the lemma of a preposition."""

# The logical relations that only rename the parser's labels, with the same head and dependent.
_LABELS_BY_DIRECT_RELATION = {
    "object": ("dobj", "nsubjpass"),
    "indirect_object": ("dative",),
    "complement": ("oprd",),
    "apposition": ("appos",),
    "modifier": ("amod", "compound", "nmod", "nummod"),
    "possessor": ("poss",),
    "adverbial": ("npadvmod",),
}
_POINTER_JUMP_COUNT = 5  # Resolves chains of up to 2**5 conjunctions.


@dataclass(frozen=True)
class Links:
    """The logical dependencies of a parse. Each array has shape `(n_links,)`.

    Attributes:
        relations: Every logical relation, whether or not it occurs, and then `prep_LEMMA` for each preposition.
        relation_index: Each link's index in `relations`.
        head: The token index of each link's head.
        dependent: The token index of each link's dependent.
    """

    relations: list[str]
    relation_index: Ints
    head: Ints
    dependent: Ints

    def find_first_dependents(self, relation: str, token_count: int) -> Ints:
        """Return for each of the parse's `token_count` tokens its first dependent by `relation`, or -1."""
        first_dependents = np.full(token_count, token_count)
        has_relation = self.relation_index == self.relations.index(relation)
        np.minimum.at(first_dependents, self.head[has_relation], self.dependent[has_relation])
        return np.where(first_dependents < token_count, first_dependents, -1)


class _LinkRule(NamedTuple):
    """For each token i in `mask`, a link from `heads[i]` to `dependents[i]`. Each array has shape `(n_tokens,)`."""

    relation: str
    mask: Mask
    heads: Ints
    dependents: Ints


class _ResolvedTree:
    """A parse with conjuncts and relative pronouns resolved. Each array has shape `(n_tokens,)`.

    Attributes:
        is_conjunct: Whether each token is a conjunct other than the first.
        heads: Each token's head. A conjunct has the head and the label of the first conjunct: in "they feared strikes
            and riots", both nouns are objects of "feared".
        referents: The token that each token refers to: itself or, for a relative pronoun, the noun that its clause
            modifies. In "the strike that ended", "that" refers to "strike".
    """

    def __init__(self, parse: Parse) -> None:
        tokens = np.arange(len(parse))
        self._parse = parse
        self.is_conjunct = parse.match_tokens("relation", "conj")
        self._first_conjuncts = np.where(self.is_conjunct, parse.head, tokens)
        for _ in range(_POINTER_JUMP_COUNT):
            self._first_conjuncts = self._first_conjuncts[self._first_conjuncts]
        self.heads = parse.head[self._first_conjuncts]
        is_relative_pronoun = parse.match_tokens("tag", "WDT", "WP") & self.has_label("relcl")[self.heads]
        self.referents = np.where(is_relative_pronoun, self.heads[self.heads], tokens)

    def has_label(self, *labels: str) -> Mask:
        """Return whether each token, or its first conjunct, has one of the dependency `labels`."""
        return self._parse.match_tokens("relation", *labels)[self._first_conjuncts]


def extract_links(parse: Parse) -> Links:
    """Return the logical dependencies of `parse`.

    Passives, copulas, relative clauses and conjunctions are normalized. A preposition is collapsed into the relation
    of its object: "slept during the war" gives `(slept, prep_during, war)`.
    """
    tree = _ResolvedTree(parse)
    is_prepositional_object = tree.has_label("pobj", "pcomp")
    is_passive_agent = is_prepositional_object & tree.has_label("agent")[tree.heads]
    rules = _build_link_rules(parse, tree, is_passive_agent)

    object_tokens = np.flatnonzero(is_prepositional_object & ~is_passive_agent)
    preposition_tokens = tree.heads[object_tokens]
    preposition_words, preposition_indices = np.unique(parse.word_index[preposition_tokens], return_inverse=True)
    preposition_relations = [
        f"{PREPOSITION_PREFIX}{parse.words[index].lemma.lower()}" for index in preposition_words.tolist()
    ]

    relations, relation_codes = factorize([rule.relation for rule in rules] + preposition_relations)
    rule_codes, preposition_codes = relation_codes[: len(rules)], relation_codes[len(rules) :]
    link_counts = [np.count_nonzero(rule.mask) for rule in rules]
    relation_index = np.concatenate([np.repeat(rule_codes, link_counts), preposition_codes[preposition_indices]])
    heads = np.concatenate([*(rule.heads[rule.mask] for rule in rules), tree.heads[preposition_tokens]])
    dependents = np.concatenate([*(rule.dependents[rule.mask] for rule in rules), tree.referents[object_tokens]])
    is_self_loop = heads == dependents
    return Links(relations, relation_index[~is_self_loop], heads[~is_self_loop], dependents[~is_self_loop])


def _build_link_rules(parse: Parse, tree: _ResolvedTree, is_passive_agent: Mask) -> list[_LinkRule]:
    """Return the rules for every relation except the collapsed prepositions."""
    tokens = np.arange(len(parse))
    is_adposition = parse.match_tokens("pos", "ADP")

    is_predicate = match_copular_predicates(parse)
    predicate_by_copula = np.full(len(parse), -1)
    predicate_by_copula[parse.head[is_predicate]] = tokens[is_predicate]
    head_predicates = predicate_by_copula[tree.heads]
    is_subject, has_copular_head = tree.has_label("nsubj"), head_predicates >= 0

    # A participial clause takes the noun that it modifies as an argument: "men running", "bridges destroyed".
    is_noun_clause = tree.has_label("acl")
    is_active_clause = is_noun_clause & parse.match_tokens("tag", "VBG")
    is_passive_clause = is_noun_clause & parse.match_tokens("tag", "VBN")

    return [
        *(
            _LinkRule(relation, tree.has_label(*labels) & ~is_adposition, tree.heads, tree.referents)
            for relation, labels in _LABELS_BY_DIRECT_RELATION.items()
        ),
        _LinkRule("subject", is_subject & ~has_copular_head, tree.heads, tree.referents),
        _LinkRule("subject", is_passive_agent, tree.heads[tree.heads], tokens),
        _LinkRule("subject", is_active_clause, tokens, tree.heads),
        _LinkRule("object", is_passive_clause, tokens, tree.heads),
        _LinkRule("clause", is_noun_clause & ~is_active_clause & ~is_passive_clause, tree.heads, tokens),
        _LinkRule("predicate", is_subject & has_copular_head, head_predicates, tree.referents),
        _LinkRule("conjunction", tree.is_conjunct, parse.head, tokens),
    ]
