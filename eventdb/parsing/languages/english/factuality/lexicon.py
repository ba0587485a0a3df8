"""The rules of `lexicon.toml`, compiled to arrays."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NotRequired, TypedDict, get_args

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.documents import Factuality
from eventdb.parsing.patterns import TokenPatterns

LEXICON_PATH = files(__package__) / "lexicon.toml"
LABELS: tuple[Factuality, ...] = get_args(Factuality)
DERIVED_CUES = {
    "past": "The verb or an auxiliary is in the past tense, or the verb is in the present perfect.",
    "negation": "The token, its subject or its object is negated.",
    "question": "The clause is inverted or has a question mark, and is not a wh-question about the past.",
    "imperative": "The token is the base form of a main verb, with no subject.",
    "future_time": "The token has a modifier such as 'tomorrow' or 'next week'.",
    "reported": "The token heads a finite complement.",
    "past_governor": "The governor has the cue `past`.",
    "excessive_governor": "The governor has the cue `too`.",
}
"""The cues that no single token's pattern can express."""
STRUCTURAL_LINKS = (
    *("other", "root", "to", "to_noun", "that", "quotation", "ing", "relative"),
    *("object", "subject", "predicate", "compound", "adjunct"),
)
"""The links that are not words. Index 0 is the default."""


class RuleEntry(TypedDict):
    """A context rule or an operator, as the file has it."""

    name: str
    signature: str
    cues: NotRequired[str]
    unless: NotRequired[str]
    links: NotRequired[dict[str, str]]


class RuleTable:
    """An ordered list of rules.

    Attributes:
        entries: The rules.
        names: Their names.
        transitions: The resulting label's index for each rule and incoming label, with shape `(n_rules, n_labels)`.
    """

    def __init__(
        self, entries: Sequence[RuleEntry], signatures: Mapping[str, list[Factuality]], patterns: TokenPatterns
    ) -> None:
        self.entries = entries
        self.names = [entry["name"] for entry in entries]
        self.transitions = np.array([list(map(LABELS.index, signatures[entry["signature"]])) for entry in entries])
        self._required_cues = np.array([patterns.get_bits(entry.get("cues", "")) for entry in entries])
        self._tested_cues = self._required_cues | [patterns.get_bits(entry.get("unless", "")) for entry in entries]

    def match_cues(self, cues: Ints) -> Mask:
        """Return whether each of `cues` satisfies each rule, with shape `(len(cues), n_rules)`."""
        is_match: Mask = (cues[:, None] & self._tested_cues) == self._required_cues
        return is_match


class Lexicon:
    """The compiled rules.

    Attributes:
        patterns: The patterns and the bits of all cues.
        token_cue_bits: The cues that belong to the matching token. The other patterns give a cue to its head.
        contexts: The context rules.
        operators: The operators.
        lexemes: The lemmas and phrases that the rules name. Index 0 stands for any other.
        lexeme_index: The inverse of `lexemes`.
        links: The names of the links.
        link_by_lexeme: The link that each lexeme makes as a preposition or a subordinator.
        phrase_by_pair: The phrase that each pair of lexemes forms, or 0, with shape `(n_lexemes, n_lexemes)`.
        context_matches: Whether each context rule allows a governor and a link: `(n_lexemes, n_links, n_rules)`.
        is_listed: Whether any context rule names a governor for a link, with shape `(n_lexemes, n_links)`.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.patterns = TokenPatterns(data["token_cues"] | data["dependent_cues"], list(DERIVED_CUES))
        self.token_cue_bits = self.patterns.get_bits(" ".join(data["token_cues"]))
        self.contexts = RuleTable(data["contexts"], data["signatures"], self.patterns)
        self.operators = RuleTable(data["operators"], data["signatures"], self.patterns)

        rule_links = [item for entry in self.contexts.entries for item in entry.get("links", {}).items()]
        self.links = list(dict.fromkeys([*STRUCTURAL_LINKS, *(link for link, _ in rule_links)]))
        function_words = self.links[len(STRUCTURAL_LINKS) :]
        listed_lexemes = [*function_words, *(lexeme for _, governors in rule_links for lexeme in governors.split())]
        phrases = {lexeme: lexeme.split("_") for lexeme in listed_lexemes if "_" in lexeme}
        phrase_words = [word for words in phrases.values() for word in words]
        self.lexemes = list(dict.fromkeys(["*", "to", *listed_lexemes, *phrase_words]))
        self.lexeme_index = {lexeme: index for index, lexeme in enumerate(self.lexemes)}

        self.link_by_lexeme = np.zeros(len(self.lexemes), np.int64)
        for word, link in [("to", "to_noun"), *zip(function_words, function_words, strict=True)]:
            self.link_by_lexeme[self.lexeme_index[word]] = self.links.index(link)
        self.phrase_by_pair = np.zeros((len(self.lexemes), len(self.lexemes)), np.int16)
        for phrase, (first, second) in phrases.items():
            self.phrase_by_pair[self.lexeme_index[first], self.lexeme_index[second]] = self.lexeme_index[phrase]
        self.context_matches = self._compile_links()
        self.is_listed: Mask = np.any(self.context_matches > self.context_matches[0], axis=2)

    def _compile_links(self) -> Mask:
        matches = np.zeros((len(self.lexemes), len(self.links), len(self.contexts.entries)), bool)
        for rule_index, entry in enumerate(self.contexts.entries):
            for link, governors in entry.get("links", dict.fromkeys(self.links, "*")).items():
                rows = slice(None) if governors == "*" else [self.lexeme_index[word] for word in governors.split()]
                matches[rows, self.links.index(link), rule_index] = True
        return matches


@cache
def get_lexicon() -> Lexicon:
    """Return the built-in lexicon."""
    return Lexicon(tomllib.loads(LEXICON_PATH.read_text(encoding="utf-8")))
