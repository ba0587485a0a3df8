"""The distinction between news, whose dates are relative to the document's, and narrative, whose dates are not."""

import math
from collections.abc import Iterable

from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.time_expressions.grammar import load_grammar
from eventdb.tagging.stages.time_expressions.matcher import Match
from eventdb.tagging.stages.time_expressions.periods import Period
from eventdb.tagging.stages.time_expressions.tense import find_tense

# The evidence for a narrative of each kind of expression. A document is a narrative if the sum reaches 1.
_OLD_DATE_WEIGHT = 1.0
_OLD_YEAR_WEIGHT = 0.34  # News often mentions a year or two as background.
_RECENT_YEAR_WEIGHT = -0.34
_RELATIVE_DAY_WEIGHT = -1.0  # Narratives use "today" for the present, and quote speakers who say "tomorrow".
_RELATIVE_DATE_WEIGHT = -2.5
_LEAD_WEIGHT = -8.0  # News dates its story first, however much history follows, as an obituary does.


def is_narrative(parse: Parse, matches: Iterable[Match], document_day: Period) -> bool:
    """Return whether the dates long before `document_day` outweigh the expressions that are relative to it."""
    score = 0.0
    has_old_date = has_lead = False
    for match in matches:
        meaning = match.meaning
        if match.rule.type not in ("DATE", "TIME") or meaning.anchor != "document" or meaning.is_vague:
            continue
        if meaning.year is not None and (meaning.era or meaning.year < (document_day.year or math.inf) - 1):
            score += _OLD_DATE_WEIGHT if meaning.has_year_cycle else _OLD_YEAR_WEIGHT
            has_old_date |= meaning.has_year_cycle
            continue
        is_relative = _is_relative_to_present(parse, match)
        if not has_old_date and not has_lead and (is_relative or (meaning.month and score <= 0)):
            score += _LEAD_WEIGHT
            has_lead = True
        elif is_relative:
            score += _RELATIVE_DAY_WEIGHT if meaning.unit == "day" else _RELATIVE_DATE_WEIGHT
        elif meaning.year is not None and not meaning.has_year_cycle:
            score += _RECENT_YEAR_WEIGHT
    return score >= 1


def _is_relative_to_present(parse: Parse, match: Match) -> bool:
    """Return whether `match` is deictic, a bare weekday, or a month of which the text says that it "will" come."""
    meaning = match.meaning
    if meaning.direction or not meaning.month:
        return bool(meaning.direction or meaning.weekday)
    return meaning.year is None and find_tense(parse, match).cue.lower() in load_grammar().cues.future_auxiliaries
