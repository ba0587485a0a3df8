"""The syntax of the grammar's patterns, which the header of `time_rules.toml` describes."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

Value: TypeAlias = int | float | str

_ITEM_PATTERN = re.compile(r"[()\[\]|?]|[^\s()\[\]|?]+")
_REFERENCE_PATTERN = re.compile(r"<(\w+)(?::(\w+))?>")


class Terminal(NamedTuple):
    """A test of one atom.

    Attributes:
        symbols: The words, or the one `<class>`, of which the atom must have one. If empty, any atom passes.
        tags: The `@` symbols of which it must have all.
        word_class: The class whose fields the atom sets, or `None` if it sets none.
        field: The field that receives the class's value, or `None` for the class's own fields.
    """

    symbols: frozenset[str]
    tags: frozenset[str] = frozenset()
    word_class: str | None = None
    field: str | None = None


class Assignment(NamedTuple):
    """A constant value for a field."""

    field: str
    value: Value


class Boundary(NamedTuple):
    """The start or the end of the expression within a pattern that has context."""

    is_start: bool


class Choice(NamedTuple):
    """Alternative sequences of nodes. An optional node is a choice between itself and the empty sequence."""

    alternatives: tuple[tuple["Node", ...], ...]


Node: TypeAlias = Terminal | Assignment | Boundary | Choice


def parse_value(text: str) -> Value:
    """Return `text` as a number if it is one, and otherwise unchanged."""
    if not text[-1].isdigit():
        return text
    return float(text) if "." in text else int(text.replace(",", ""))


def parse_pattern(pattern: str, resolve_reference: Callable[[str, str | None], Node]) -> Node:
    """Return the syntax tree of `pattern`. `resolve_reference(name, field)` returns the node for `<name:field>`.

    Raises:
        ValueError: The brackets of `pattern` are unbalanced.
    """
    open_groups: list[list[list[Node]]] = [[[]]]  # For each open bracket, its alternatives so far.
    for item in _ITEM_PATTERN.findall(pattern):
        sequence = open_groups[-1][-1]
        if item in "([":
            open_groups.append([[]])
        elif item in ")]":
            group = _make_choice(open_groups.pop())
            if not open_groups:
                break
            open_groups[-1][-1] += [group] if item == ")" else [Boundary(True), group, Boundary(False)]
        elif item == "|":
            open_groups[-1].append([])
        elif item == "?":
            sequence[-1] = Choice(((sequence[-1],), ()))
        else:
            sequence.append(_parse_item(item, resolve_reference))
    if len(open_groups) != 1:
        raise ValueError(f"Unbalanced brackets in pattern {pattern!r}.")
    return _make_choice(open_groups[0])


def redirect_fields(node: Node, field: str) -> Node:
    """Return a copy of `node` that stores all of its values in `field`."""
    if isinstance(node, Choice):
        return Choice(tuple(tuple(redirect_fields(item, field) for item in items) for items in node.alternatives))
    return node if isinstance(node, Boundary) else node._replace(field=field)


def _parse_item(item: str, resolve_reference: Callable[[str, str | None], Node]) -> Node:
    if item.startswith("{"):
        field, value = item[1:-1].split("=")
        return Assignment(field, parse_value(value))
    word, *tags = item.split("@")
    reference = _REFERENCE_PATTERN.fullmatch(word)
    node = resolve_reference(reference[1], reference[2]) if reference else Terminal(frozenset([word] if word else []))
    if not tags:
        return node
    if not isinstance(node, Terminal):
        raise ValueError(f"A tag can follow a word or a class, but not a phrase: {item!r}.")
    return node._replace(tags=frozenset(f"@{tag}" for tag in tags))


def _make_choice(alternatives: list[list[Node]]) -> Node:
    """Return a choice in which the alternatives that are one plain word are merged into one terminal."""
    words: set[str] = set()
    sequences: list[tuple[Node, ...]] = []
    for items in alternatives:
        if len(items) == 1 and isinstance(items[0], Terminal) and not items[0].tags and not items[0].word_class:
            words |= items[0].symbols
        else:
            sequences.append(tuple(items))
    if words:
        sequences.append((Terminal(frozenset(words)),))
    return sequences[0][0] if len(sequences) == len(sequences[0]) == 1 else Choice(tuple(sequences))
