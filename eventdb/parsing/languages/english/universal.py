"""Conversion of Universal Dependencies trees to the label scheme of spaCy's English parsers, which eventdb uses."""

from eventdb.documents import Token

_LABEL_BY_UNIVERSAL_RELATION = {
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubjpass",
    "aux:pass": "auxpass",
    "nmod:poss": "poss",
    "nmod:tmod": "npadvmod",
    "nmod:npmod": "npadvmod",
    "nmod:unmarked": "npadvmod",
    "obl": "npadvmod",
    "acl:relcl": "relcl",
    "compound:prt": "prt",
    "det:predet": "predet",
    "cc:preconj": "preconj",
    "flat": "compound",
    "discourse": "intj",
}
# The dependents of a predicate that belong to its clause, and are therefore reattached to the copula.
_CLAUSE_RELATIONS = {"nsubj", "csubj", "expl", "aux", "mark", "advcl", "punct", "parataxis", "discourse", "cc"}
# The label of a preposition, by the relation of its phrase, where it is not `prep`.
_PREPOSITION_LABELS = {"obl:agent": "agent", "ROOT": "ROOT", "conj": "conj"}


def convert_universal_sentence(sentence: list[Token]) -> list[Token]:
    """Return `sentence` with spaCy's English labels, and with copulas and prepositions as the heads of phrases."""
    tree = _MutableTree(sentence)
    _promote_copulas(sentence, tree)
    _promote_prepositions(sentence, tree)
    return [
        token._replace(head=head - index, relation=_convert_relation(relation, token))
        for index, (token, head, relation) in enumerate(zip(sentence, tree.heads, tree.relations, strict=True))
    ]


class _MutableTree:
    """The absolute head index and the relation of each token of a sentence."""

    def __init__(self, sentence: list[Token]) -> None:
        self.heads = [index + token.head for index, token in enumerate(sentence)]
        self.relations = [token.relation for token in sentence]

    def promote_token(self, index: int, relation: str, demoted_relation: str) -> None:
        """Swap token `index`, which gets `relation`, with its head, which gets `demoted_relation`."""
        head = self.heads[index]
        is_head_root = self.heads[head] == head
        self.heads[index] = index if is_head_root else self.heads[head]
        self.heads[head] = index
        self.relations[index], self.relations[head] = relation, demoted_relation


def _promote_copulas(sentence: list[Token], tree: _MutableTree) -> None:
    for index, token in enumerate(sentence):
        if token.relation != "cop" or token.head == 0:
            continue
        predicate = tree.heads[index]
        for dependent, relation in enumerate(tree.relations):
            is_dependent = tree.heads[dependent] == predicate and dependent != predicate
            if is_dependent and _strip_subtype(relation) in _CLAUSE_RELATIONS:
                tree.heads[dependent] = index
        predicate_label = "acomp" if sentence[predicate].pos == "ADJ" else "attr"
        tree.promote_token(index, tree.relations[predicate], demoted_relation=predicate_label)


def _promote_prepositions(sentence: list[Token], tree: _MutableTree) -> None:
    for index, token in enumerate(sentence):
        if token.relation != "case" or token.pos == "PART" or token.head == 0:  # PART is the possessive "'s".
            continue
        phrase_relation = tree.relations[tree.heads[index]]
        if phrase_relation != "pobj":  # Only the first of several prepositions is promoted, as in "out of town".
            tree.promote_token(index, _PREPOSITION_LABELS.get(phrase_relation, "prep"), demoted_relation="pobj")


def _convert_relation(relation: str, token: Token) -> str:
    if relation == "advmod" and token.lemma in ("not", "never"):
        return "neg"
    if relation == "mark" and token.pos == "PART":
        return "aux"
    if relation == "xcomp" and token.pos in ("NOUN", "PROPN", "ADJ"):
        return "oprd"
    base_relation = _strip_subtype(relation)
    return _LABEL_BY_UNIVERSAL_RELATION.get(relation) or _LABEL_BY_UNIVERSAL_RELATION.get(base_relation, base_relation)


def _strip_subtype(relation: str) -> str:
    return relation.partition(":")[0]
