"""The propagation of factuality from the main clause down to each event."""

from dataclasses import dataclass

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.languages.english.factuality.cues import TokenCues
from eventdb.parsing.languages.english.factuality.governors import LINK, Governors, find_governors
from eventdb.parsing.languages.english.factuality.lexicon import LABELS, get_lexicon
from eventdb.parsing.parse import Parse

MAX_DEPTH = 8
"""The number of tokens in a chain. Whatever embeds the last one is taken to be actual."""


@dataclass(frozen=True)
class Derivation:
    """Each event's chain of governors. Integer arrays have shape `(MAX_DEPTH, n_events)`, with the event in row 0.

    Attributes:
        cues: The cues of all tokens.
        governors: The governors of all tokens.
        tokens: The tokens of the chain. Its main verb is repeated to the end.
        context_index: The context rule of each token.
        operator_index: The operator of each token.
        label_index: The index in `LABELS` of each token's label.
        is_nominal: Whether each event is a noun, in a position in which a mistagged verb is unlikely.
        is_default: Whether each event is not a past form, and has no governor that the lexicon lists.
    """

    cues: TokenCues
    governors: Governors
    tokens: Ints
    context_index: Ints
    operator_index: Ints
    label_index: Ints
    is_nominal: Mask
    is_default: Mask


def derive_factuality(parse: Parse, event_tokens: Ints) -> Derivation:
    """Apply the lexicon's rules to the events whose head tokens are `event_tokens`."""
    lexicon = get_lexicon()
    cues = TokenCues(parse, lexicon)
    governors = find_governors(parse, cues, lexicon)
    cues.add("reported", (governors.link_index == LINK["that"]) | (governors.link_index == LINK["quotation"]))
    cues.add("past_governor", cues.has_any("past", governors.tokens))
    cues.add("excessive_governor", cues.has_any("too", governors.tokens))

    chains = np.empty((MAX_DEPTH, len(event_tokens)), np.int64)
    chains[0] = event_tokens
    for depth in range(1, MAX_DEPTH):
        chains[depth] = governors.tokens[chains[depth - 1]]

    is_in_chain = np.zeros(len(parse), bool)
    is_in_chain[chains] = True
    (tokens,) = is_in_chain.nonzero()
    chain_rows = (is_in_chain.cumsum() - 1)[chains]
    governor_lexemes = governors.lexeme_index[governors.tokens[tokens]]
    link_matches = lexicon.context_matches[governor_lexemes, governors.link_index[tokens]]
    context_index = (link_matches & lexicon.contexts.match_cues(cues.bits[tokens])).argmax(axis=1)[chain_rows]
    operator_index = lexicon.operators.match_cues(cues.bits[tokens]).argmax(axis=1)[chain_rows]

    label_index = np.full((MAX_DEPTH + 1, len(event_tokens)), LABELS.index("actual"))
    for depth in reversed(range(MAX_DEPTH)):
        context_labels = lexicon.contexts.transitions[context_index[depth], label_index[depth + 1]]
        label_index[depth] = lexicon.operators.transitions[operator_index[depth], context_labels]

    links = governors.link_index[event_tokens]
    is_verb_position = (links == LINK["root"]) | (links == LINK["to"]) | (links == LINK["compound"])
    is_nominal = cues.has_any("noun", event_tokens) & ~cues.has_any("auxiliary subject object", event_tokens)
    is_nominal &= ~is_verb_position | cues.has_any("definite indefinite no", event_tokens)
    is_default = (
        ~cues.has_any("past past_participle", event_tokens)
        & ~lexicon.is_listed[governors.lexeme_index[chains[1]], links]
    )
    return Derivation(cues, governors, chains, context_index, operator_index, label_index[:-1], is_nominal, is_default)


def describe_rules(parse: Parse, derivation: Derivation, event_index: int) -> list[str]:
    """Return the steps that decide the label of the event at `event_index`, from the outermost to the event itself."""
    lexicon = get_lexicon()
    chain = derivation.tokens[:, event_index].tolist()
    steps: list[str] = []
    label_index = LABELS.index("actual")
    for depth in reversed(range(MAX_DEPTH)):
        token = chain[depth]
        form = parse.words[parse.word_index[token]].form
        context_index = derivation.context_index[depth, event_index]
        transition = lexicon.contexts.transitions[context_index]
        if len(set(transition.tolist())) == 1:  # The rule gives one label, whatever the steps before it gave.
            steps.clear()
        context_label = LABELS[transition[label_index]]
        link = _describe_link(parse, derivation.governors, token)
        steps.append(f"'{form}' is {context_label}: {lexicon.contexts.names[context_index]}{link}")
        label_index = derivation.label_index[depth, event_index]
        if (operator := lexicon.operators.names[derivation.operator_index[depth, event_index]]) != "none":
            steps.append(f"'{form}' is then {LABELS[label_index]}: {operator}")
    return steps


def _describe_link(parse: Parse, governors: Governors, token: int) -> str:
    lexicon = get_lexicon()
    governor = governors.tokens[token]
    if governor == token:
        return ""
    lexeme = lexicon.lexemes[governors.lexeme_index[governor]]
    governor_text = lexeme.replace("_", " ") if "_" in lexeme else parse.words[parse.word_index[governor]].form
    return f" (under '{governor_text}', by the link '{lexicon.links[governors.link_index[token]]}')"
