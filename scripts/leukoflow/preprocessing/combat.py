"""ComBat (Johnson, Li and Rabinovic 2007), with parameters that freeze after fitting."""

import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from leukoflow.preprocessing.moments import observed_moments


class ComBat(BaseEstimator):
    """Parametric empirical-Bayes batch correction. It never sees a label.

    Left as they are: samples with no batch (""), or of a batch that had fewer than two training
    samples; features that are constant, or seen fewer than twice, in a batch; and missing values.

    Attributes:
        batches_: The batches that are corrected.
        slopes_, offsets_: Each batch's correction, `slope * x + offset`, as batches x features.
    """

    def fit(self, X: Any, y: Any = None, *, batch: Any) -> Self:
        X, batch = _as_floats(X), np.asarray(batch, dtype=str)
        names, sizes = np.unique(batch[batch != ""], return_counts=True)
        usable = sizes > 1 if (sizes > 1).sum() > 1 else np.zeros(len(sizes), dtype=bool)
        self.batches_, sizes = names[usable], sizes[usable]
        self.slopes_ = np.ones((len(sizes), X.shape[1]))
        self.offsets_ = np.zeros_like(self.slopes_)
        if not usable.any():
            return self

        moments = np.stack([observed_moments(X[batch == name]) for name in self.batches_], axis=1)
        # Relative to the mean, so that rounding error does not pass for variation.
        varies = (moments[2] > moments[0] * (1e-7 * moments[1]) ** 2).all(axis=0)
        counts, means, squares = moments[:, :, varies]
        if not varies.any():
            return self
        centre = sizes @ means / sizes.sum()
        spread = np.sqrt(squares.sum(axis=0) / counts.sum(axis=0))
        for index in range(len(sizes)):
            shift, variance = _shrink(
                counts[index], (means[index] - centre) / spread, squares[index] / spread**2
            )
            slope = 1 / np.sqrt(variance)
            self.slopes_[index, varies] = slope
            self.offsets_[index, varies] = centre - slope * (centre + shift * spread)
        return self

    def transform(self, X: Any, *, batch: Any) -> np.ndarray:
        corrected, batch = _as_floats(X).copy(), np.asarray(batch, dtype=str)
        for name, slope, offset in zip(self.batches_, self.slopes_, self.offsets_, strict=True):
            rows = batch == name
            dtype = corrected.dtype
            corrected[rows] = corrected[rows] * slope.astype(dtype) + offset.astype(dtype)
        return corrected

    def uncorrected(self, batch: Any) -> np.ndarray:
        """Which of these samples stay as they are, although training samples were corrected."""
        return ~np.isin(batch, self.batches_) & (len(self.batches_) > 0)

    def restricted(self, columns: np.ndarray) -> Self:
        """The same correction, for these columns alone."""
        part = copy.copy(self)
        part.slopes_, part.offsets_ = self.slopes_[:, columns], self.offsets_[:, columns]
        return part


def _as_floats(X: Any) -> np.ndarray:
    X = np.asarray(X)
    if np.isinf(X).any():
        raise ValueError("ComBat was given an infinite value. Use NaN for a missing one.")
    return X if X.dtype == np.float32 else X.astype(np.float64)


def _shrink(
    counts: np.ndarray, means: np.ndarray, squares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One batch's posterior means and variances, from its standardised features' moments."""
    variances = squares / (counts - 1)
    if len(means) < 2:  # no other feature to borrow from
        return means, variances
    # A normal prior on the means and an inverse gamma on the variances, by the method of moments.
    prior_mean, prior_width = means.mean(), means.var(ddof=1)
    typical = variances.mean()
    shape = 2 + typical**2 / max(variances.var(ddof=1), 1e-12)
    rate = typical * (shape - 1)
    shift = means
    for _ in range(100):
        trust = counts * prior_width
        previous, shift = shift, (trust * means + variances * prior_mean) / (trust + variances)
        residual = squares + counts * (means - shift) ** 2
        variances = (residual / 2 + rate) / (counts / 2 + shape - 1)
        if np.abs(shift - previous).max() < 1e-6:
            break
    return shift, variances
