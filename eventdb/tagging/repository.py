"""Queries on `corpus_models`, `taggings` and `mentions`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from eventdb.db.queries import (
    execute_sql,
    fetch_column,
    fetch_mapping,
    fetch_record,
    fetch_scalar,
    format_int_array,
    load_statements,
)
from eventdb.documents import Event
from eventdb.errors import NotFoundError
from eventdb.provenance.repository import get_version
from eventdb.provenance.versions import Version
from eventdb.remedies import Command, Option, Remedy
from eventdb.tagging.events import HeadAttributes
from eventdb.tagging.record_storage import register_stage_versions

_SQL = load_statements(__package__, "queries.sql")
_STORED_ATTRIBUTES = ("mention_id", *HeadAttributes.__annotations__)


@dataclass(frozen=True, eq=False)
class TaggingTask:
    """The mentions of one version in one corpus.

    Attributes:
        version: The version.
        corpus_id: The corpus or subset that they are stored under.
        threshold: The threshold at which documents are tagged.
        requires_threshold: Whether stored mentions at another threshold are outdated.
    """

    version: Version
    corpus_id: int
    threshold: float
    requires_threshold: bool = False

    @property
    def required_threshold(self) -> float | None:
        """The only threshold at which stored mentions are valid, or `None` for any."""
        return self.threshold if self.requires_threshold else None


class CorpusVersion(NamedTuple):
    """A version that keeps a corpus tagged."""

    task: TaggingTask
    is_active: bool
    is_lexicon: bool


@dataclass(frozen=True)
class MentionRecord:
    """A row of `mentions`, with its version as `name@3`, its document, and the rest of its sentence.

    `stage_versions` has the version of each stage that computed its record, or is `None` if it has no record.
    """

    model: str
    document_id: int
    document_name: str
    start_char: int
    end_char: int
    focus_char: int
    label: str
    score: float
    context_score: float
    context_class_score: float
    before: str
    text: str
    after: str
    stage_versions: dict[str, str] | None


def list_lineage_versions(connection: Connection, corpus_id: int) -> list[CorpusVersion]:
    """Return the versions that tag the corpus `corpus_id`, followed by those that it can inherit if it is a subset."""
    rows = execute_sql(connection, _SQL["select_lineage_versions"], corpus_id=corpus_id).all()
    return [
        CorpusVersion(TaggingTask(get_version(connection, reference), owner_id, threshold), is_active, is_lexicon)
        for reference, owner_id, threshold, is_active, is_lexicon in rows
    ]


def are_latest_versions(connection: Connection, tasks: Sequence[TaggingTask]) -> bool:
    """Return whether `register_versions` would change nothing. `tasks` must not be empty."""
    rows = execute_sql(connection, _SQL["select_last_versions"], corpus_id=tasks[0].corpus_id, count=len(tasks))
    return list(map(tuple, rows)) == [(task.version.id, task.threshold) for task in reversed(tasks)]


def register_versions(connection: Connection, tasks: Sequence[TaggingTask]) -> None:
    """Record `tasks`, in order, as the latest to have tagged their corpus."""
    for task in tasks:
        execute_sql(connection, _SQL["delete_corpus_model"], **_bind_task(task))
        execute_sql(connection, _SQL["insert_corpus_model"], threshold=task.threshold, **_bind_task(task))


def list_untagged_document_ids(
    connection: Connection, task: TaggingTask, document_ids: Sequence[int] | None, threshold: float | None = None
) -> set[int]:
    """Return the documents that `task` has not tagged, at `threshold` if there is one, among `document_ids` or all."""
    candidates = _SQL["all_candidates" if document_ids is None else "listed_candidates"]
    sql = _SQL["select_untagged"].format(candidates=candidates, is_taggable=_SQL["is_taggable"])
    return set(fetch_column(connection, sql, threshold=threshold, **_bind_task(task, document_ids or ())))


def replace_taggings(
    connection: Connection, task: TaggingTask, document_ids: Iterable[int], run_id: int
) -> dict[int, int]:
    """Give each document that lacks a tagging at the task's threshold an empty one. Returns their ids by document."""
    parameters = _bind_task(task, document_ids) | {"threshold": task.threshold}
    if task.requires_threshold:
        execute_sql(connection, _SQL["delete_other_thresholds"], **parameters)
    sql = _SQL["insert_taggings"].format(is_taggable=_SQL["is_taggable"])
    return fetch_mapping(
        connection, sql, run_id=run_id, stage_versions_id=register_stage_versions(connection), **parameters
    )


def move_taggings(connection: Connection, corpus_id: int, successor_ids: Mapping[int, int]) -> set[int]:
    """Move the taggings of the corpus `corpus_id` from each key of `successor_ids` to the revision that it maps to.

    Returns the ids of their versions. If a document's date has changed, the caller must recompute its records.
    """
    old_ids, new_ids = format_int_array(successor_ids), format_int_array(successor_ids.values())
    model_ids = fetch_column(connection, _SQL["move_taggings"], corpus_id=corpus_id, old_ids=old_ids, new_ids=new_ids)
    document_ids = format_int_array([*successor_ids, *successor_ids.values()])
    execute_sql(connection, _SQL["refresh_active_taggings"], document_ids=document_ids)
    return set(model_ids)


def get_tagging_ids(connection: Connection, task: TaggingTask, document_ids: Sequence[int]) -> dict[int, int]:
    """Return the id of the tagging of each of `document_ids` that has one for `task`."""
    return fetch_mapping(
        connection, _SQL["select_tagging_ids"], threshold=task.required_threshold, **_bind_task(task, document_ids)
    )


def count_mentions(connection: Connection, task: TaggingTask, document_ids: Sequence[int]) -> int:
    """Return the number of stored mentions of `task` in `document_ids`."""
    tagging_ids = format_int_array(get_tagging_ids(connection, task, document_ids).values())
    return int(fetch_scalar(connection, _SQL["count_mentions"], tagging_ids=tagging_ids))


def read_stored_events(connection: Connection, tagging_ids: Collection[int]) -> dict[int, list[Event]]:
    """Return the mentions of each of `tagging_ids`, in that order, with `mention_id` and the `HeadAttributes`."""
    events_by_tagging: dict[int, list[Event]] = {tagging_id: [] for tagging_id in tagging_ids}
    rows = execute_sql(connection, _SQL["select_mentions"], tagging_ids=format_int_array(tagging_ids))
    for tagging_id, start, end, label, score, *values in rows:
        attributes = dict(zip(_STORED_ATTRIBUTES, values, strict=True))
        events_by_tagging[tagging_id].append(Event(start, end, label, score, attributes))
    return events_by_tagging


def get_mention(connection: Connection, mention_id: int) -> MentionRecord:
    """Return the mention `mention_id`, or raise `NotFoundError` if it does not exist."""
    mention = fetch_record(connection, MentionRecord, _SQL["select_mention"], id=mention_id)
    if mention is None:
        raise NotFoundError(
            f"There is no mention {mention_id}.",
            Remedy(
                Command("tag"), " with ", Option("corpus"), " stores mentions, and the view current_events lists them."
            ),
        )
    return mention


def _bind_task(task: TaggingTask, document_ids: Iterable[int] = ()) -> dict[str, object]:
    return {"model_id": task.version.id, "corpus_id": task.corpus_id, "document_ids": format_int_array(document_ids)}
