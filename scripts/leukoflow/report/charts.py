"""Charts, drawn to SVG so that the page needs no script.

No text of a user's enters a chart: Vega fails on names such as `constructor`, and cuts long ones.
A chart knows each `series` by its number, and the page writes the legend from `series_style`.
"""

from typing import Any

import altair as alt
import pandas as pd
import vl_convert
from markupsafe import Markup

# Okabe and Ito's colours, less the yellow that fades on white. Dashes tell further series apart.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_DASHES = [[1, 0], [6, 3], [2, 2], [8, 2, 2, 2]]
_SIDE = 200
_CONFIG = {
    "aria": False,  # or every mark carries a label; the figure has one
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {"gridColor": "#eceff2", "labelFontSize": 11, "titleFontSize": 12},
    "title": {"fontSize": 13},
}


def series_style(series: int) -> tuple[str, list[int]]:
    """The colour and the dash pattern of a series."""
    cycle, position = divmod(series, len(_COLOURS))
    return _COLOURS[position], _DASHES[cycle % len(_DASHES)]


def roc_chart(points: pd.DataFrame) -> Markup:
    lines = _repeat_lines(points, "False positive rate", "True positive rate", "linear")
    return _svg("ROC", _diagonal(), lines)


def pr_chart(points: pd.DataFrame, shares: pd.DataFrame) -> Markup:
    """`shares` gives each series' chance level as `y`."""
    chance = _by_series(shares).mark_rule(opacity=0.7).encode(y="y:Q", strokeDash=alt.value([2, 3]))
    # Steps, because a straight line between two thresholds would overstate precision.
    return _svg(
        "Precision-recall", chance, _repeat_lines(points, "Recall", "Precision", "step-before")
    )


def calibration_chart(points: pd.DataFrame) -> Markup:
    base = _by_series(points).encode(**_unit_axes("Predicted probability", "Observed share"))
    size = alt.Size("n:Q", scale=alt.Scale(range=[8, 220]), legend=None)
    dots = base.mark_circle(opacity=0.85).encode(size=size)
    return _svg("Calibration", _diagonal(), base.mark_line(strokeWidth=1.2), dots)


def count_chart(points: pd.DataFrame, title: str, axis: str, top: float | None) -> Markup:
    """`value` against `n_used`, on an axis from 0 to `top` or to the largest value."""
    scale = alt.Scale(zero=True) if top is None else alt.Scale(domain=[0, top])
    counts = sorted({round(count) for count in points["n_used"]})
    ticks = alt.Axis(values=counts, format=",d", labelOverlap="greedy", grid=False)
    base = _by_series(points).encode(
        x=alt.X(
            "n_used:Q",
            title="Features",
            scale=alt.Scale(type="log", nice=False, padding=10),
            axis=ticks,
        ),
        y=alt.Y("value:Q", title=axis, scale=scale, axis=alt.Axis(tickCount=5)),
    )
    return _svg(title, base.mark_line(strokeWidth=1.6), base.mark_circle(opacity=1), width=290)


def _by_series(points: pd.DataFrame) -> alt.Chart:
    series = sorted(map(int, points["series"].unique()))
    colours, dashes = map(list, zip(*map(series_style, series), strict=True))
    return alt.Chart(points).encode(
        color=alt.Color("series:N", scale=alt.Scale(domain=series, range=colours), legend=None),
        strokeDash=alt.StrokeDash(
            "series:N", scale=alt.Scale(domain=series, range=dashes), legend=None
        ),
    )


def _repeat_lines(points: pd.DataFrame, x: str, y: str, interpolate: Any) -> alt.Chart:
    # Points within one pixel of each other would only make the page larger.
    pixels = points.assign(x=(points["x"] * _SIDE).round(), y=(points["y"] * _SIDE).round())
    kept = points[pixels.ne(pixels.shift()).any(axis=1).to_numpy()]
    width, opacity = (2, 1) if points["repeat"].nunique() == 1 else (1.3, 0.7)
    return (
        _by_series(kept.assign(order=range(len(kept))))
        .mark_line(interpolate=interpolate, strokeWidth=width, opacity=opacity)
        .encode(detail="repeat:N", order="order:Q", **_unit_axes(x, y))
    )


def _unit_axes(x: str, y: str) -> dict[str, Any]:
    scale, axis = alt.Scale(domain=[0, 1], padding=4, nice=False), alt.Axis(tickCount=5)
    return {
        "x": alt.X("x:Q", title=x, scale=scale, axis=axis),
        "y": alt.Y("y:Q", title=y, scale=scale, axis=axis),
    }


def _diagonal() -> alt.Chart:
    ends = alt.Chart(pd.DataFrame({"x": [0, 1], "y": [0, 1]}))
    return ends.mark_line(color="#777", strokeWidth=1, strokeDash=[2, 3]).encode(x="x:Q", y="y:Q")


def _svg(title: str, *layers: alt.Chart, width: int = _SIDE) -> Markup:
    chart = alt.layer(*layers).properties(title=title, width=width, height=_SIDE)
    with alt.data_transformers.enable("default", max_rows=None):
        spec = chart.to_dict(validate=False) | {"config": _CONFIG}
    svg = Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
    return Markup('<div class="chart" role="img" aria-label="{} chart">{}</div>').format(title, svg)
