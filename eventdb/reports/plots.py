"""Rendering of a `Chart` with Matplotlib."""

import io
from typing import Any, Literal, TypeAlias

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter

from eventdb.charts import Chart

ImageFormat: TypeAlias = Literal["svg", "png"]

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")  # From the colour-blind-safe Okabe-Ito palette.
_MARKERS = "os^Dv"
_STYLE: Any = {
    "font.size": 10,
    "svg.fonttype": "none",
    "svg.hashsalt": "eventdb",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def render_chart(chart: Chart, image_format: ImageFormat) -> bytes:
    """Return `chart` as an image. Equal charts give identical bytes."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(5.2, 3.4), layout="constrained")
        axes = figure.subplots()
        for (label, points), colour, marker in zip(chart.series.items(), _COLOURS, _MARKERS, strict=False):
            axes.plot(*zip(*sorted(points), strict=True), label=label, color=colour, marker=marker, markersize=3.5)
        axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
        axes.set_title(chart.title, loc="left", fontsize=11, fontweight="bold")
        axes.grid(alpha=0.25)
        if chart.log_x:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            axes.xaxis.set_minor_formatter(NullFormatter())
        else:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(frameon=False, fontsize=9)
        buffer = io.BytesIO()
        figure.savefig(buffer, format=image_format, dpi=160, metadata={"Date": None} if image_format == "svg" else None)
    return buffer.getvalue()
