"""A deterministic automaton for all rules at once, whose states are built when the text first reaches them.

No phrase is recursive and no pattern repeats, so the length of a match is bounded and matching takes linear time.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

from eventdb.tagging.stages.time_expressions.grammar import Rule, load_grammar
from eventdb.tagging.stages.time_expressions.patterns import Assignment, Boundary, Choice, Node, Terminal

_TRANSITION_CACHE_SIZE = 2**16

Step: TypeAlias = tuple[Terminal | Assignment | Boundary, int]
"""A node that a match passed, and the number of atoms that preceded it."""
_Continuation: TypeAlias = "tuple[Node, _Continuation] | Rule"
"""A linked list of the nodes that remain to be matched, which ends with their rule."""
_Thread: TypeAlias = tuple[_Continuation, tuple[Step, ...]]


class Derivation(NamedTuple):
    """A way in which a rule matches. Offsets count atoms from the start of the match, context included.

    Attributes:
        rule: The rule.
        start: The offset of the expression's first atom.
        end: The offset after its last atom.
        length: The number of atoms matched.
        steps: The terminals and assignments that set fields.
    """

    rule: Rule
    start: int
    end: int
    length: int
    steps: tuple[Step, ...]


class State:
    """The partial and the complete matches of all rules after `depth` atoms.

    Attributes:
        depth: The number of atoms consumed.
        pending: For each terminal that can come next, the threads that continue after it.
        derivations: The best complete match for each extent.
    """

    __slots__ = ("depth", "derivations", "pending")

    def __init__(self, threads: Iterable[_Thread], depth: int) -> None:
        self.depth = depth
        self.pending: dict[Terminal, list[_Thread]] = {}
        complete: list[Derivation] = []
        stack = list(threads)[::-1]
        while stack:
            continuation, steps = stack.pop()
            if isinstance(continuation, Rule):
                start, end = [offset for node, offset in steps if isinstance(node, Boundary)] or (0, depth)
                complete.append(Derivation(continuation, start, end, depth, steps))
                continue
            node, rest = continuation
            if isinstance(node, Terminal):
                self.pending.setdefault(node, []).append((rest, steps))
            elif isinstance(node, Choice):
                for alternative in reversed(node.alternatives):
                    expanded = rest
                    for item in reversed(alternative):
                        expanded = (item, expanded)
                    stack.append((expanded, steps))
            else:
                stack.append((rest, (*steps, (node, depth))))
        best_by_extent: dict[tuple[int, int], Derivation] = {}
        for derivation in sorted(complete, key=lambda derivation: derivation.rule.rank):
            best_by_extent.setdefault((derivation.start, derivation.end), derivation)
        self.derivations = list(best_by_extent.values())


@cache
def get_initial_state() -> State:
    """Return the state before any atom."""
    return State((((rule.pattern, rule), ()) for rule in load_grammar().rules), depth=0)


@lru_cache(_TRANSITION_CACHE_SIZE)
def get_next_state(state: State, symbols: frozenset[str]) -> State | None:
    """Return the state after an atom with `symbols`, or `None` if no rule can match."""
    terminals = tuple(
        terminal
        for terminal in state.pending
        if (not terminal.symbols or not terminal.symbols.isdisjoint(symbols)) and terminal.tags <= symbols
    )
    return _build_state(state, terminals) if terminals else None


@lru_cache(_TRANSITION_CACHE_SIZE)
def _build_state(state: State, terminals: tuple[Terminal, ...]) -> State:
    """Return the successor of `state`, which all atoms that pass the same `terminals` share."""
    threads = (
        (rest, (*steps, (terminal, state.depth)) if terminal.word_class else steps)
        for terminal in terminals
        for rest, steps in state.pending[terminal]
    )
    return State(threads, state.depth + 1)
