"""The charts of the two papers, from the tables of an experiment."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from eventdb.charts import Chart, create_accuracy_chart, create_f1_chart, group_series
from eventdb.evaluation.results import CurveRow, ExperimentTables, SeedSampleRow
from eventdb.files import write_atomically
from eventdb.reports.plots import ImageFormat, render_chart


def save_experiment_charts(tables: ExperimentTables, output_directory: Path, image_format: ImageFormat) -> None:
    """Write one image to `output_directory` for each chart that `tables` has the data for."""
    charts: dict[str, Chart] = {}
    if "rounds" in tables:
        charts["rounds"] = create_accuracy_chart(tables["rounds"])
    if "seeds" in tables:
        charts.update(_create_seed_sample_charts(tables["seeds"]))
    if "cuts" in tables:
        charts.update(_create_curve_charts("cuts", "cut in steps of 10%", tables["cuts"]))
    if "equal_counts" in tables:
        charts.update(_create_curve_charts("equal_counts", "at equal counts", tables["equal_counts"]))
    for name, chart in charts.items():
        with write_atomically(output_directory / f"{name}.{image_format}") as stream:
            stream.write(render_chart(chart, image_format))


def _create_seed_sample_charts(rows: Sequence[SeedSampleRow]) -> Iterator[tuple[str, Chart]]:
    labelled_rows = [{**row, "share": f"{row['share']:.0%}"} for row in rows if row["round"] >= 0]
    for measure in ("total", "average"):
        series = group_series(labelled_rows, "share", "round", f"{measure}_accuracy")
        yield (
            f"seeds-{measure}",
            Chart("A share of the seeds, grown back", "further rounds", f"{measure} accuracy", series),
        )


def _create_curve_charts(table_name: str, description: str, rows: Sequence[CurveRow]) -> Iterator[tuple[str, Chart]]:
    for task, column_prefix in (("recognition", ""), ("class", "class_")):
        series = group_series(rows, "selection", f"{column_prefix}features", f"{column_prefix}f1")
        yield f"{table_name}-{task}", create_f1_chart(f"{task.title()}: selections {description}", series)
