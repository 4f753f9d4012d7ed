"""Column statistics that skip missing values."""

import numpy as np


def observed_moments(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per column: the count of observed values, their mean (0 if none), and their sum of squares.

    A constant column's sum of squares is exactly 0, provided that X has float32 precision.
    """
    counts = np.full(X.shape[1], len(X))
    sums = X.sum(axis=0, dtype=np.float64)
    gaps = np.flatnonzero(np.isnan(sums))  # few columns have any, and NaN-aware sums are slow
    counts[gaps] -= np.isnan(X[:, gaps]).sum(axis=0)
    sums[gaps] = np.nansum(X[:, gaps], axis=0, dtype=np.float64)
    means = sums / np.maximum(counts, 1)
    deviations = X - means.astype(X.dtype)
    deviations[:, gaps] = np.nan_to_num(deviations[:, gaps])
    return counts, means, np.einsum("ij,ij->j", deviations, deviations).astype(np.float64)
