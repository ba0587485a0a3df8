"""Rendering of charts."""

import pytest

from eventdb.charts import Chart
from eventdb.reports.plots import render_chart

CHART = Chart("Costs in $ and $", "round", "accuracy", {"first": [(0, 0.5), (1, 0.75)]})


@pytest.mark.parametrize("image_format", ["svg", "png"])
def test_rendering_is_deterministic(image_format):
    assert render_chart(CHART, image_format) == render_chart(CHART, image_format)


@pytest.mark.parametrize("text", ["Costs in $ and $", "round", "accuracy", "first"])
def test_svg_has_labels_as_literal_text(text):
    assert f">{text}<" in render_chart(CHART, "svg").decode()
