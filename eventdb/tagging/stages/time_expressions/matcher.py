"""Matching of the grammar against the tokens around trigger words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.time_expressions.atoms import Atom, split_token
from eventdb.tagging.stages.time_expressions.automaton import Derivation, get_initial_state, get_next_state
from eventdb.tagging.stages.time_expressions.grammar import Rule, load_grammar
from eventdb.tagging.stages.time_expressions.meaning import Meaning
from eventdb.tagging.stages.time_expressions.patterns import Assignment, Terminal

_TOKENS_BEFORE_TRIGGER = 8
_TOKENS_AFTER_TRIGGER = 4
_ADDITIVE_FIELDS = frozenset({"count", "minor_count", "remainder", "day", "year", "century"})


class Match(NamedTuple):
    """An expression before resolution: its tokens (inclusive), its character offsets, its rule and its fields."""

    first_token: int
    last_token: int
    start: int
    end: int
    rule: Rule
    meaning: Meaning


def find_matches(parse: Parse) -> Iterator[Match]:
    """Yield the matches in `parse` in order, including those of exceptions. They do not overlap."""
    for window_start, window_end in _find_windows(parse):
        atoms: list[Atom] = []
        atom_tokens: list[int] = []
        for token, word_index in enumerate(parse.word_index[window_start:window_end].tolist(), window_start):
            word = parse.words[word_index]
            for atom in split_token(word.form, word.tag):
                atoms.append(atom)
                atom_tokens.append(token)
        previous_end = -1
        for offset, derivation in _select_derivations(atoms):
            first, last = offset + derivation.start, offset + derivation.end - 1
            start, _ = _locate_atom(parse, atom_tokens[first], atoms[first])
            _, end = _locate_atom(parse, atom_tokens[last], atoms[last])
            if start >= previous_end:
                previous_end = end
                meaning = _build_meaning(derivation, atoms, offset)
                yield Match(atom_tokens[first], atom_tokens[last], start, end, derivation.rule, meaning)


def _find_windows(parse: Parse) -> Iterator[tuple[int, int]]:
    """Return disjoint token ranges that cover the neighbourhood of each trigger within its sentence."""
    triggers = load_grammar().triggers
    is_trigger_word = [
        form.lower() in triggers if form.isalpha() else any(atom.is_trigger for atom in split_token(form, tag))
        for form, _, _, tag in parse.words
    ]
    tokens = np.flatnonzero(np.array(is_trigger_word, bool)[parse.word_index])
    sentence_indices = parse.sentence_offsets.searchsorted(tokens, "right")
    starts = np.maximum(tokens - _TOKENS_BEFORE_TRIGGER, parse.sentence_offsets[sentence_indices - 1])
    ends = np.minimum(tokens + _TOKENS_AFTER_TRIGGER + 1, parse.sentence_offsets[sentence_indices])
    is_first = np.ones(len(tokens), bool)
    is_first[1:] = starts[1:] >= ends[:-1]
    for index in np.flatnonzero(is_first[1:] & (starts[1:] == ends[:-1])).tolist():
        is_first[index + 1] = not _is_continuation(parse, int(ends[index]))
    return zip(starts[is_first].tolist(), ends[np.roll(is_first, -1)].tolist(), strict=True)


def _is_continuation(parse: Parse, token: int) -> bool:
    """Return whether an expression can span the boundary before `token`.

    A parser may end a sentence at the full stop of "sept. 3", which it does not know as an abbreviation.
    """
    if parse.sentence_offsets[parse.sentence_offsets.searchsorted(token)] != token:
        return True
    if token < 2 or parse.document_offsets[parse.document_offsets.searchsorted(token - 1)] <= token:
        return False
    forms = [parse.words[index].form for index in parse.word_index[token - 2 : token]]
    abbreviation = forms[0] if forms[1] == "." else forms[1]
    is_month = "<month_abbreviation>" in split_token(abbreviation, "")[0].symbols
    return is_month and forms[1].endswith(".") and parse.start[token] - parse.end[token - 1] <= 1


def _select_derivations(atoms: list[Atom]) -> Iterator[tuple[int, Derivation]]:
    """Yield the winning derivations, each with the index in `atoms` at which its match starts."""
    initial_state = get_initial_state()
    symbols = [atom.symbols for atom in atoms]
    candidates = []
    for offset, first_symbols in enumerate(symbols):
        state = get_next_state(initial_state, first_symbols)
        while state:
            for derivation in state.derivations:
                # The extent and the rank decide. Of one rule's matches, the one with most context has most fields.
                key = (offset + derivation.start, -offset - derivation.end, derivation.rule.rank, -derivation.length)
                candidates.append((key, offset, derivation))
            index = offset + state.depth
            state = get_next_state(state, symbols[index]) if index < len(symbols) else None
    end = 0
    for _, offset, derivation in sorted(candidates, key=lambda candidate: candidate[0]):
        if offset + derivation.start >= end:
            end = offset + derivation.end
            yield offset, derivation


def _build_meaning(derivation: Derivation, atoms: list[Atom], offset: int) -> Meaning:
    """Return the fields of `derivation`, whose match starts at `atoms[offset]`. A field's first value is kept."""
    fields: dict[str, Any] = {}
    context_fields: dict[str, Any] = {}
    for node, index in derivation.steps:
        if isinstance(node, Assignment):
            fields.setdefault(node.field, node.value)
        elif isinstance(node, Terminal) and node.word_class:
            target = fields if derivation.start <= index < derivation.end else context_fields
            for class_field, value in atoms[offset + index].fields_by_class[node.word_class].items():
                field = node.field or class_field
                if field in target and field in _ADDITIVE_FIELDS:
                    target[field] += value
                else:
                    target.setdefault(field, value)
    return Meaning(**context_fields | fields)


def _locate_atom(parse: Parse, token: int, atom: Atom) -> tuple[int, int]:
    """Return the character offsets of `atom`, or those of its whole `token` if normalization changed the length."""
    start, end = parse.start.item(token), parse.end.item(token)
    if end - start != len(parse.words[parse.word_index.item(token)].form):
        return start, end
    return start + atom.start, start + atom.end
