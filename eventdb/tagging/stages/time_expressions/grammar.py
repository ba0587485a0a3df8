"""The grammar of time expressions, loaded from the language's TOML files."""

import hashlib
import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from eventdb.documents import TimeType
from eventdb.parsing.languages import english
from eventdb.tagging.stages.time_expressions.meaning import Meaning
from eventdb.tagging.stages.time_expressions.patterns import Node, Terminal, Value, parse_pattern, redirect_fields

WORDS_PATH = Path(english.__file__).with_name("time_words.toml")
RULES_PATH = Path(english.__file__).with_name("time_rules.toml")

_ASSIGNMENT_PATTERN = re.compile(r"\{(\w+)=")
_LITERAL_PATTERN = re.compile(r"<[^>]+>|\{[^}]+\}|(@?[^\s()\[\]|?@<{]+)")


class Rule(NamedTuple):
    """A rule of the grammar. Of two rules that match the same text, the one with the lower `rank` wins."""

    name: str
    rank: int
    type: TimeType | Literal["NONE"]
    pattern: Node


class Cues(NamedTuple):
    """The words that place an expression before or after its anchor. `time_words.toml` describes them."""

    future_auxiliaries: frozenset[str]
    modal_auxiliaries: frozenset[str]
    future_lemmas: frozenset[str]
    future_markers: frozenset[str]
    timetable_lemmas: frozenset[str]
    past_prepositions: frozenset[str]
    future_prepositions: frozenset[str]
    goal_prepositions: frozenset[str]
    background_prepositions: frozenset[str]


class Grammar:
    """The contents of a vocabulary file, `words`, and a rule file, `rules`.

    Attributes:
        rules: The rules, in order of rank.
        shapes: The regular expression of each class of atoms that start with a digit.
        classes_by_word: For each word, its value in each class that has it. A list's words have the value `None`.
        literals: The words and the `@` symbols that the patterns name.
        triggers: The words near which text is matched.
        cues: The words that indicate tense.

    Raises:
        ValueError: A pattern is malformed, or refers to an unknown class, phrase or field.
    """

    def __init__(self, words: dict[str, Any], rules: dict[str, Any]) -> None:
        self.shapes: dict[str, str] = words["shapes"]
        entries_by_class = {name: {text: None} for name, text in words["lists"].items()} | words["values"]
        self.classes_by_word: dict[str, dict[str, Value | None]] = defaultdict(dict)
        for name, entries in entries_by_class.items():
            for synonyms, value in entries.items():
                for word in synonyms.split():
                    self.classes_by_word[word][name] = value
        trigger_names = set(words["triggers"].split())
        self.triggers = frozenset(trigger_names).union(
            word for word, classes in self.classes_by_word.items() for name in classes if f"<{name}>" in trigger_names
        )
        self.cues = Cues(**{name: frozenset(text.split()) for name, text in words["tense"].items()})

        self._value_classes = frozenset(words["values"])
        self._nodes: dict[str, Node] = {
            name: Terminal(frozenset([f"<{name}>"]), word_class=None if name in words["lists"] else name)
            for name in [*self.shapes, *entries_by_class]
        }
        for name, pattern in rules["phrases"].items():  # A phrase can use only earlier ones, so none is recursive.
            self._nodes[name] = parse_pattern(pattern, self._resolve_reference)
        self.rules = [
            Rule(name, rank, rule["type"], parse_pattern(rule["pattern"], self._resolve_reference))
            for rank, (name, rule) in enumerate(rules["rules"].items())
        ]
        patterns = " ".join([*rules["phrases"].values(), *(rule["pattern"] for rule in rules["rules"].values())])
        self.literals = frozenset(_LITERAL_PATTERN.findall(patterns)) - {""}
        for field in _ASSIGNMENT_PATTERN.findall(patterns):
            _check_field(field)

    def _resolve_reference(self, name: str, field: str | None) -> Node:
        if name not in self._nodes:
            raise ValueError(f"A pattern refers to <{name}>, which is neither a class nor an earlier phrase.")
        if field or name in self._value_classes:
            _check_field(field or name)
        return redirect_fields(self._nodes[name], field) if field else self._nodes[name]


def _check_field(field: str) -> None:
    if field not in Meaning.__annotations__:
        raise ValueError(
            f"A pattern sets {field!r}, which is not a field of Meaning. Write <class:field> to select one."
        )


@cache
def load_grammar() -> Grammar:
    """Return the English grammar."""
    return Grammar(*(tomllib.loads(path.read_text("utf-8")) for path in (WORDS_PATH, RULES_PATH)))


@cache
def compute_grammar_digest() -> str:
    """Return a short digest of the grammar's files."""
    text = WORDS_PATH.read_text("utf-8") + RULES_PATH.read_text("utf-8")
    return hashlib.sha256(text.encode()).hexdigest()[:8]
