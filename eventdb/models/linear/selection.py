"""Feature selection. Counts are computed here, and the statements in `selection.sql` select and rank."""

from typing import Any, Self

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Ints, Sparse
from eventdb.db.copy import copy_columns
from eventdb.db.queries import execute_sql, fetch_scalar, load_statements
from eventdb.db.repository import analyze_tables
from eventdb.models.linear.examples import MIN_FEATURE_COUNT, Examples, Labels
from eventdb.models.linear.keys import SQL_KEY_LAYOUT, unpack_keys
from eventdb.models.linear.recipe import SelectionMethod, TrainRecipe

RECOGNITION_TASK = 0
NONEVENT_TASK = -1

_STATEMENTS = load_statements(__package__, "selection.sql")
_ATTACHMENT_DISTANCES = (1, 3, 1000)  # Most nodes have a parent at distance 1, so few need a search of all ancestors.


class FeatureSelection:
    """The feature statistics, tree and rankings of one set of training tokens.

    They are built on demand in temporary tables, so building a second instance on a connection invalidates the first.

    Args:
        connection: The connection that holds the temporary tables.
        task_sizes: Rows of (task, token count, positive token count).
        counts: Rows of (task, key, token count, positive token count).
        hypernym_closure: Rows of (concept id, ancestor id, distance), for proper ancestors only.
        recipe: The parameters.
    """

    def __init__(
        self, connection: Connection, task_sizes: Ints, counts: Ints, hypernym_closure: Ints, recipe: TrainRecipe
    ) -> None:
        self._connection = connection
        self._task_sizes = task_sizes
        self._counts = counts
        self._hypernym_closure = hypernym_closure
        self._recipe = recipe
        self._has_statistics = False
        self._has_tree = False

    @classmethod
    def from_examples(
        cls, connection: Connection, examples: Examples, labels: Labels, rows: Ints, recipe: TrainRecipe
    ) -> Self:
        """Count the features of `rows` for each task. No other row affects the result."""
        event_rows = rows[labels.is_event[rows]]
        classified_rows = rows[labels.class_index[rows] >= 0] if len(labels.classes) > 1 else rows[:0]
        totals, positives = (_count_columns(examples.sparse_features, subset) for subset in (rows, event_rows))
        is_frequent = totals >= MIN_FEATURE_COUNT
        task_sizes = [(RECOGNITION_TASK, len(rows), len(event_rows))] if len(event_rows) else []
        count_blocks = [_stack_counts(RECOGNITION_TASK, examples.keys, totals, positives)[is_frequent]]

        class_totals = _count_columns(examples.sparse_features, classified_rows)
        for class_index in range(len(labels.classes)):
            task, class_rows = class_index + 1, classified_rows[labels.class_index[classified_rows] == class_index]
            class_positives = _count_columns(examples.sparse_features, class_rows)
            columns = np.flatnonzero((class_totals >= MIN_FEATURE_COUNT) & (class_positives > 0))
            count_blocks.append(
                _stack_counts(task, examples.keys[columns], class_totals[columns], class_positives[columns])
            )
            if len(class_rows):
                task_sizes.append((task, len(classified_rows), len(class_rows)))

        if recipe.nonevent_tree:
            columns = np.flatnonzero(is_frequent & (2 * positives < totals))
            negatives = totals[columns] - positives[columns]
            count_blocks.append(_stack_counts(NONEVENT_TASK, examples.keys[columns], totals[columns], negatives))
            task_sizes.append((NONEVENT_TASK, len(rows), len(rows) - len(event_rows)))
        hypernym_closure = examples.hypernym_closure if recipe.wordnet else np.empty((0, 3), np.int64)
        return cls(
            connection, np.array(task_sizes).reshape(-1, 3), np.concatenate(count_blocks), hypernym_closure, recipe
        )

    def rank_features(self, method: SelectionMethod, *, for_classes: bool) -> Ints:
        """Return the keys that `method` retains for recognition or for classes, best first."""
        if method == "none":
            return np.unique(self._counts[(self._counts[:, 0] > RECOGNITION_TASK) == for_classes, 1])
        self._build_statistics()
        source = "statistics"
        if _uses_tree(method):
            self.build_tree()
            source = _STATEMENTS["tsel_statistics"]
        sql = _STATEMENTS["rank_features"].format(source=source, measure="gain" if method == "ig" else "chi2")
        return np.frombuffer(fetch_scalar(self._connection, sql, for_classes=for_classes), ">i8").astype(np.int64)

    def build_tree(self) -> None:
        """Build the feature tree of each task, and run TSEL on it, unless that is done."""
        if self._has_tree:
            return
        self._build_statistics()
        concept_ids = np.arange(unpack_keys(self._counts[:, 1]).max(initial=0) + 1)
        self_rows = np.column_stack([concept_ids, concept_ids, np.zeros_like(concept_ids)])
        self._fill_table(
            "ancestors", ("concept", "ancestor", "distance"), np.vstack([self_rows, self._hypernym_closure])
        )
        for name in ("create_nodes", "create_context_ancestors", "create_edges"):
            self._execute_statement(name)
        for max_distance in _ATTACHMENT_DISTANCES:
            execute_sql(self._connection, _STATEMENTS["analyze_tree_tables"])
            self._execute_statement("attach_nodes", max_distance=max_distance)
        self._execute_statement("create_tree", highest=self._recipe.pick == "highest")
        self._has_tree = True

    def save_statistics(self, model_id: int, recognition_keys: Ints, class_keys: Ints) -> None:
        """Store the statistics and the tree, with the reason why each feature is or is not among the given keys."""
        self.build_tree()
        for_classes = np.repeat([0, 1], [len(recognition_keys), len(class_keys)])
        rows = np.column_stack([for_classes, np.append(recognition_keys, class_keys)])
        self._fill_table("selected_features", ("for_classes", "feature"), rows)
        self._execute_statement("insert_edges", model_id=model_id)
        self._execute_statement("insert_statistics", model_id=model_id, by_tree=_uses_tree(self._recipe.select))
        analyze_tables(self._connection, "feature_edges", "feature_stats")

    def _build_statistics(self) -> None:
        if self._has_statistics:
            return
        execute_sql(self._connection, _STATEMENTS["create_inputs"])
        self._fill_table("task_sizes", ("task", "examples", "positives"), self._task_sizes)
        self._fill_table("counts", ("task", "feature", "total", "positive"), self._counts)
        self._execute_statement(
            "create_statistics", printed=self._recipe.lift == "printed", smoothing=self._recipe.lift_smoothing
        )
        self._has_statistics = True

    def _fill_table(self, table: str, columns: tuple[str, ...], rows: Ints) -> None:
        copy_columns(self._connection, table, dict(zip(columns, rows.T, strict=True)))
        execute_sql(self._connection, _STATEMENTS["analyze_table"].format(table=table))

    def _execute_statement(self, name: str, **parameters: Any) -> None:
        execute_sql(self._connection, _STATEMENTS["force_hash_joins"])
        execute_sql(self._connection, _STATEMENTS[name].format(**SQL_KEY_LAYOUT), **parameters)
        execute_sql(self._connection, _STATEMENTS["reset_join_methods"])


def _uses_tree(method: SelectionMethod) -> bool:
    return method in ("tsel", "tsel+chi2")


def _count_columns(matrix: Sparse, rows: Ints) -> Ints:
    """Return the number of `rows` in which each column of `matrix` is non-zero."""
    return np.bincount(matrix[rows].indices, minlength=matrix.shape[1])


def _stack_counts(task: int, keys: Ints, totals: Ints, positives: Ints) -> Ints:
    return np.column_stack([np.full(len(keys), task), keys, totals, positives])
