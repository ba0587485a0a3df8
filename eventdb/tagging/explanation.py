"""The reasons for the attributes in the record of a stored mention."""

from collections.abc import Iterator, Sequence

import numpy as np
from sqlalchemy import Connection

from eventdb.corpus.parses import read_parse
from eventdb.corpus.repository import get_document_dates
from eventdb.documents import ROLES, Event
from eventdb.models.explanations import AttributeRow, Evidence
from eventdb.parsing.languages.english.verb_groups import explain_instance_attributes
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import find_head_tokens, locate_events
from eventdb.tagging.records import DocumentTimes, find_document_times, get_stage_versions
from eventdb.tagging.repository import MentionRecord
from eventdb.tagging.stages.arguments.stage import explain_arguments
from eventdb.tagging.stages.dates.stage import assign_event_dates, explain_event_date
from eventdb.tagging.stages.factuality.stage import explain_factuality, predict_factuality
from eventdb.tagging.stages.time_expressions.stage import explain_time_expression

_MISSING_ROLE_REASON = "no phrase was classified with this role"


def explain_record(connection: Connection, mention: MentionRecord) -> list[AttributeRow]:
    """Return the installed stages' reasons for each attribute of `mention`, computed on its whole document."""
    parse = read_parse(connection, [mention.document_id])
    times = find_document_times(parse, get_document_dates(connection, [mention.document_id]))
    event_token = find_head_tokens(parse, *locate_events(parse, [[Event(mention.start_char, mention.end_char)]])).item()
    versions = get_stage_versions()._asdict()
    return [
        AttributeRow(**row, stage=f"{stage}@{versions[stage]}")
        for stage, evidence in _explain_stages(parse, event_token, times)
        for row in evidence
    ]


def list_outdated_stage_notes(mention: MentionRecord) -> list[str]:
    """Return a remark if the stored record of `mention` is not the one that `explain_record` explains."""
    installed_versions, stored_versions = get_stage_versions()._asdict(), mention.stage_versions
    if stored_versions == installed_versions:
        return []
    if stored_versions is None:
        state = "The mention has no stored record"
    else:
        stages = (
            f"{stage}@{version}" for stage, version in stored_versions.items() if version != installed_versions[stage]
        )
        state = f"The stored record is from {' and '.join(stages)}, and may differ"
    return [
        f"{state}. These attributes are from the installed stages: "
        f"to store them, tag the corpus again with {mention.model}."
    ]


def _explain_stages(parse: Parse, event_token: int, times: DocumentTimes) -> Iterator[tuple[str, Sequence[Evidence]]]:
    """Yield the name of each stage that contributes to the event at `event_token`, with its evidence."""
    argument_evidence = explain_arguments(parse, event_token)
    missing_roles = [role for role in ROLES if all(row["attribute"] != role for row in argument_evidence)]
    yield "arguments", argument_evidence
    yield (
        "arguments",
        [Evidence(attribute=role, value="", reason=_MISSING_ROLE_REASON, weight=None) for role in missing_roles],
    )
    reasons = explain_instance_attributes(parse, event_token)
    yield (
        "factuality",
        [Evidence(attribute=name, value=value, reason=text, weight=None) for name, value, text in reasons],
    )
    yield "factuality", explain_factuality(parse, event_token)
    event_tokens = np.array([event_token])
    date_inputs = predict_factuality(parse, event_tokens), times.expressions, times.document_dates
    yield "dates", explain_event_date(parse, event_token, *date_inputs)
    if (expression_index := assign_event_dates(parse, event_tokens, *date_inputs).expression_index.item()) >= 0:
        yield "time_expressions", explain_time_expression(parse, times.document_dates, expression_index)
