"""Conversion of event records and time expressions to and from rows of `mentions` and `time_mentions`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Ints, Mask, get_segment_ids
from eventdb.db.copy import copy_columns, decode_arrays, encode_arrays
from eventdb.db.queries import (
    execute_sql,
    fetch_binary_rows,
    fetch_column,
    fetch_mapping,
    fetch_scalar,
    format_int_array,
    load_statements,
)
from eventdb.documents import ROLES, Role, TimeExpression
from eventdb.formats.record_columns import PHRASE_SEPARATOR
from eventdb.parsing.parse import Parse
from eventdb.tagging.records import ArgumentSpans, Records, get_stage_versions
from eventdb.tagging.stages.results import TimeExpressions

_SQL = load_statements(__package__, "record_storage.sql")
_ROLE_COLUMNS: tuple[Role, ...] = ("agent", "patient", "location")
_ARGUMENT_WIDTH = len(ArgumentSpans._fields) - 1  # The event is implicit. The view event_arguments has this layout.


def encode_records(records: Records, event_texts: Sequence[str]) -> dict[str, np.ndarray]:
    """Return `records` as columns of `mentions`. `event_texts` has the text of each event's document."""
    event_index, *argument_fields = records.arguments
    argument_offsets = event_index.searchsorted(np.arange(len(event_texts) + 1)) * _ARGUMENT_WIDTH
    object_columns: dict[str, Sequence[object]] = {
        "tense": records.tense,
        "aspect": records.aspect,
        "polarity": records.polarity,
        "factuality": records.factuality,
        "date_source": records.date_source,
        "arguments": list(encode_arrays(np.column_stack(argument_fields).ravel(), argument_offsets)),
    }
    object_columns.update((role, _join_phrases(records.arguments, role, event_texts)) for role in _ROLE_COLUMNS)
    return {name: np.array(values, object) for name, values in object_columns.items()} | {
        "factuality_score": records.factuality_score,
        "date_start": records.date_start,
        "date_end": records.date_end,
        "date_expression": np.where(records.date_expression < 0, np.array(None), records.date_expression),
    }


def read_records(connection: Connection, mention_ids: Sequence[int]) -> tuple[Mask, Records]:
    """Return a mask of the `mention_ids` that have a stored record, and those records in the same order."""
    rows = fetch_binary_rows(connection, _SQL["select_records"], mention_ids=format_int_array(mention_ids))
    indices, tense, aspect, polarity, factuality, scores, arrays, starts, ends, sources, expressions = (
        [row[index] for row in rows] for index in range(len(fields(Records)) + 1)
    )
    values, offsets = decode_arrays(arrays)
    return np.isin(np.arange(len(mention_ids)), indices), Records(
        tense=tense,
        aspect=aspect,
        polarity=polarity,
        factuality=factuality,
        factuality_score=np.array(scores),
        arguments=ArgumentSpans(get_segment_ids(offsets // _ARGUMENT_WIDTH), *values.reshape(-1, _ARGUMENT_WIDTH).T),
        date_start=np.array(starts, "datetime64[D]"),
        date_end=np.array(ends, "datetime64[D]"),
        date_source=sources,
        date_expression=np.array(expressions),
    )


def update_records(connection: Connection, mention_ids: Ints, columns: Mapping[str, Any]) -> None:
    """Replace the records of `mention_ids` with `columns`, which come from `encode_records`."""
    column_list = ", ".join(columns)
    execute_sql(connection, _SQL["create_new_records"].format(columns=column_list))
    copy_columns(connection, "new_records", {"id": mention_ids, **columns})
    values = ", ".join(f"n.{name}" for name in columns)
    execute_sql(connection, _SQL["update_records"].format(columns=column_list, values=values))


def write_time_expressions(
    connection: Connection, parse: Parse, expressions: TimeExpressions, tagging_ids: Ints
) -> None:
    """Store `expressions`. `tagging_ids` has the tagging of each document of `parse`, or 0 to skip the document."""
    columns = {
        "tagging_id": tagging_ids[parse.find_documents(expressions.first_token)],
        "start_char": expressions.start,
        "end_char": expressions.end,
        "type": np.array(expressions.types, object),
        "value": np.array(expressions.values, object),
    }
    is_stored = columns["tagging_id"] > 0
    copy_columns(connection, "time_mentions", {name: values[is_stored] for name, values in columns.items()})


def read_time_expressions(connection: Connection, tagging_ids: Collection[int]) -> dict[int, list[TimeExpression]]:
    """Return the time expressions of each of `tagging_ids` that has records, by the id of its document."""
    rows_by_document = fetch_mapping(
        connection, _SQL["select_time_mentions"], tagging_ids=format_int_array(tagging_ids)
    )
    return {document_id: [TimeExpression(*row) for row in rows or ()] for document_id, rows in rows_by_document.items()}


def register_stage_versions(connection: Connection) -> int:
    """Return the id of the installed stages' row of `stage_versions`, inserting it if necessary."""
    return int(fetch_scalar(connection, _SQL["register_stage_versions"], **get_stage_versions()._asdict()))


def list_outdated_taggings(
    connection: Connection, corpus_id: int, model_id: int, document_ids: Collection[int] | None = None
) -> dict[int, int]:
    """Return the id of each tagging that lacks records from the installed stages, by the id of its document.

    Args:
        connection: The database connection.
        corpus_id: The corpus or subset that the taggings are stored under.
        model_id: Their version.
        document_ids: The documents to consider. By default, all.
    """
    sql = _SQL["select_outdated_taggings"].format(
        condition="true" if document_ids is None else "g.document_id = ANY (:document_ids)"
    )
    parameters = {"corpus_id": corpus_id, "model_id": model_id, "document_ids": format_int_array(document_ids or ())}
    return fetch_mapping(connection, sql, **parameters, **get_stage_versions()._asdict())


def reset_taggings(connection: Connection, tagging_id_by_document: Mapping[int, int], run_id: int) -> set[int]:
    """Attribute taggings' records to the installed stages and to `run_id`, and delete their time expressions.

    The caller must hold `Lock.WRITE`, and store the records of the returned taggings in the same transaction. A
    tagging that a concurrent command has deleted, or moved to another revision, is not returned.
    """
    parameters = {
        "tagging_ids": format_int_array(tagging_id_by_document.values()),
        "document_ids": format_int_array(tagging_id_by_document),
        "stage_versions_id": register_stage_versions(connection),
    }
    return set(fetch_column(connection, _SQL["reset_taggings"], run_id=run_id, **parameters))


def _join_phrases(arguments: ArgumentSpans, role: Role, event_texts: Sequence[str]) -> list[str | None]:
    """Return the text of each event's arguments with `role`, as a table's cell has it."""
    is_selected = arguments.role_index == ROLES.index(role)
    columns = (column[is_selected].tolist() for column in (arguments.event_index, arguments.start, arguments.end))
    cells: list[str | None] = [None] * len(event_texts)
    for index, start, end in zip(*columns, strict=True):
        phrase = event_texts[index][start:end]
        cells[index] = f"{cells[index]}{PHRASE_SEPARATOR}{phrase}" if cells[index] else phrase
    return cells
