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

    Args:
        as_sva: Take the spread of a batch's moments for its true effect, as sva does. That
            includes sampling noise, and so overcorrects: held-out samples are pushed away from
            their batch's training samples. Where small batches are balanced by class, this gives
            their class away, and pure noise scores an AUC of 0.8.

    Attributes:
        batches_: The batches that are corrected.
        slopes_, offsets_: Each batch's correction, `slope * x + offset`, as batches x features.
    """

    def __init__(self, as_sva: bool = False) -> None:
        self.as_sva = as_sva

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
            own = counts[index], (means[index] - centre) / spread, squares[index] / spread**2
            shift, variance = self._shrink(*own, share=sizes[index] / sizes.sum())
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

    def _shrink(
        self, counts: np.ndarray, means: np.ndarray, squares: np.ndarray, share: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """One batch's posterior means and variances, from its standardised features' moments."""
        variances = squares / (counts - 1)
        if len(means) < 2:  # no other feature to borrow from
            return means, variances
        # A normal prior on the means and an inverse gamma on the variances, fitted by moments.
        prior_mean, prior_width = means.mean(), means.var(ddof=1)
        typical, unevenness = variances.mean(), variances.var(ddof=1)
        if not self.as_sva:
            # The centre holds this batch's `share`, which narrows its means.
            prior_width = max(prior_width / (1 - share) - (variances / counts).mean(), 0)
            unevenness -= (2 * variances**2 / (counts + 1)).mean()
        shape = 2 + typical**2 / max(unevenness, 1e-12)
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


def _as_floats(X: Any) -> np.ndarray:
    X = np.asarray(X)
    if np.isinf(X).any():
        raise ValueError("ComBat was given an infinite value. Use NaN for a missing one.")
    return X if X.dtype == np.float32 else X.astype(np.float64)
