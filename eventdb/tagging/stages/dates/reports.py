"""News reports: which documents are reports, and the days on which the statements that they quote were made."""

from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.dates.intervals import NO_END, NO_START, parse_value
from eventdb.tagging.stages.dates.syntax import Syntax
from eventdb.tagging.stages.results import TimeExpressions

RECENT_DAY_COUNT = 7
"""The greatest distance from the document's date at which a day is part of the news."""

_DISTANT_DAY_COUNT = 365
_MAX_DISTANT_DATES_PER_RECENT_DAY = 4
_MAX_TOKENS_PER_RECENT_DAY = 1500
_MAX_TOKENS_PER_ATTRIBUTION = 250


class DocumentDays(NamedTuple):
    """Columns with one row for each document.

    Attributes:
        day: Its date, or `NO_START` if it has none.
        is_report: Whether it is a report on the days around its date, and not a narrative that was collected on it.
        first_statement_day: The earliest day of a statement that it does not date. That is the day before its date if
            it mentions that day and not its own, as a morning newspaper does, and otherwise its date.
    """

    day: Ints
    is_report: Mask
    first_statement_day: Ints

    def select(self, rows: Ints) -> "DocumentDays":
        """Return the columns of `rows`."""
        return DocumentDays(self.day[rows], self.is_report[rows], self.first_statement_day[rows])


def classify_documents(parse: Parse, expressions: TimeExpressions, days: Ints) -> DocumentDays:
    """Classify the documents of `parse`, whose dates are `days`, by their time expressions and attributions."""
    document_index = parse.find_documents(expressions.first_token)
    start, end = np.array(list(map(parse_value, expressions.values)), np.int64).reshape(-1, 2).T
    age = days[document_index] - end

    def count_expressions(mask: Mask) -> Ints:
        return np.bincount(document_index[mask], minlength=len(days))

    recent_count = count_expressions((start == end) & (np.abs(age) <= RECENT_DAY_COUNT))
    is_ancient = np.array([value.startswith(("BC", "-")) for value in expressions.values], bool)
    distant_count = count_expressions(is_ancient | ((end != NO_END) & (age > _DISTANT_DAY_COUNT)))
    attributions = np.flatnonzero(parse.match_tokens("lemma", "say", "tell"))
    attribution_count = np.diff(attributions.searchsorted(parse.document_offsets))
    token_count = np.diff(parse.document_offsets)
    is_report = (
        (days != NO_START)
        & (distant_count <= _MAX_DISTANT_DATES_PER_RECENT_DAY * recent_count)
        & (token_count <= _MAX_TOKENS_PER_RECENT_DAY * (recent_count + 1))  # Excludes fiction.
        & (token_count <= _MAX_TOKENS_PER_ATTRIBUTION * (attribution_count + recent_count))  # Excludes reference works.
    )
    mentions_own_day, mentions_previous_day = (count_expressions((start == end) & (age == n)) > 0 for n in (0, 1))
    return DocumentDays(days, is_report, days - (mentions_previous_day & ~mentions_own_day))


def match_report_verbs(syntax: Syntax) -> Mask:
    """Return a mask of the verbs with which the writer, and not a quoted speaker, attributes a statement."""
    is_main = _match_main_verbs(syntax) | (syntax.match_lemmas("say") & syntax.match_relations("relcl", "advcl"))
    is_speech = syntax.match_lists("report_verb") & (
        syntax.has_complement | ~syntax.match_lists("ambiguous_report_verb")
    )
    is_finite = syntax.is_simple_past | (syntax.is_present & syntax.match_lemmas("say", "report", "warn"))
    is_quoted = (syntax.subject >= 0) & syntax.match_lemmas("i", "we", "you")[syntax.subject]
    # "Was told" and "when the news broke, she said" refer to another time. "Was not disclosed" does not.
    is_passive = syntax.has_dependent(syntax.match_relations("auxpass")) & ~syntax.is_negated
    is_when_clause = syntax.match_relations("advcl") & syntax.has_dependent(syntax.match_lemmas("when"))
    is_excluded = is_quoted | is_passive | syntax.has_dependent(is_when_clause)
    is_according_to = syntax.match_lemmas("accord") & syntax.match_relations("prep")
    return (is_main & is_speech & is_finite & ~is_excluded) | is_according_to


def match_writer_assessments(syntax: Syntax) -> Mask:
    """Return a mask of the main verbs that assess the situation at the time of writing: "is expected to win"."""
    return syntax.is_assessment & _match_main_verbs(syntax)


def _match_main_verbs(syntax: Syntax) -> Mask:
    is_root = (syntax.parse.head == syntax.tokens) | syntax.match_relations("parataxis")
    return np.asarray(is_root | (syntax.match_relations("conj") & is_root[syntax.parse.head]))
