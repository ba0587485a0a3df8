"""Queries on a recogniser's concepts, weights, feature statistics and tree."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from sqlalchemy import Connection

from eventdb.db.queries import (
    fetch_binary_rows,
    fetch_column,
    fetch_mapping,
    fetch_rows,
    fetch_scalar,
    format_int_array,
    load_statements,
)
from eventdb.errors import InputError, NotFoundError, UsageError
from eventdb.models.base import MemberQuery
from eventdb.models.linear.keys import SQL_KEY_LAYOUT, FeatureName, parse_feature_name
from eventdb.models.linear.weights import CLASSIFICATION_FLAG, EVENT_COLUMN, FIRST_CLASS_COLUMN, RECOGNITION_FLAG
from eventdb.provenance.versions import Version
from eventdb.remedies import Command, Remedy
from eventdb.rows import Rows

_STATEMENTS = load_statements(__package__, "queries.sql")

MEMBER_QUERIES = (
    MemberQuery(
        "features", "selected", _STATEMENTS["selected_feature_names"].format(version="{version}", **SQL_KEY_LAYOUT)
    ),
)


class TreeNodeRow(TypedDict):
    """A node of the feature tree. `total` tokens have the feature, and `positive` of them are in the task's class."""

    depth: int
    feature: str
    parent: str | None
    total: int
    positive: int
    lift: float
    chi2: float
    selected: bool
    reason: str


class FeatureRow(TypedDict):
    """A selected feature with its weight. An imported version has no statistics."""

    feature: str
    total: int | None
    positive: int | None
    lift: float | None
    chi2: float | None
    gain: float | None
    weight: float


def list_concept_names(connection: Connection, version: Version) -> list[str]:
    """Return the concept names of `version`, in order of id."""
    return fetch_column(connection, "SELECT name FROM concepts WHERE model_id = :id ORDER BY number", id=version.id)


def get_concept_ids(connection: Connection, version: Version, names: Sequence[str]) -> dict[str, int]:
    """Return the stored id of each of `names` that `version` has."""
    sql = "SELECT name, number FROM concepts WHERE model_id = :id AND name = ANY (:names)"
    return fetch_mapping(connection, sql, id=version.id, names=names)


def list_weight_arrays(connection: Connection, version: Version) -> list[tuple[Any, ...]]:
    """Return a (key, selection flags, binary array of weights) row for each feature, ordered by key."""
    sql = "SELECT feature, selected, array_send(weights) FROM weights WHERE model_id = :id ORDER BY feature"
    return fetch_binary_rows(connection, sql, id=version.id)


def get_feature_weights(connection: Connection, version: Version, keys: Iterable[int]) -> dict[int, list[float]]:
    """Return the weights of each of the stored `keys` that `version` has."""
    sql = "SELECT feature, weights FROM weights WHERE model_id = :id AND feature = ANY (:keys)"
    return fetch_mapping(connection, sql, id=version.id, keys=format_int_array(keys))


def get_tree_path(connection: Connection, version: Version, feature: FeatureName) -> list[str]:
    """Return the names of the nodes from a root to `feature`, or an empty list if it is not in the tree."""
    return fetch_column(connection, _STATEMENTS["tree_path"], model_id=version.id, **feature._asdict())


def list_tree_nodes(
    connection: Connection, version: Version, task: str, root: str | None, depth: int, limit: int
) -> Rows[TreeNodeRow]:
    """Return `depth` levels of the tree of `task` below `root`, with the `limit` most frequent children of each node.

    Raises:
        InputError: `version` was imported, so it has no tree.
        NotFoundError: `root` is not a feature of `version`.
        UsageError: `task` is not a task of `version`.
    """
    if version.origin:
        raise InputError(
            f"{version} was imported, and a bundle has no feature tree.",
            Remedy("Use ", Command("features selected"), "."),
        )
    root_key = _get_feature_key(connection, version, root) if root else None
    sql = _STATEMENTS["tree_nodes"].format(
        children_of_root=_STATEMENTS["top_children"].format(parent="CAST(:root_key AS bigint)"),
        children_of_node=_STATEMENTS["top_children"].format(parent="p.feature"),
    )
    task_number = _get_task_number(connection, version, task)
    return fetch_rows(
        connection, sql, model_id=version.id, task=task_number, root_key=root_key, depth=depth, limit=limit
    )


def list_selected_features(connection: Connection, version: Version, task: str, limit: int) -> Rows[FeatureRow]:
    """Return the top `limit` features of `task`, by chi-square or, for an imported version, by absolute weight.

    Raises:
        UsageError: `task` is not a task of `version`.
    """
    task_number = _get_task_number(connection, version, task)
    is_class_task = task_number > 0
    weight_column = FIRST_CLASS_COLUMN + task_number - 1 if is_class_task else EVENT_COLUMN
    return fetch_rows(
        connection,
        _STATEMENTS["features_by_weight" if version.origin else "features_by_chi2"],
        model_id=version.id,
        task=task_number,
        limit=limit,
        weight_subscript=weight_column + 1,  # SQL arrays are indexed from 1.
        selection_flag=CLASSIFICATION_FLAG if is_class_task else RECOGNITION_FLAG,
    )


def _get_task_number(connection: Connection, version: Version, task: str) -> int:
    sql = "SELECT task, number FROM tasks WHERE model_id = :id ORDER BY number"
    number_by_task = fetch_mapping(connection, sql, id=version.id)
    if task not in number_by_task:
        raise UsageError(f"{version} has no task '{task}'.", Remedy(f"Choose from {', '.join(number_by_task)}."))
    return int(number_by_task[task])


def _get_feature_key(connection: Connection, version: Version, name: str) -> int:
    sql = "SELECT feature_id(:model_id, :target, :slot, :context)"
    key = fetch_scalar(connection, sql, model_id=version.id, **parse_feature_name(name)._asdict())
    if key is None:
        raise NotFoundError(
            f"{version} has no feature '{name}'.", Remedy("Write it as ", Command("features tree"), " shows it.")
        )
    return int(key)
