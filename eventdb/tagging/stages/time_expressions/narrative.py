"""Resolution of a narrative's dates, each against the point that the narrative has reached.

Two things are uncertain: the year of a date that states none, and whether a stated date moves the narrative or is a
digression, such as "a report of 2005" in an account of 1964. A greedy error in either spreads to all later dates. So a
beam search selects the readings that make the narrative's path through time the most continuous, and later dates
correct earlier choices.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.time_expressions.anchors import (
    BACKWARD_BIAS,
    CONTEXT_SOURCE,
    DOCUMENT_SOURCE,
    Anchor,
    Reading,
    resolve_absolute,
    resolve_relative,
)
from eventdb.tagging.stages.time_expressions.grammar import load_grammar
from eventdb.tagging.stages.time_expressions.matcher import Match
from eventdb.tagging.stages.time_expressions.occurrences import list_years, measure_months
from eventdb.tagging.stages.time_expressions.periods import UNKNOWN_DAY, Period
from eventdb.tagging.stages.time_expressions.tense import is_past_perfect
from eventdb.tagging.stages.time_expressions.tokens import (
    count_sentence_breaks,
    get_preceding_form,
    is_modifier,
    is_quoted,
)

_BEAM_WIDTH = 6
_DECADE_LOOKAHEAD_YEARS = 20

# A step costs the logarithm of its length in months. These costs are in the same unit.
_BACKWARD_FACTOR = 1.3
_UNSTATED_YEAR_CHANGE_COST = 0.7  # A writer tends to state a new year.
_FLASHBACK_COST = 2.0  # A past perfect that moves forward, unless after "by".
_YEAR_DIGRESSION_COST = 3.0
_DATE_DIGRESSION_COST = 6.0
_ANTECEDENT_FACTOR = 3.0  # The next date probably refers to this one.


class _Path(NamedTuple):
    """The readings of the dates so far, as a linked list from the last, and the `context` that they lead to."""

    cost: float
    context: Period
    reading: Reading | None = None
    previous: "_Path | None" = None


def resolve_narrative(
    parse: Parse, matches: Sequence[Match], known_readings: Sequence[Reading | None], document_day: Period
) -> list[Reading]:
    """Return the reading of each of `matches`, which is the one in `known_readings` unless that is `None`."""
    paths = [_Path(0, UNKNOWN_DAY)]
    for match, known_reading, following in zip_longest(matches, known_readings, matches[1:]):
        best_by_context: dict[Period, _Path] = {}
        for path in _extend_paths(parse, paths, match, known_reading, following, document_day):
            if path.context not in best_by_context or path.cost < best_by_context[path.context].cost:
                best_by_context[path.context] = path
        paths = sorted(best_by_context.values(), key=lambda path: path.cost)[:_BEAM_WIDTH]
    readings = []
    path = paths[0]
    while path.reading and path.previous:
        readings.append(path.reading)
        path = path.previous
    return readings[::-1]


def _extend_paths(
    parse: Parse,
    paths: list[_Path],
    match: Match,
    known_reading: Reading | None,
    following: Match | None,
    document_day: Period,
) -> Iterator[_Path]:
    """Yield each extension of `paths` by a reading of `match`."""
    meaning = match.meaning
    if meaning.is_deictic and not is_quoted(parse, match.first_token):  # A quoted speaker's present is the context.
        anchor = Anchor(document_day, DOCUMENT_SOURCE)
        reading = Reading(resolve_relative(meaning, anchor), anchor)
        yield from (_Path(path.cost, path.context, reading, path) for path in paths)
        return
    cues, preposition = load_grammar().cues, get_preceding_form(parse, match)
    is_past = preposition in cues.past_prepositions
    has_open_year = meaning.has_year_cycle and meaning.year is None and not meaning.direction and not is_past
    is_flashback = has_open_year and preposition not in cues.future_prepositions and is_past_perfect(parse, match)
    digression_cost = _compute_digression_cost(parse, match, following)
    for path in paths:
        context = path.context
        stated = resolve_absolute(meaning, context.year, _DECADE_LOOKAHEAD_YEARS)
        if stated_reading := known_reading or (Reading(stated) if stated else None):
            yield from _follow_stated_date(path, stated_reading, digression_cost)
            continue
        anchor = Anchor(context, CONTEXT_SOURCE, BACKWARD_BIAS) if is_past else Anchor(context, CONTEXT_SOURCE)
        if has_open_year and context.year is not None:
            for period in list_years(meaning, context.year):
                cost = _compute_step_cost(context, period)
                cost += _UNSTATED_YEAR_CHANGE_COST * (period.year != context.year)
                cost += _FLASHBACK_COST * (is_flashback and measure_months(context, period) > 0)
                yield _Path(path.cost + cost, period, Reading(period, anchor), path)
        else:
            period = resolve_relative(meaning, anchor)
            is_digression = is_past or meaning.is_deictic or meaning.direction == "last"
            is_move = not is_digression and _can_move(context, period)
            yield _Path(path.cost, period if is_move else context, Reading(period, anchor), path)


def _follow_stated_date(path: _Path, reading: Reading, digression_cost: float) -> Iterator[_Path]:
    """Yield the extension of `path` that moves to the date `reading`, and the one in which that is a digression."""
    period, context = reading.period, path.context
    if not _can_move(context, period):
        yield _Path(path.cost, context, reading, path)
    elif context.year is None:
        yield _Path(path.cost, period, reading, path)
    else:
        yield _Path(path.cost + _compute_step_cost(context, period), period, reading, path)
        yield _Path(path.cost + digression_cost, context, reading, path)


def _can_move(context: Period, period: Period) -> bool:
    """Return whether `period` can replace `context`. The year "1941" does not make "3 May 1941" less precise."""
    return period.is_anchor and not period.contains(context)


def _compute_step_cost(start: Period, end: Period) -> float:
    """Return the cost of moving the narrative from `start` to `end`, whose years are known."""
    month_count = measure_months(start, end)
    return math.log1p(abs(month_count)) * (_BACKWARD_FACTOR if month_count < 0 else 1)


def _compute_digression_cost(parse: Parse, match: Match, following: Match | None) -> float:
    """Return the cost of not continuing from `match`, if it states its year. `following` is the next date."""
    cost = _DATE_DIGRESSION_COST if match.meaning.has_year_cycle else _YEAR_DIGRESSION_COST
    if following is None or following.meaning.year is not None:
        return cost
    is_bound = get_preceding_form(parse, match) in load_grammar().cues.background_prepositions
    if is_bound or is_modifier(parse, match):
        return cost  # "Since 1919" and "the 1919 treaty" are rarely antecedents.
    is_antecedent = following.meaning.anchor == "context" or count_sentence_breaks(parse, match, following) == 0
    return cost * _ANTECEDENT_FACTOR if is_antecedent else cost
