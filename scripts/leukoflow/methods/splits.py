"""Stratified folds that keep each patient's samples together."""

from collections.abc import Sequence

import numpy as np

Split = tuple[np.ndarray, np.ndarray]  # training rows, held-out rows


def patient_strata(patients: np.ndarray, strata: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's patient as a number, and each patient's stratum: the rarest that it has."""
    _, numbers = np.unique(patients, return_inverse=True)
    rarest_first = np.argsort(np.bincount(strata)[strata], kind="stable")
    _, first = np.unique(numbers[rarest_first], return_index=True)
    return numbers, strata[rarest_first][first]


def assign_folds(
    patients: np.ndarray, strata: np.ndarray, n_folds: int, seed: Sequence[int]
) -> np.ndarray:
    """Each sample's fold, from 1. Patients are shuffled, then dealt out stratum by stratum.

    Unlike `StratifiedGroupKFold`, this puts a stratum with `n_folds` patients in every fold.
    """
    numbers, own = patient_strata(patients, strata)
    shuffled = np.random.default_rng(seed).permutation(len(own))
    folds = np.empty(len(own), dtype=int)
    folds[shuffled[np.argsort(own[shuffled], kind="stable")]] = np.arange(len(own)) % n_folds + 1
    return folds[numbers]


def as_splits(folds: np.ndarray) -> list[Split]:
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]
