"""Outer folds that the user brings."""

from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.labels import label_key
from leukoflow.cohorts.tables import read_table
from leukoflow.errors import InputError, listing
from leukoflow.tsv import restore


def read_folds(training: pd.DataFrame, cv: dict[str, Any]) -> list[np.ndarray]:
    """For each repeat, each training sample's fold. The file may list other samples too."""
    path = cv["folds"]
    table = read_table(path)
    id_column = next((name for name in table if label_key(name) == "sample"), None)
    if id_column is None:
        raise InputError(
            f"{path} has no column 'sample'. Its columns are {listing(table.columns)}."
        )
    samples, columns = table[id_column].map(restore), list(table.columns.drop(id_column))
    if len(columns) < cv["repeats"] or (cv["use_all_folds"] and len(columns) != cv["repeats"]):
        raise InputError(
            f"{path} has {len(columns)} columns of folds, and {cv['repeats']} were expected. "
            "Set `cv.repeats` to the number to use."
        )
    if len(repeated := samples[samples.duplicated()]):
        raise InputError(
            f"{path}, line {repeated.index[0]}: '{repeated.iloc[0]}' is there twice. Keep one row."
        )
    rows = pd.Index(samples).get_indexer(training["sample"])
    if (rows < 0).any():
        raise InputError(
            f"{path} has no row for {listing(training['sample'][rows < 0])}. Add them, or leave "
            "them out of the cohort with `exclude`."
        )
    return [
        _one_repeat(table[name].iloc[rows], training, path) for name in columns[: cv["repeats"]]
    ]


def _one_repeat(cells: pd.Series, training: pd.DataFrame, path: str) -> np.ndarray:
    if len(bad := cells[~cells.str.fullmatch(r"[0-9]{1,9}(\.0*)?")]):
        raise InputError(
            f"{path}, line {bad.index[0]}, column '{cells.name}': found '{bad.iloc[0]}'. "
            "Give a fold number."
        )
    folds = cells.astype(float).to_numpy(dtype=int)
    spread = pd.Series(folds).groupby(training["patient"].to_numpy()).nunique()
    if split := list(spread.index[spread > 1]):
        raise InputError(
            f"{path}, column '{cells.name}': the samples of {listing(split)} are in different "
            "folds, which would leak. Give all samples of a patient the same fold."
        )
    if len(set(folds)) < 2:
        raise InputError(f"{path}, column '{cells.name}': there is one fold. Give at least two.")
    return folds
