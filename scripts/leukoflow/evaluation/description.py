"""What a reader of an analysis' figures needs beside them: how they were made, and the caveats."""

from typing import Any

import pandas as pd

from leukoflow.cohorts.cohort import Cohort
from leukoflow.errors import listing
from leukoflow.evaluation.plan import Plan
from leukoflow.notes import Notes


def describe(settings: dict[str, Any], plan: Plan, training: Cohort) -> dict[str, Any]:
    """The content of analysis.json."""
    classes, sizes = plan.task.classes, training.table["truth"].value_counts()
    return settings | {
        "classes": [{"name": name, "samples": int(sizes[name])} for name in classes],
        "positive": classes[1] if len(classes) == 2 else None,
        "samples": len(training.table),
        "patients": training.table["patient"].nunique(),
        "layers": [
            {"name": name, "kind": layer.kind, "features": len(layer.features)}
            for name, layer in training.layers.items()
        ],
        "cv": {
            "outer": len(plan.inner[0]),
            "inner": len(plan.final_splits()),
            "repeats": len(plan.outer),
            "folds": settings["cv"]["folds"],
        },
    }


def review_results(methods: list[dict[str, Any]], predictions: pd.DataFrame, notes: Notes) -> None:
    for method in methods:
        if method["skipped"]:
            notes.info(
                f"'{method['name']}' has one layer, so it skips {listing(method['skipped'])}."
            )
    flags = predictions.assign(flag=predictions["flags"].str.split("; ")).explode("flag")
    for (evaluation, flag), rows in flags[flags["flag"] != ""].groupby(["evaluation", "flag"]):
        place = "cross-validation" if evaluation == "cv" else f"'{evaluation}'"
        notes.warn(f"Flagged in {place} ({flag}): {listing(rows['sample'].unique())}.")
