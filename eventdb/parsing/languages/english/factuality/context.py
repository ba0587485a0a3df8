"""The tokens around an event that bear on its factuality, by role."""

import numpy as np

from eventdb.arrays import Ints
from eventdb.parsing.languages.english.factuality.derivation import Derivation
from eventdb.parsing.parse import Parse
from eventdb.parsing.patterns import TokenPatterns

_RELATIONS_BY_DEPENDENT = {
    "subject": ("nsubj", "nsubjpass", "expl"),
    "auxiliary": ("aux", "auxpass"),
    "marker": ("mark",),
    "object": ("dobj", "acomp", "attr"),
    "adverb": ("advmod", "npadvmod", "intj"),
    "negation": ("neg",),
    "complement": ("ccomp", "xcomp"),
    "adverbial clause": ("advcl",),
}
_DEPENDENT_INDEX_BY_RELATION = {
    relation: index for index, relations in enumerate(_RELATIONS_BY_DEPENDENT.values()) for relation in relations
}
_PREDECESSOR_PATTERNS = TokenPatterns(
    {
        "preceding finite verb": {"tag": "MD VBD VBP VBZ"},
        "preceding modal": {"tag": "MD"},
        "preceding verb": {"pos": "VERB"},
        "preceding pronoun": {"tag": "PRP"},
        "preceding conditional": {"form": "if unless whether"},
    }
)
_OFFSET_BY_NEIGHBOR = {"second previous word": -2, "previous word": -1, "next word": 1, "second next word": 2}


def find_context_tokens(parse: Parse, derivation: Derivation) -> dict[str, Ints]:
    """Return for each role its token for each event of `derivation`, or -1 if the event's sentence has none."""
    events, governors, second_governors = derivation.tokens[:3]
    sentences = parse.sentence_index[events]
    first_tokens, last_tokens = parse.sentence_offsets[sentences], parse.sentence_offsets[sentences + 1] - 1
    tokens_by_role = {
        "event": events,
        "governor": np.where(governors == events, -1, governors),
        "second governor": np.where(second_governors == governors, -1, second_governors),
        "main verb": derivation.tokens[-1],
        "first word": first_tokens,
        "last word": last_tokens,
    }

    dependents = _tabulate_dependents(parse)
    tokens_by_role |= zip(_RELATIONS_BY_DEPENDENT, dependents[:, events], strict=True)
    for head_role, role in ("governor", "subject"), ("governor", "auxiliary"), ("adverbial clause", "marker"):
        kind = list(_RELATIONS_BY_DEPENDENT).index(role)
        tokens_by_role[f"{head_role}'s {role}"] = dependents[kind, tokens_by_role[head_role]]

    neighbors = np.array(
        [events + offset for offset in _OFFSET_BY_NEIGHBOR.values()] + _find_predecessors(parse, events)
    )
    neighbors[(neighbors < first_tokens) | (neighbors > last_tokens)] = -1
    tokens_by_role |= zip([*_OFFSET_BY_NEIGHBOR, *_PREDECESSOR_PATTERNS.bits], neighbors, strict=True)
    return tokens_by_role


def _tabulate_dependents(parse: Parse) -> Ints:
    """Return each token's first dependent of each kind, or -1, with shape `(n_kinds, n_tokens + 1)`.

    This takes one pass, where `find_first_dependents` would take one for each kind.
    """
    relation_kinds = [_DEPENDENT_INDEX_BY_RELATION.get(relation, -1) for relation in parse.relations]
    kinds = np.array(relation_kinds, np.int64)[parse.relation_index]
    (tokens,) = (kinds >= 0).nonzero()
    dependents = np.full((len(_RELATIONS_BY_DEPENDENT), len(parse) + 1), len(parse), np.int32)
    np.minimum.at(dependents, (kinds[tokens], parse.head[tokens]), tokens.astype(np.int32))
    dependents[dependents == len(parse)] = -1
    return dependents


def _find_predecessors(parse: Parse, tokens: Ints) -> list[Ints]:
    """Return for each pattern the last match before each of `tokens`. It is -1 if there is none."""
    bits = _PREDECESSOR_PATTERNS.match(parse)
    matches_by_pattern = [(bits & bit).nonzero()[0] for bit in _PREDECESSOR_PATTERNS.bits.values()]
    return [np.concatenate([[-1], matches])[matches.searchsorted(tokens)] for matches in matches_by_pattern]
