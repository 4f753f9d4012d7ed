"""Gathering the jobs of one analysis into its result tables."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from leukoflow.evaluation.comparisons import compare_methods
from leukoflow.evaluation.estimates import estimate

Tables = dict[str, pd.DataFrame]
_KEYS = ["group", "method"]
_COUNT_COLUMNS = [*_KEYS, "n_features", "n_used", "metric", "value", "sd"]


def load_jobs(directories: list[str]) -> Tables:
    """Stack the tables of job directories, which are named GROUP/METHOD/JOB."""
    parts = defaultdict(list)
    for directory in map(Path, directories):
        group, method = directory.parts[-3:-1]
        for file in sorted(directory.glob("*.parquet")):
            parts[file.stem].append(pd.read_parquet(file).assign(group=group, method=method))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}


def result_tables(jobs: Tables, classes: list[str], settings: dict[str, Any]) -> Tables:
    """The tables of results/analyses/NAME, by file name."""
    predictions = jobs["predictions"].astype({"repeat": "Int64", "fold": "Int64"})
    leading = [*_KEYS, "evaluation", "repeat", "fold", "sample", "truth", "predicted"]
    trailing = [*(f"p_{name}" for name in classes), "patient", "coverage", "flags"]
    metrics, fold_metrics = _metrics(predictions, classes, settings)
    features = _features(jobs["features"])
    comparisons = [
        compare_methods(values).assign(group=group)
        for group, values in fold_metrics.groupby("group")
    ]
    return {
        "predictions": predictions[leading + trailing],
        "metrics": metrics,
        "fold_metrics": fold_metrics,
        "comparisons": _first(pd.concat(comparisons), ["group"]),
        "features": features,
        "layers": _layers(jobs["features"]),
        "feature_counts": _feature_counts(jobs.get("by_count"), classes),
        "tuning": _first(jobs["tuning"], [*_KEYS, "repeat", "fold"]),
    }


def _metrics(
    predictions: pd.DataFrame, classes: list[str], settings: dict[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    summaries, folds = [], []
    for (group, method), own in predictions[predictions["truth"] != ""].groupby(_KEYS, sort=False):
        evaluations = dict(list(own.groupby("evaluation", sort=False)))
        if len(evaluations) > 2:
            evaluations["pooled"] = own[own["evaluation"] != "cv"]
        for evaluation, rows in evaluations.items():
            summary, per_fold = estimate(rows, classes, settings["bootstrap"], settings["seed"])
            summaries.append(summary.assign(group=group, method=method, evaluation=evaluation))
            if evaluation == "cv":
                folds.append(per_fold.assign(group=group, method=method))
    metrics = pd.concat(summaries).assign(positive=classes[1] if len(classes) == 2 else "")
    return _first(metrics, [*_KEYS, "evaluation"]), _first(pd.concat(folds), _KEYS)


def _per_fold_means(selected: pd.DataFrame, keys: list[str], count: str) -> pd.DataFrame:
    """Rows and importance for each of `keys`, averaged over all outer folds of its method."""
    n_folds = selected.drop_duplicates([*_KEYS, "repeat", "fold"]).groupby(_KEYS).size()
    totals = selected.groupby(_KEYS + keys, sort=False)["importance"].agg(["size", "sum"])
    totals = totals.reset_index().join(n_folds.rename("n_folds"), on=_KEYS)
    means = {
        count: totals["size"] / totals["n_folds"],
        "importance": totals["sum"] / totals["n_folds"],
    }
    return totals[_KEYS + keys].assign(**means)


def _features(selected: pd.DataFrame) -> pd.DataFrame:
    table = _per_fold_means(selected, ["layer", "feature", "gene"], "frequency")
    ranked = [
        own.sort_values(["frequency", "importance"], ascending=False, kind="stable")
        for _, own in table.groupby(_KEYS, sort=False)
    ]
    return _first(pd.concat(ranked), [*_KEYS, "layer", "feature", "frequency", "importance"])


def _layers(selected: pd.DataFrame) -> pd.DataFrame:
    return _per_fold_means(selected, ["layer"], "n_features")


def _feature_counts(by_count: pd.DataFrame | None, classes: list[str]) -> pd.DataFrame:
    if by_count is None:
        return pd.DataFrame(columns=_COUNT_COLUMNS)
    parts = []
    for (group, method), own in by_count.groupby(_KEYS, sort=False):
        for count, rows in own.groupby("n_features"):
            fits = rows.drop_duplicates(["repeat", "fold"])
            summary = estimate(rows, classes)[0].set_index("metric")[["value", "sd"]]
            summary.loc["seconds"] = [fits["seconds"].mean(), fits["seconds"].std()]
            parts.append(
                summary.reset_index().assign(
                    group=group, method=method, n_features=count, n_used=fits["n_used"].mean()
                )
            )
    return pd.concat(parts)[_COUNT_COLUMNS]


def _first(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return table[[*columns, *table.columns.drop(columns)]]
