"""TimeML's part of speech, tense, aspect and polarity of an event, derived from the parse by rules."""

from functools import lru_cache
from typing import TypedDict

import numpy as np

from eventdb.arrays import Ints, Mask, factorize
from eventdb.parsing.parse import Parse
from eventdb.parsing.patterns import TokenPatterns, merge_bits

_POS_PATTERNS = {
    "VERB": {"pos": "VERB AUX"},
    "NOUN": {"pos": "NOUN PROPN"},
    "ADJECTIVE": {"pos": "ADJ"},
    "PREPOSITION": {"pos": "ADP"},
}
_INFLECTION_PATTERNS = {
    "past": {"tag": "VBD"},
    "present": {"tag": "VBP VBZ"},
    "present_participle": {"tag": "VBG"},
    "past_participle": {"tag": "VBN"},
}
_AUXILIARY_PATTERNS = {
    "to": {"tag": "TO"},
    "modal": {"tag": "MD"},
    "will": {"lemma": "will shall 'll"},
    "have": {"lemma": "have 've"},
    "be": {"lemma": "be"},
}
_PATTERNS = TokenPatterns(
    {
        **_POS_PATTERNS,
        **_INFLECTION_PATTERNS,
        **_AUXILIARY_PATTERNS,
        "auxiliary": {"relation": "aux auxpass"},
        "conjoined_verb": {"relation": "conj", "pos": "VERB AUX"},
        "predicate": {"relation": "acomp attr"},
        "open_complement": {"relation": "xcomp"},
        "going": {"lemma": "go", "tag": "VBG"},
        "negation": {"relation": "neg"},
        "negative_determiner": {"relation": "det", "lemma": "no"},
    }
)
_POS_BITS = _PATTERNS.get_bits(" ".join(_POS_PATTERNS))
_MAIN_TOKEN_BITS = _PATTERNS.get_bits(" ".join(["VERB", *_INFLECTION_PATTERNS]))
_AUXILIARY_BITS = _PATTERNS.get_bits(" ".join([*_INFLECTION_PATTERNS, *_AUXILIARY_PATTERNS, "auxiliary"]))


class InstanceAttributes(TypedDict):
    """The attributes of a TimeML `MAKEINSTANCE` element."""

    pos: str
    tense: str
    aspect: str
    polarity: str


def compute_instance_attributes(parse: Parse, head_tokens: Ints) -> list[InstanceAttributes]:
    """Return the TimeML attributes of each event in `parse`, given the token indices `head_tokens` of their heads."""
    instances, instance_index = factorize_instance_attributes(parse, head_tokens)
    return [instances[index].copy() for index in instance_index.tolist()]


def factorize_instance_attributes(parse: Parse, head_tokens: Ints) -> tuple[list[InstanceAttributes], Ints]:
    """Return a short list of attributes, which must not be modified, and the index in it of each of `head_tokens`."""
    bits = _PATTERNS.match(parse)
    auxiliary_bits = merge_bits(parse.head, (bits & _AUXILIARY_BITS) * _has_any(bits, "auxiliary"), len(parse))
    main_tokens = _find_main_tokens(parse, head_tokens, bits, auxiliary_bits)
    follows_going = _has_any(bits[main_tokens], "open_complement") & _has_any(bits[parse.head[main_tokens]], "going")
    is_negated = np.zeros(len(parse), bool)
    is_negated[parse.head[_has_any(bits, "negation negative_determiner")]] = True
    verb_groups, group_index = factorize(
        zip(
            (bits[head_tokens] & _POS_BITS).tolist(),
            (bits[main_tokens] & _MAIN_TOKEN_BITS).tolist(),
            (auxiliary_bits[main_tokens] | follows_going * _PATTERNS.bits["going"]).tolist(),
            (is_negated[main_tokens] | is_negated[head_tokens]).tolist(),
            strict=True,
        )
    )
    return [_classify_verb_group(*verb_group) for verb_group in verb_groups], group_index


def match_copular_predicates(parse: Parse) -> Mask:
    """Return a mask of the tokens of `parse` that are a nominal or adjectival complement of "be"."""
    return parse.match_tokens("relation", "acomp", "attr") & parse.match_tokens("lemma", "be")[parse.head]


def _has_any(bits: Ints, pattern_names: str) -> Mask:
    return (bits & _PATTERNS.get_bits(pattern_names)).astype(bool)


def _find_main_tokens(parse: Parse, head_tokens: Ints, bits: Ints, auxiliary_bits: Ints) -> Ints:
    """Return the token that determines the tense and aspect of each of `head_tokens`.

    It is the copula if the event is its predicate, the preceding conjunct if the event is a verb that shares that
    conjunct's auxiliaries, and otherwise the event's head token.
    """
    parents = parse.head[head_tokens]
    event_bits, parent_bits = bits[head_tokens], bits[parents]
    is_conjoined_verb = _has_any(event_bits, "conjoined_verb") & _has_any(parent_bits, "VERB")
    shares_auxiliaries = is_conjoined_verb & ~_has_any(event_bits, "past present") & (auxiliary_bits[head_tokens] == 0)
    is_copular_predicate = _has_any(event_bits, "predicate") & _has_any(parent_bits, "be")
    return np.where(is_copular_predicate | shares_auxiliaries, parents, head_tokens)


@lru_cache(maxsize=4096)
def _classify_verb_group(pos_bits: int, main_bits: int, auxiliary_bits: int, is_negated: bool) -> InstanceAttributes:
    main, auxiliaries = _PATTERNS.get_names(main_bits), _PATTERNS.get_names(auxiliary_bits)
    return {
        "pos": min(_PATTERNS.get_names(pos_bits), default="OTHER"),
        "tense": _classify_tense(main, auxiliaries),
        "aspect": _classify_aspect(main, auxiliaries),
        "polarity": "NEG" if is_negated else "POS",
    }


def _classify_tense(main: set[str], auxiliaries: set[str]) -> str:
    conditions = {
        "FUTURE": "will" in auxiliaries or "going" in auxiliaries,
        "INFINITIVE": "to" in auxiliaries,
        "NONE": "VERB" not in main or "modal" in auxiliaries,
        "PAST": "past" in main | auxiliaries,
        "PRESENT": "present" in main | auxiliaries,
        "PRESPART": "present_participle" in main,
        "PASTPART": "past_participle" in main,
    }
    return next((tense for tense, applies in conditions.items() if applies), "NONE")


def _classify_aspect(main: set[str], auxiliaries: set[str]) -> str:
    is_progressive = "be" in auxiliaries and "present_participle" in main | auxiliaries
    if "have" in auxiliaries and main & {"past_participle", "present_participle", "past"}:
        return "PERFECTIVE_PROGRESSIVE" if is_progressive else "PERFECTIVE"
    return "PROGRESSIVE" if is_progressive else "NONE"
