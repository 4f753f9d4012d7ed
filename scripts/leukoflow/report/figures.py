"""Each figure of an analysis: its charts, and the names for its legend."""

from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup

from leukoflow.report import charts, curves
from leukoflow.report.results import Analysis


@dataclass(frozen=True)
class Figure:
    charts: list[Markup]
    legend: dict[int, str]  # by series


def curve_figure(rows: pd.DataFrame, classes: list[str]) -> Figure | None:
    """ROC, precision-recall and calibration curves; none where all samples are of one class."""
    drawn = curves.drawable_classes(rows, classes)
    if not drawn:
        return None
    # A class keeps its colour where another is absent.
    legend = {classes.index(name) if len(classes) > 2 else 0: name for name in drawn}
    roc, pr = (
        pd.concat(
            curves.per_repeat(curve, rows, name).assign(series=k) for k, name in legend.items()
        )
        for curve in (curves.roc_points, curves.pr_points)
    )
    bins = pd.concat(curves.calibration(rows, name).assign(series=k) for k, name in legend.items())
    shares = pd.DataFrame(
        {"series": k, "y": (rows["truth"] == name).mean()} for k, name in legend.items()
    )
    panels = [charts.roc_chart(roc), charts.pr_chart(pr, shares), charts.calibration_chart(bins)]
    return Figure(panels, legend)


def count_figure(analysis: Analysis) -> Figure | None:
    """Accuracy, F1 and time against feature count; none where no method tunes that count."""
    counts = analysis.tables["feature_counts"]
    if counts.empty:
        return None
    counts = counts.assign(series=counts["method"].map(analysis.methods.index))
    panels = [
        charts.count_chart(
            counts.loc[counts["metric"] == metric, ["series", "n_used", "value"]], title, axis, top
        )
        for metric, title, axis, top in [
            ("accuracy", "Accuracy", "Mean over outer folds", 1),
            ("f1", "F1", "Mean over outer folds", 1),
            ("seconds", "Time", "CPU seconds for one fit", None),
        ]
    ]
    return Figure(panels, dict(sorted(zip(counts["series"], counts["method"], strict=True))))
