"""The tokens that may be an event's arguments: those that a known dependency path leads to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints, factorize
from eventdb.parsing.languages.english.content_tree import ContentTree

EVENT_KINDS = ("verb", "noun", "other")
STEP_PREFIXES = ("down:", "up:", "up-from-clause:")
"""A step leads to a dependent, to the head of a token without a subject, or to the head of a token with one."""


class Candidates(NamedTuple):
    """Columns with one row for each candidate, sorted by event.

    Attributes:
        event_index: The index of the event.
        token: The candidate's token in the `ContentTree`.
        via_token: The token before it on the path, which is the event's for a path of one step.
        path_index: The index of its path in `PathTrie.paths`.
    """

    event_index: Ints
    token: Ints
    via_token: Ints
    path_index: Ints


class PathTrie:
    """A set of `paths`. Each is one of `EVENT_KINDS` and then steps, such as `verb up:xcomp down:nsubj`."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = tuple(paths)
        step_lists = [path.split() for path in paths]
        self.last_steps = tuple(steps[-1] for steps in step_lists)
        prefixes = (" ".join(steps[:length]) for steps in step_lists for length in range(2, len(steps)))
        states, _ = factorize([*paths, *EVENT_KINDS, *prefixes])  # A state below `len(paths)` is a path's index.
        state_by_prefix = {prefix: state for state, prefix in enumerate(states)}
        steps = sorted({step for steps in step_lists for step in steps[1:]})
        column_by_step = {step: column for column, step in enumerate(steps)}
        self._columns_by_relation = {
            relation: [column_by_step.get(prefix + relation, -1) for prefix in STEP_PREFIXES]
            for relation in (step.partition(":")[2] for step in steps)
        }
        self._initial_states = np.array([state_by_prefix[kind] for kind in EVENT_KINDS])
        self._transitions = np.full((len(states), len(steps) + 1), -1)  # The last column is for unknown steps.
        for prefix, state in state_by_prefix.items():
            parent, _, step = prefix.rpartition(" ")
            if parent:
                self._transitions[state_by_prefix[parent], column_by_step[step]] = state
        self._has_transition = self._transitions.max(axis=1) >= 0

    def find_candidates(self, tree: ContentTree, event_tokens: Ints) -> Candidates:
        """Follow every path from each of `event_tokens`, breadth first."""
        unknown_columns = [-1] * len(STEP_PREFIXES)
        columns = np.array([self._columns_by_relation.get(name, unknown_columns) for name in tree.parse.relations]).T
        states = self._initial_states[classify_events(tree, event_tokens)]
        frontier = Candidates(np.arange(len(event_tokens)), event_tokens, event_tokens, states)
        levels = [_select_rows(frontier, np.arange(0))]
        while len(frontier.token):
            tokens = frontier.token
            parent_rows, children = tree.list_children(tokens)
            rows = np.concatenate([parent_rows, np.arange(len(tokens))])
            targets = np.concatenate([children, tree.heads[tokens]])
            down_steps = columns[0, tree.relation_index[children]]
            up_steps = columns[1 + tree.has_subject[tokens], tree.relation_index[tokens]]
            states = self._transitions[frontier.path_index[rows], np.concatenate([down_steps, up_steps])]
            is_valid = (states >= 0) & (targets != frontier.via_token[rows]) & (targets != tokens[rows])
            rows = rows[is_valid]
            level = Candidates(frontier.event_index[rows], targets[is_valid], tokens[rows], states[is_valid])
            levels.append(_select_rows(level, np.flatnonzero(level.path_index < len(self.paths))))
            frontier = _select_rows(level, np.flatnonzero(self._has_transition[level.path_index]))
        candidates = Candidates(*map(np.concatenate, zip(*levels, strict=True)))
        return _select_rows(candidates, np.argsort(candidates.event_index, kind="stable"))


def classify_events(tree: ContentTree, event_tokens: Ints) -> Ints:
    """Return the index in `EVENT_KINDS` of each of `event_tokens`."""
    is_verb = tree.parse.match_tokens("pos", "VERB", "AUX")[event_tokens]
    is_noun = tree.parse.match_tokens("pos", "NOUN", "PROPN")[event_tokens]
    return np.where(is_verb, 0, np.where(is_noun, 1, 2))


def _select_rows(candidates: Candidates, rows: Ints) -> Candidates:
    """Return the candidates at the indices `rows`."""
    return Candidates(*(column[rows] for column in candidates))
