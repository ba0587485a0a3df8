"""Resolution of one document's expressions to TIMEX3 values."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.time_expressions.anchors import (
    BACKWARD_BIAS,
    Anchor,
    Reading,
    resolve_absolute,
    resolve_relative,
)
from eventdb.tagging.stages.time_expressions.genre import is_narrative
from eventdb.tagging.stages.time_expressions.matcher import Match
from eventdb.tagging.stages.time_expressions.narrative import resolve_narrative
from eventdb.tagging.stages.time_expressions.news import resolve_news
from eventdb.tagging.stages.time_expressions.periods import Period
from eventdb.tagging.stages.time_expressions.tense import is_general_present
from eventdb.tagging.stages.time_expressions.tokens import is_quoted, is_range
from eventdb.tagging.stages.time_expressions.values import format_date, format_duration, format_set


class Resolution(NamedTuple):
    """An expression, its TIMEX3 value, and its anchor, which is `None` if it needs none."""

    match: Match
    value: str
    anchor: Anchor | None = None


def resolve_document(parse: Parse, matches: Sequence[Match], document_day: Period) -> Iterator[Resolution]:
    """Yield the resolution of each of `matches`, which are all those of one document of `parse`."""
    in_narrative = is_narrative(parse, matches, document_day)
    if in_narrative:
        matches = [_convert_to_date(match) for match in matches]
    values = [_get_constant_value(parse, match, in_narrative) for match in matches]
    dates = [match for match, value in zip(matches, values, strict=True) if value is None]
    range_starts = [
        _resolve_range_start(parse, match, following, document_day) if following else None
        for match, following in zip_longest(dates, dates[1:])
    ]
    readings = iter((resolve_narrative if in_narrative else resolve_news)(parse, dates, range_starts, document_day))
    for match, value in zip(matches, values, strict=True):
        if value is None:
            period, anchor = next(readings)
            yield Resolution(match, format_date(match.meaning, period), anchor)
        else:
            yield Resolution(match, value)


def _convert_to_date(match: Match) -> Match:
    """Return `match` as a date if it is a duration with a direction, such as "a few days later"."""
    is_shift = match.rule.type == "DURATION" and match.meaning.direction
    return match._replace(rule=match.rule._replace(type="DATE")) if is_shift else match


def _get_constant_value(parse: Parse, match: Match, in_narrative: bool) -> str | None:
    """Return the value of `match` if it is not a period of the calendar, and otherwise `None`."""
    meaning = match.meaning
    if meaning.value:
        return meaning.value
    if match.rule.type == "DURATION":
        return format_duration(meaning)
    if match.rule.type == "SET":
        return format_set(meaning)
    if meaning.is_vague and meaning.anchor == "document":
        return "PAST_REF" if meaning.direction == "last" else "FUTURE_REF"
    token = match.last_token
    if meaning.can_mean_present and (not is_quoted(parse, token) if in_narrative else is_general_present(parse, token)):
        return "PRESENT_REF"
    return None


def _resolve_range_start(parse: Parse, match: Match, following: Match, document_day: Period) -> Reading | None:
    """Return the reading of `match` if it takes its year from `following`, as in "March to June 1940"."""
    meaning = match.meaning
    if meaning.direction or not meaning.has_year_cycle or not following.meaning.has_year_cycle:
        return None
    if not is_range(parse, match, following):
        return None
    end = resolve_absolute(following.meaning, document_day.year)
    if end is None or resolve_absolute(meaning, document_day.year):
        return None
    anchor = Anchor(end, "the end of its range", BACKWARD_BIAS)
    return Reading(resolve_relative(meaning, anchor), anchor)
