"""The words from which `grammar` derives an event's tense, aspect and polarity, described for a reader."""

import numpy as np

from eventdb.parsing.chunks import map_tokens
from eventdb.parsing.languages.english.grammar import compute_instance_attributes
from eventdb.parsing.parse import Parse

_FORM_BY_TAG = {
    "VB": "base form",
    "VBD": "past",
    "VBP": "present",
    "VBZ": "present",
    "VBG": "present participle",
    "VBN": "past participle",
    "MD": "modal",
    "TO": "infinitive marker",
}
# In these relations, an event may take its attributes from the verb group of its head.
_LINK_BY_RELATION = {
    "acomp": "the predicate of",
    "attr": "the predicate of",
    "conj": "conjoined with",
    "xcomp": "the complement of",
}


def explain_instance_attributes(parse: Parse, event_token: int) -> list[tuple[str, str, str]]:
    """Return the name, the value and the reason of the tense, aspect and polarity of the event at `event_token`."""
    [instance] = map_tokens(compute_instance_attributes, parse, np.array([event_token]))
    tokens = [event_token]
    verb_group = _describe_verb_group(parse, event_token)
    if link := _LINK_BY_RELATION.get(parse.relations[parse.relation_index[event_token]]):
        tokens.append(int(parse.head[event_token]))
        verb_group += f", {link} {_describe_verb_group(parse, tokens[-1])}"
    negation = 'neither "not", "never" nor "no" modifies it'
    if instance["polarity"] == "NEG":
        is_negation = parse.match_tokens("relation", "neg") | (
            parse.match_tokens("relation", "det") & parse.match_tokens("lemma", "no")
        )
        word = parse.words[parse.word_index[np.flatnonzero(is_negation & np.isin(parse.head, tokens))[0]]]
        negation = f'"{word.form}" negates it'
    return [
        ("tense", instance["tense"], verb_group),
        ("aspect", instance["aspect"], verb_group),
        ("polarity", instance["polarity"], negation),
    ]


def _describe_verb_group(parse: Parse, token: int) -> str:
    """Return the word at `token` and its auxiliaries, each with its inflection."""
    auxiliaries = np.flatnonzero((parse.head == token) & parse.match_tokens("relation", "aux", "auxpass"))
    words = (parse.words[index] for index in parse.word_index[np.union1d(auxiliaries, [token])])
    return " + ".join(f'"{word.form}" ({_FORM_BY_TAG.get(word.tag, "not a verb")})' for word in words)
