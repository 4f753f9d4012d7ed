"""The cross-validation driver, and the final fit of the same procedure on all samples."""

import json
import logging
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leukoflow import __version__
from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.layers import Layers
from leukoflow.evaluation.plan import Plan
from leukoflow.methods.method import Method, build_method, grid_keys
from leukoflow.methods.splits import Split
from leukoflow.numerics.parallel import map_folds
from leukoflow.prediction.scoring import check_scorable, score
from leukoflow.prediction.store import SavedModel

logger = logging.getLogger(__name__)
Tables = dict[str, pd.DataFrame]


def cross_validate(
    settings: dict[str, Any], plan: Plan, training: Cohort, repeat: int, n_jobs: int = 1
) -> Tables:
    """One repeat of nested cross-validation for `settings["method"]`.

    Returns its `predictions`, `features`, `tuning` and `by_count` (predictions by feature count).
    """
    X, y = training.data.only(settings["method"]["layers"]), plan.task.outcome(training.table)
    folds = list(plan.outer_splits(repeat))
    logger.info("%d outer folds of %d samples, %d at a time.", len(folds), len(y), n_jobs)
    jobs = ((settings, X, y, plan.task.classes, split, inner) for _, split, inner in folds)
    results = map_folds(_outer_fold, jobs, n_jobs)
    tables = {
        name: pd.concat(
            result[name].assign(repeat=repeat, fold=number)
            for (number, *_), result in zip(folds, results, strict=True)
        )
        for name in results[0]
    }
    for name in {"predictions", "by_count"} & set(tables):
        tables[name] = _with_truth(tables[name], training).assign(evaluation="cv")
    return tables


def fit_final(
    settings: dict[str, Any], plan: Plan, training: Cohort, n_jobs: int = 1
) -> SavedModel:
    spec = settings["method"]
    method = build_method(spec, settings["preprocess"])
    method.set_params(cv=plan.final_splits(), profile=None, n_jobs=n_jobs)
    method.fit(training.data.only(spec["layers"]), plan.task.outcome(training.table))
    card = {
        "method": spec["name"],
        "trained_on": list(training.table["cohort"].unique()),
        "simulated": settings["simulated"],
        "samples": training.table["truth"].value_counts().to_dict(),
        "layers": {name: training.layers[name].kind for name in spec["layers"]},
        "settings": _chosen(method, spec),
        "versions": {"leukoflow": __version__}
        | {name: version(name) for name in ("numpy", "scipy", "scikit-learn")},
    }
    logger.info("Chose %s.", card["settings"])
    return SavedModel(method.classifier_, plan.task.classes, card)


def score_test_sets(model: SavedModel, test_sets: dict[str, Cohort]) -> Tables:
    parts = []
    for name, cohort in test_sets.items():
        check_scorable(model.classifier, cohort.data, f"the test cohort '{name}'")
        scored = score(model.classifier, model.classes, cohort.data)
        parts.append(_with_truth(scored, cohort).assign(evaluation=name))
    return {"predictions": pd.concat(parts)}


def save_tables(tables: Tables, directory: str | PathLike[str]) -> None:
    Path(directory).mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(Path(directory, f"{name}.parquet"), index=False)


def _outer_fold(
    settings: dict[str, Any],
    X: Layers,
    y: np.ndarray,
    classes: list[str],
    split: Split,
    inner: list[Split],
) -> Tables:
    train, test = split
    method = build_method(settings["method"], settings["preprocess"]).set_params(cv=inner)
    method.fit(X[train], y[train])
    chosen = _chosen(method, settings["method"])
    held_out = X[test]
    tables = {
        "predictions": score(method.classifier_, classes, held_out),
        "features": method.classifier_.features(),
        "tuning": pd.DataFrame(
            {"setting": [*chosen], "value": [*map(json.dumps, chosen.values())]}
        ),
    }
    if method.profile_:
        tables["by_count"] = pd.concat(
            score(classifier, classes, held_out).assign(
                n_features=count, n_used=classifier.steps[-1].n_features_in_, seconds=seconds
            )
            for count, classifier, seconds in method.profile_
        )
    return tables


def _chosen(method: Method, spec: dict[str, Any]) -> dict[str, Any]:
    return {key: method.best_params_[name] for key, name in grid_keys(spec).items()}


def _with_truth(scored: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    return scored.merge(cohort.table[["sample", "patient", "truth"]], on="sample")
