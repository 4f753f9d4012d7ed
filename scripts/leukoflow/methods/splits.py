"""Stratified folds that keep each patient's samples together."""

from collections.abc import Sequence

import numpy as np

Split = tuple[np.ndarray, np.ndarray]  # training rows, held-out rows


def assign_folds(
    patients: np.ndarray, strata: np.ndarray, n_folds: int, seed: Sequence[int]
) -> np.ndarray:
    """Each sample's fold, from 1. Patients are shuffled, then dealt out stratum by stratum.

    A patient's stratum is the set of its samples' strata. Unlike `StratifiedGroupKFold`, this puts
    a stratum with `n_folds` patients in every fold.
    """
    numbers = np.unique(patients, return_inverse=True)[1]
    has = np.zeros((strata.max() + 1, numbers.max() + 1), dtype=bool)
    has[strata, numbers] = True
    shuffled = np.random.default_rng(seed).permutation(has.shape[1])
    # lexsort's last key leads, so the patients of the rarest stratum are dealt in a row.
    order = np.lexsort(has[np.argsort(-has.sum(axis=1), kind="stable")][:, shuffled])
    folds = np.empty(len(order), dtype=int)
    folds[shuffled[order]] = np.arange(len(order)) % n_folds + 1
    return folds[numbers]


def as_splits(folds: np.ndarray) -> list[Split]:
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]
