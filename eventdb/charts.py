"""Line charts as plain data. `eventdb.reports.plots` renders them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

Series: TypeAlias = Mapping[str, Sequence[tuple[float, float]]]
"""The (x, y) points of each line, by legend label."""


@dataclass(frozen=True)
class Chart:
    """A line chart. `log_x` selects a logarithmic x axis."""

    title: str
    x_label: str
    y_label: str
    series: Series
    log_x: bool = False


def group_series(rows: Iterable[Mapping[str, Any]], label_column: str, x_column: str, y_column: str) -> Series:
    """Return one line for each distinct value of `label_column` in `rows`."""
    series: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        series.setdefault(str(row[label_column]), []).append((row[x_column], row[y_column]))
    return series


def create_accuracy_chart(rows: Sequence[Mapping[str, Any]]) -> Chart:
    """Return the chart of a lexicon's four accuracies, from `rows` that each have a `round` and those accuracies."""
    measures = ("event", "nonevent", "total", "average")
    series = {measure: [(row["round"], row[f"{measure}_accuracy"]) for row in rows] for measure in measures}
    return Chart("Accuracy by round", "round", "accuracy", series)


def create_f1_chart(title: str, series: Series) -> Chart:
    """Return a chart of F1 against the feature count."""
    return Chart(title, "features", "F1", series, log_x=True)
