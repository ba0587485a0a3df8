"""A recogniser's section of the HTML report: its feature tree, and F1 against the feature count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from sqlalchemy import Connection

from eventdb.charts import Chart, create_f1_chart
from eventdb.models.base import ReportSection
from eventdb.models.linear import repository
from eventdb.models.linear.dataset import read_dataset
from eventdb.models.linear.estimator import Estimator
from eventdb.models.linear.recipe import SelectionMethod
from eventdb.models.reproduction import read_training_spec
from eventdb.provenance.versions import Version

_MAX_TOKEN_COUNT = 100_000  # A larger corpus is sampled, because comparing the selection methods would take minutes.
_COMPARED_METHODS: tuple[SelectionMethod, ...] = ("ig", "chi2", "tsel+chi2")
_TASK = "recognition"
_TREE_DEPTH = 4
_MAX_CHILD_COUNT = 8
_MAX_FEATURE_COUNT = 25


class WeightRow(TypedDict):
    """A feature and its weight for recognition."""

    feature: str
    weight: float


@dataclass(frozen=True)
class TreeNode:
    """A node of the feature tree, with its children."""

    row: repository.TreeNodeRow
    children: list["TreeNode"] = field(default_factory=list)


@dataclass(frozen=True)
class LinearReportContent:
    """The data of `report.html`. An imported version has no `tree`, so `top_features` is shown instead."""

    tree: Sequence[TreeNode]
    top_features: Sequence[WeightRow]


def build_report_section(connection: Connection, version: Version) -> ReportSection:
    """Return the section for `version`."""
    features = repository.list_selected_features(connection, version, _TASK, _MAX_FEATURE_COUNT)
    top_features = [WeightRow(feature=row["feature"], weight=row["weight"]) for row in features]
    tree = []
    if not version.origin:
        tree = _nest_nodes(repository.list_tree_nodes(connection, version, _TASK, None, _TREE_DEPTH, _MAX_CHILD_COUNT))
    return ReportSection(
        template="models/linear/report.html",
        content=LinearReportContent(tree, top_features),
        chart_heading="Feature selection",
        charts=[_create_selection_chart(connection, version)],
        headline_metrics=("f1", "class_f1"),
        headline_sizes=("events", "features", "class_features"),
        has_confusion_matrix=True,
    )


def _create_selection_chart(connection: Connection, version: Version) -> Chart:
    """Return the validation curve of each selection method. Those that were not stored are fitted, if possible."""
    title = "F1 on held-out tokens"
    stored_method: SelectionMethod = version.parameters["select"]
    curves = {stored_method: version.summary["f1_by_feature_count"]}
    if not version.origin:
        spec = read_training_spec(connection, version)
        document_stride = math.ceil(spec.inputs.token_count / _MAX_TOKEN_COUNT)
        methods = [method for method in _COMPARED_METHODS if method != stored_method]
        if document_stride > 1:  # The stored curve is not comparable with curves from a sample.
            title += f" (1 document in {document_stride})"
            methods.insert(0, stored_method)
        dataset = read_dataset(connection, spec, document_stride)
        estimator = Estimator(connection, dataset, selection_methods=methods)
        for method in methods:
            recipe = dataset.recipe.override_parameters(select=method, strengths=[version.summary["strength"]])
            curves[method] = estimator.tune_hyperparameters(recipe).recognition.validation_curve
    # The x axis is logarithmic, so a count of 0 is drawn at 1.
    return create_f1_chart(
        title, {method: [(max(count, 1), f1) for count, f1 in curve] for method, curve in curves.items()}
    )


def _nest_nodes(rows: Sequence[repository.TreeNodeRow]) -> list[TreeNode]:
    """Convert `rows` in depth-first order to a list of root nodes."""
    siblings_by_depth: list[list[TreeNode]] = [[]]
    for row in rows:
        node = TreeNode(row)
        siblings_by_depth[row["depth"]].append(node)
        siblings_by_depth[row["depth"] + 1 :] = [node.children]
    return siblings_by_depth[0]
