"""Curves and confusion matrices, from the labelled predictions of one method and evaluation.

A sample is predicted once in each repeat. So each repeat has a ROC and a precision-recall curve
of its own, and counts are means over the repeats.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

CALIBRATION_BINS = 5
Curve = Callable[[np.ndarray, np.ndarray], pd.DataFrame]


def roc_points(members: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """False (`x`) and true (`y`) positive rates, from the strictest threshold down."""
    found, false = _counts_by_threshold(members, scores)
    return pd.DataFrame({"x": np.r_[0, false / false[-1]], "y": np.r_[0, found / found[-1]]})


def pr_points(members: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """Recall (`x`) and precision (`y`). It starts at the first precision seen, not at 1."""
    found, false = _counts_by_threshold(members, scores)
    precision = found / (found + false)
    return pd.DataFrame({"x": np.r_[0, found / found[-1]], "y": np.r_[precision[0], precision]})


def calibration_points(members: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """For each equally wide bin: the mean probability (`x`), the true share (`y`) and `n`."""
    bins = np.searchsorted(np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1], scores)
    binned = pd.DataFrame({"x": scores, "y": members}).groupby(bins)
    return binned.mean().assign(n=binned.size())


def drawable_classes(rows: pd.DataFrame, classes: list[str]) -> list[str]:
    """The positive class of two, or else all; but only those with samples on both sides."""
    present = set(rows["truth"])
    scored = classes[1:] if len(classes) == 2 else classes
    return [name for name in scored if name in present and len(present) > 1]


def against_rest(curve: Curve, rows: pd.DataFrame, name: str) -> pd.DataFrame:
    return curve((rows["truth"] == name).to_numpy(), rows[f"p_{name}"].to_numpy(dtype=float))


def per_repeat(curve: Curve, rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """A class's curve in each `repeat`, over all the folds of that repeat."""
    return pd.concat(
        against_rest(curve, own, name).assign(repeat=repeat)
        for repeat, own in rows.groupby("repeat")
    )


def pooled_auc(rows: pd.DataFrame, classes: list[str]) -> float:
    """The mean area under the ROC curves that are drawn."""
    areas = [
        np.trapezoid(points["y"], points["x"])
        for name in drawable_classes(rows, classes)
        for _, points in per_repeat(roc_points, rows, name).groupby("repeat")
    ]
    return float(np.mean(areas))


def calibration(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """One curve for all repeats, whose `n` counts a sample once."""
    points = against_rest(calibration_points, rows, name)
    return points.assign(n=points["n"] / rows["repeat"].nunique())


def confusion(rows: pd.DataFrame, classes: list[str]) -> np.ndarray:
    """True classes x called classes: samples in a mean repeat."""
    counts = pd.crosstab(rows["truth"].to_numpy(), rows["predicted"].to_numpy())
    complete = counts.reindex(index=classes, columns=classes, fill_value=0)
    return complete.to_numpy() / rows["repeat"].nunique()


def _counts_by_threshold(members: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Members and others at or above each distinct score, from the highest down."""
    _, ranks = np.unique(-scores, return_inverse=True)
    return np.bincount(ranks, members).cumsum(), np.bincount(ranks, ~members).cumsum()
