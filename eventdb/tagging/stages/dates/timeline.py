"""The bounds of every token of a parse: set by time expressions and the document's date, then passed along links."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.tagging.stages.dates.attachment import Anchor, TimePhrase
from eventdb.tagging.stages.dates.intervals import NO_END, NO_START, UNBOUNDED
from eventdb.tagging.stages.dates.links import Order, find_links
from eventdb.tagging.stages.dates.reports import (
    RECENT_DAY_COUNT,
    DocumentDays,
    match_report_verbs,
    match_writer_assessments,
)
from eventdb.tagging.stages.dates.syntax import Syntax


class Timeline:
    """The bounds of each token of `syntax`. They do not depend on which tokens are events.

    A token keeps the first bounds that it gets, from these in order: its own time expression; a simultaneous event
    that has one; the document's date, if it is a statement in a news report or simultaneous with one; an earlier or a
    later event.

    Args:
        syntax: The tokens.
        anchors: The attachments of their time expressions.
        documents: The columns of the document of each token.

    Attributes:
        start: The first possible day of each token, or `NO_START`.
        end: Its last possible day, or `NO_END`.
        expression_index: The time expression from which its bounds derive, or -1 if there is none.
        link_index: The link that gave it its bounds, or -1 if none did.
    """

    def __init__(self, syntax: Syntax, anchors: Sequence[Anchor], documents: DocumentDays) -> None:
        self._syntax, self._document_day = syntax, documents.day
        token_count = len(syntax.tokens)
        self.start, self.end = np.full(token_count, NO_START), np.full(token_count, NO_END)
        self.expression_index, self.link_index = np.full(token_count, -1), np.full(token_count, -1)
        # A token with a time of its own shares no other token's day, even if that time is unknown: "said earlier".
        self._has_time = syntax.has_dependent(syntax.match_lists("shifting_adverb") & syntax.match_relations("advmod"))
        has_fronted_date = self._apply_anchors(anchors)
        if (self.expression_index < 0).all() and not documents.is_report.any():
            return  # No token can get bounds.

        is_report_verb = match_report_verbs(syntax)
        self._rules = find_links(syntax, has_fronted_date, is_report_verb)
        self._sources = np.concatenate([links.source for links in self._rules])
        self._targets = np.concatenate([links.target for links in self._rules])
        self._rule_index = np.repeat(np.arange(len(self._rules)), [len(links.source) for links in self._rules])
        self._orders = np.array([links.order.value for links in self._rules])[self._rule_index]

        self._propagate_bounds(Order.SAME, Order.SAME_IF_RECENT)
        is_statement = (is_report_verb | match_writer_assessments(syntax)) & documents.is_report & ~self._has_time
        self.start[is_statement] = documents.first_statement_day[is_statement]
        self.end[is_statement] = documents.day[is_statement]
        self._has_time |= is_statement
        self._propagate_bounds(Order.SAME)
        self._propagate_bounds(Order.SAME, Order.NOT_EARLIER, Order.NOT_LATER)

    def get_link(self, token: int) -> tuple[int, str] | None:
        """Return the source and the reason of the link that gave `token` its bounds, or `None` if no link did."""
        if (index := self.link_index[token]) < 0:
            return None
        return int(self._sources[index]), self._rules[self._rule_index[index]].reason

    def _apply_anchors(self, anchors: Sequence[Anchor]) -> Mask:
        """Intersect the compatible anchors of each token. Returns whether each token follows its time expression."""
        has_fronted_date = np.zeros(len(self.start), bool)
        for token, bounds, phrase, is_direct in sorted(anchors, key=lambda anchor: not anchor.is_direct):
            self._has_time[token] |= is_direct or bounds != UNBOUNDED or phrase.is_time
            start, end = max(self.start.item(token), bounds.start), min(self.end.item(token), bounds.end)
            if start > end or (start, end) == (self.start[token], self.end[token]):
                continue
            if not self._contradicts_tense(token, start) or (is_direct and self._has_explicit_year(phrase)):
                self.start[token], self.end[token], self.expression_index[token] = start, end, phrase.expression_index
                has_fronted_date[token] = phrase.last_token < token
        return has_fronted_date

    def _propagate_bounds(self, *orders: Order) -> None:
        """Pass bounds along the links that have one of `orders`, until no token changes."""
        indices = np.flatnonzero((self._orders[:, None] == [order.value for order in orders]).any(axis=1))
        while len(indices := indices[~self._has_bounds(self._targets[indices])]):
            is_ready = self._has_time[self._sources[indices]]
            if not is_ready.any():
                return
            self._apply_links(indices[is_ready])
            indices = indices[~is_ready]

    def _apply_links(self, indices: Ints) -> None:
        """Give each target the bounds of the first applicable link among `indices`."""
        sources, targets, orders = self._sources[indices], self._targets[indices], self._orders[indices]
        start = np.where(orders == Order.NOT_LATER.value, NO_START, self.start[sources])
        end = np.where(orders == Order.NOT_EARLIER.value, NO_END, self.end[sources])
        age = self._document_day[targets] - start
        is_recent = (start == end) & (age >= 0) & (age <= RECENT_DAY_COUNT)
        is_same = (orders == Order.SAME.value) | ((orders == Order.SAME_IF_RECENT.value) & is_recent)
        is_bound = ((orders == Order.NOT_EARLIER.value) | (orders == Order.NOT_LATER.value)) & (
            (start != NO_START) | (end != NO_END)
        )
        is_valid = ((is_same & ~self._has_time[targets]) | is_bound) & ~self._contradicts_tense(targets, start)
        valid_rows = np.flatnonzero(is_valid)
        tokens, first_rows = np.unique(targets[valid_rows], return_index=True)
        rows = valid_rows[first_rows]
        self.start[tokens], self.end[tokens], self.link_index[tokens] = start[rows], end[rows], indices[rows]
        self.expression_index[tokens] = self.expression_index[sources[rows]]
        self._has_time[tokens] = True

    def _has_explicit_year(self, phrase: TimePhrase) -> bool:
        year = str(date.fromordinal(phrase.interval.start).year)
        return any(year in self._syntax.get_lemma(token) for token in range(phrase.first_token, phrase.last_token + 1))

    def _has_bounds(self, tokens: Ints) -> Mask:
        return np.asarray((self.start[tokens] != NO_START) | (self.end[tokens] != NO_END))

    def _contradicts_tense(self, tokens: Ints | int, start: Ints | int) -> Mask:
        """Return whether the bounds put a verb in the past tense after its document's date."""
        day = self._document_day[tokens]
        return np.asarray((day != NO_START) & self._syntax.is_past[tokens] & (start > day))
