"""Event records: the stages run on the events of a parse, and their results as columns and as attributes."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from eventdb.arrays import Floats, Ints
from eventdb.documents import FACTUALITIES, ROLES, Argument, DateSource, Factuality, TimeExpression
from eventdb.parsing.chunks import map_tokens
from eventdb.parsing.languages.english.grammar import compute_instance_attributes
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.arguments import stage as argument_stage
from eventdb.tagging.stages.dates import stage as date_stage
from eventdb.tagging.stages.factuality import stage as factuality_stage
from eventdb.tagging.stages.results import Days, TimeExpressions
from eventdb.tagging.stages.time_expressions import stage as time_expression_stage

FACTUALITY_SCORE_DECIMALS = 2


class StageVersions(NamedTuple):
    """The version of each stage. That of `factuality` also covers tense, aspect and polarity."""

    arguments: str
    factuality: str
    time_expressions: str
    dates: str


class DocumentTimes(NamedTuple):
    """The date of each document of a parse, and their time expressions, which all models share."""

    document_dates: Days
    expressions: TimeExpressions


class ArgumentSpans(NamedTuple):
    """Columns with one row for each argument, sorted by event: `Arguments`, with character offsets for tokens."""

    event_index: Ints
    role_index: Ints
    start: Ints
    end: Ints
    head_start: Ints
    head_end: Ints


@dataclass(frozen=True)
class Records:
    """Columns with one row for each event, named as the attributes are, and the events' arguments.

    `date_expression` is the start offset of the time expression that dated the event, or -1 if none did.
    """

    tense: list[str]
    aspect: list[str]
    polarity: list[str]
    factuality: list[Factuality]
    factuality_score: Floats
    arguments: ArgumentSpans
    date_start: Days
    date_end: Days
    date_source: list[DateSource | None]
    date_expression: Ints

    def slice_events(self, start: int, end: int) -> "Records":
        """Return the records of the events from `start` to `end`, exclusive."""
        argument_rows = slice(*self.arguments.event_index.searchsorted([start, end]))
        event_index, *argument_fields = (column[argument_rows] for column in self.arguments)
        columns = {
            field.name: getattr(self, field.name)[start:end] for field in fields(self) if field.name != "arguments"
        }
        return Records(**columns, arguments=ArgumentSpans(event_index - start, *argument_fields))


@cache
def get_stage_versions() -> StageVersions:
    """Return the versions of the installed stages."""
    stages = (argument_stage, factuality_stage, time_expression_stage, date_stage)
    return StageVersions(*(stage.get_stage_version() for stage in stages))


def find_document_times(
    parse: Parse, document_dates: Sequence[datetime.date | None], foreign_indices: Collection[int] = ()
) -> DocumentTimes:
    """Find the time expressions of `parse`, which has whole documents, except in those at `foreign_indices`."""
    days = np.array(document_dates, "datetime64[D]")
    expressions = time_expression_stage.find_time_expressions(parse, days)
    if foreign_indices:
        is_kept = ~np.isin(parse.find_documents(expressions.first_token), list(foreign_indices))
        expressions = TimeExpressions(
            first_token=expressions.first_token[is_kept],
            last_token=expressions.last_token[is_kept],
            start=expressions.start[is_kept],
            end=expressions.end[is_kept],
            types=list(compress(expressions.types, is_kept)),
            values=list(compress(expressions.values, is_kept)),
        )
    return DocumentTimes(days, expressions)


def compute_records(parse: Parse, event_tokens: Ints, times: DocumentTimes) -> Records:
    """Run the stages on the events whose head tokens are `event_tokens`. `times` must be those of `parse`."""
    instances = map_tokens(compute_instance_attributes, parse, event_tokens)
    arguments = argument_stage.extract_arguments(parse, event_tokens)
    factualities = factuality_stage.predict_factuality(parse, event_tokens)
    dates = date_stage.assign_event_dates(parse, event_tokens, factualities, times.expressions, times.document_dates)
    return Records(
        tense=[instance["tense"] for instance in instances],
        aspect=[instance["aspect"] for instance in instances],
        polarity=[instance["polarity"] for instance in instances],
        factuality=[FACTUALITIES[index] for index in factualities.label_index.tolist()],
        # Adding 0 converts -0.0, which PostgreSQL's numeric type cannot store.
        factuality_score=factualities.scores.astype(np.float64).round(FACTUALITY_SCORE_DECIMALS) + 0.0,
        arguments=ArgumentSpans(
            event_index=arguments.event_index,
            role_index=arguments.role_index,
            start=parse.start[arguments.first_token],
            end=parse.end[arguments.last_token],
            head_start=parse.start[arguments.head_token],
            head_end=parse.end[arguments.head_token],
        ),
        date_start=dates.start,
        date_end=dates.end,
        date_source=dates.sources,
        date_expression=np.append(times.expressions.start, -1)[dates.expression_index],
    )


def list_attribute_columns(records: Records, event_texts: Sequence[str]) -> dict[str, Sequence[Any]]:
    """Return the JSON values of each attribute of `records`. `event_texts` has the text of each event's document."""
    arguments: list[list[Argument]] = [[] for _ in event_texts]
    argument_columns = (column.tolist() for column in records.arguments)
    for event_index, role_index, start, end, head_start, head_end in zip(*argument_columns, strict=True):
        arguments[event_index].append(
            {
                "role": ROLES[role_index],
                "start": start,
                "end": end,
                "text": event_texts[event_index][start:end],
                "head_start": head_start,
                "head_end": head_end,
            }
        )
    return {
        "tense": records.tense,
        "aspect": records.aspect,
        "polarity": records.polarity,
        "factuality": records.factuality,
        "factuality_score": records.factuality_score.tolist(),
        "arguments": arguments,
        "date_start": _format_days(records.date_start),
        "date_end": _format_days(records.date_end),
        "date_source": records.date_source,
        "date_expression": [None if start < 0 else start for start in records.date_expression.tolist()],
    }


def list_time_expressions(parse: Parse, expressions: TimeExpressions) -> list[list[TimeExpression]]:
    """Return `expressions` as a list for each document of `parse`."""
    columns = (expressions.start.tolist(), expressions.end.tolist(), expressions.types, expressions.values)
    all_expressions = list(map(TimeExpression, *columns))
    offsets = expressions.first_token.searchsorted(parse.document_offsets).tolist()
    return [all_expressions[start:end] for start, end in pairwise(offsets)]


def _format_days(days: Days) -> list[str | None]:
    """Return each of `days` in ISO 8601, or `None` for NaT. Equal days share one string."""
    day_numbers, inverse = np.unique(days.astype(np.int64), return_inverse=True)
    iso_dates = [None if text == "NaT" else text for text in day_numbers.astype(days.dtype).astype(str).tolist()]
    return [iso_dates[index] for index in inverse.tolist()]
