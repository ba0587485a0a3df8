"""Division of tokens into atoms, so that the grammar does not depend on how a tokenizer splits `mid-1990s` or `5pm`."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from eventdb.tagging.stages.time_expressions.grammar import load_grammar
from eventdb.tagging.stages.time_expressions.patterns import Value, parse_value

_CACHE_SIZE = 2**15
_ATOM_PATTERN = re.compile(
    r"[0-9]+(?:[.,:/][0-9]+)*(?:(?:st|nd|rd|th|'?s)\b)?|'s\b|[^\W\d]+(?:\.[^\W\d]\b)*\.?|\S", re.IGNORECASE
)
# A token with more letters than a time expression can attach to a number: an address, a code or a model's name.
_IDENTIFIER_PATTERN = re.compile(r"[@_=]|[a-z]/|^(?!q[1-4]$|mid|fy)[a-z]{1,2}-?[0-9]", re.IGNORECASE)


class Atom(NamedTuple):
    """A word, a number or a punctuation mark.

    Attributes:
        symbols: Its word, its `<classes>` and its `@tags`, as far as the grammar uses them.
        fields_by_class: For each of its classes that has values, the fields that it sets.
        start: The offset of its first character in its token.
        end: The offset after its last character.
        is_trigger: Whether the text near it must be matched.
    """

    symbols: frozenset[str]
    fields_by_class: dict[str, dict[str, Value]]
    start: int
    end: int
    is_trigger: bool


@lru_cache(_CACHE_SIZE)
def split_token(form: str, tag: str) -> tuple[Atom, ...]:
    """Return the atoms of a token with the text `form` and the Penn Treebank tag `tag`. There is at least one."""
    if form.isalpha():
        word = form.lower()
        grammar = load_grammar()
        if word not in grammar.literals and word not in grammar.classes_by_word:
            return _get_unknown_atoms(tag, form[0].isupper(), len(form))
    matches = [] if _IDENTIFIER_PATTERN.search(form) else list(_ATOM_PATTERN.finditer(form))
    if not matches:
        return (Atom(frozenset(), {}, 0, len(form), is_trigger=False),)
    return tuple(_make_atom(match[0], tag, *match.span()) for match in matches)


@cache
def _get_unknown_atoms(tag: str, is_title: bool, length: int) -> tuple[Atom]:
    """Return the atom of any word that the grammar does not name. Most words are such, and need no analysis."""
    symbols = load_grammar().literals & {f"@{tag}", "@TITLE" if is_title else ""}
    return (Atom(_intern_symbols(symbols), {}, 0, length, is_trigger=False),)


def _make_atom(text: str, tag: str, start: int, end: int) -> Atom:
    grammar = load_grammar()
    word = text.lower()
    if is_number := "0" <= word[0] <= "9":
        word = word.replace("'", "")
        matches = {name: match for name, shape in _compile_shapes().items() if (match := shape.fullmatch(word))}
        class_names = list(matches)
        fields_by_class = {
            name: {field: parse_value(digits) for field, digits in match.groupdict().items() if digits}
            for name, match in matches.items()
        }
    else:
        word = word.replace(".", "") or word
        values = grammar.classes_by_word.get(word, {})
        class_names = list(values)
        fields_by_class = {name: {name: value} for name, value in values.items() if value is not None}
    literals = grammar.literals & {word, f"@{tag}", "@TITLE" if text[0].isupper() else ""}
    symbols = _intern_symbols(literals.union(f"<{name}>" for name in class_names))
    return Atom(symbols, fields_by_class, start, end, is_trigger=is_number or word in grammar.triggers)


@cache
def _intern_symbols(symbols: frozenset[str]) -> frozenset[str]:
    """Return one shared object for all sets equal to `symbols`, which the automaton's cache compares by identity."""
    return symbols


@cache
def _compile_shapes() -> dict[str, re.Pattern[str]]:
    return {name: re.compile(shape) for name, shape in load_grammar().shapes.items()}
