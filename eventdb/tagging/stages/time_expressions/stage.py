"""The stage that finds time expressions."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby, islice

import numpy as np

from eventdb.models.explanations import Evidence
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.results import Days, TimeExpressions
from eventdb.tagging.stages.time_expressions.grammar import compute_grammar_digest
from eventdb.tagging.stages.time_expressions.matcher import Match, find_matches
from eventdb.tagging.stages.time_expressions.meaning import Meaning
from eventdb.tagging.stages.time_expressions.periods import UNKNOWN_DAY, Period
from eventdb.tagging.stages.time_expressions.resolver import Resolution, resolve_document

_REVISION = 2
"""Increase this when a change to the package's code can change its output."""
_EPOCH_ORDINAL = 719_163
"""The ordinal of 1 January 1970, from which NumPy counts days."""


def get_stage_version() -> str:
    """Return the revision of the code and the digest of the grammar."""
    return f"{_REVISION}-{compute_grammar_digest()}"


def find_time_expressions(parse: Parse, document_dates: Days) -> TimeExpressions:
    """Return the time expressions of `parse`, which has whole documents, resolved against `document_dates`."""
    spans, types, values = [], [], []
    for match, value, _ in _resolve_documents(parse, document_dates):
        assert match.rule.type != "NONE"
        spans.append((match.first_token, match.last_token, match.start, match.end))
        types.append(match.rule.type)
        values.append(value)
    first_token, last_token, start, end = np.array(spans, np.int64).reshape(-1, 4).T
    return TimeExpressions(first_token, last_token, start, end, types, values)


def explain_time_expression(parse: Parse, document_dates: Days, expression_index: int) -> list[Evidence]:
    """Return the rule and the reference date behind the expression at `expression_index`.

    Raises:
        IndexError: `parse` has no such expression.
    """
    resolution = next(islice(_resolve_documents(parse, document_dates), expression_index, None), None)
    if resolution is None:
        raise IndexError(f"The parse has no time expression at expression_index={expression_index}.")
    match, value, anchor = resolution
    text = " ".join(parse.words[index].form for index in parse.word_index[match.first_token : match.last_token + 1])
    fields = ", ".join(
        f"{name} = {field_value}"
        for name, field_value in asdict(match.meaning).items()
        if field_value != getattr(Meaning(), name) and name not in ("anchor", "ignored")
    )
    reasons = [f'"{text}" matches the rule {match.rule.name}, with {fields}']
    if anchor and anchor.period == UNKNOWN_DAY:
        reasons.append(f"it is relative to {anchor.source}, which is unknown")
    elif anchor:
        reasons.append(f"it is relative to {anchor.source}, {anchor.period.format()}")
        if anchor.tense.sign:
            reasons.append(f'"{anchor.tense.cue}" indicates the {"past" if anchor.tense.sign < 0 else "future"}')
    return [Evidence(attribute="time_expression", value=value, reason=reason, weight=None) for reason in reasons]


def _resolve_documents(parse: Parse, document_dates: Days) -> Iterator[Resolution]:
    def get_document_index(match: Match) -> int:
        return int(parse.document_offsets.searchsorted(match.first_token, "right")) - 1

    expressions = (match for match in find_matches(parse) if match.rule.type != "NONE")
    for document_index, matches in groupby(expressions, get_document_index):
        date = document_dates[document_index]
        day = UNKNOWN_DAY if np.isnat(date) else Period.from_ordinal(int(date.astype(np.int64)) + _EPOCH_ORDINAL)
        yield from resolve_document(parse, list(matches), day)
