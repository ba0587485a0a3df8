"""Rendering of a `Report` as one self-contained HTML page. Every value is escaped, and the page loads nothing."""

import base64
import os
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from eventdb.charts import Chart
from eventdb.files import write_atomically
from eventdb.formats.values import escape_control_characters, format_value
from eventdb.reports.builder import Report
from eventdb.reports.plots import render_chart

_HEAD_BYTES = 4096


def write_report(report: Report, path: Path) -> None:
    """Write `report` to the HTML file `path`, atomically."""
    environment = Environment(
        loader=PackageLoader("eventdb", ""),  # Each model family has a template in its package.
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "to_data_url": _to_data_url,
        "format_value": _format_page_value,
        "format_paths": _format_paths,
    }
    html = environment.get_template("reports/templates/report.html").render(report=report)
    with write_atomically(path) as stream:
        stream.write(escape_control_characters(html).encode())


def is_report_file(path: Path) -> bool:
    """Return whether the file `path` is an HTML page that mentions eventdb in its head, as every report does."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    return head.lstrip().startswith(b"<!doctype html>") and b"eventdb" in head


def _to_data_url(chart: Chart) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(render_chart(chart, 'svg')).decode()}"


def _format_page_value(value: object) -> str:
    """Format `value` as in a table. Every integer in a report is a count, so it gets thousands separators."""
    return f"{value:,}" if type(value) is int else format_value(value)


def _format_paths(paths: list[str]) -> str:
    """Return `paths` as a list that names their common directory once."""
    directory = os.path.commonprefix(paths).rpartition("/")[0]  # noqa: RUF071 (a source need not be a path)
    relative_paths = format_value([path.removeprefix(f"{directory}/") for path in paths])
    return f"In {directory}: {relative_paths}" if directory else format_value(paths)
