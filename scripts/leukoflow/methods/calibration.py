"""From a classifier's scores to probabilities and calls."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator

# Kept above zero, so that calibration never reverses or erases the classifier's ranking.
_LEAST_SLOPE = 1e-3


class PlattCalibrator(BaseEstimator):
    """softmax(slope x scores + intercepts), which for two classes is Platt's sigmoid.

    Fit it on out-of-fold scores, unweighted, so that probabilities hold at the cohort's own class
    shares. Platt's smoothed targets keep it finite when the scores separate the classes.
    """

    def fit(self, scores: np.ndarray, codes: np.ndarray) -> Self:
        n_classes = scores.shape[1]
        sizes = np.bincount(codes, minlength=n_classes)
        self.prior_ = sizes / len(codes)
        targets = (np.eye(n_classes)[codes] * sizes[codes, None] + 1) / (
            sizes[codes, None] + n_classes
        )
        mean = scores.mean(axis=0)
        spread = float((scores - mean).std()) or 1.0
        standard = (scores - mean) / spread

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            log_p = log_softmax(parameters[0] * standard + parameters[1:], axis=1)
            excess = np.exp(log_p) - targets
            return -np.vdot(targets, log_p), np.r_[np.vdot(excess, standard), excess.sum(axis=0)]

        found = minimize(
            loss,
            np.r_[1.0, np.log(self.prior_)],
            jac=True,
            method="L-BFGS-B",
            bounds=[(_LEAST_SLOPE, None)] + [(None, None)] * n_classes,
            options={"ftol": 1e-12},
        ).x
        self.slope_ = float(found[0] / spread)
        self.intercepts_ = found[1:] - self.slope_ * mean
        return self

    def predict_proba(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.slope_ * scores + self.intercepts_, axis=1)

    def call(self, probabilities: np.ndarray) -> np.ndarray:
        """The class that gained most on its prior, so that a rare class is not passed over."""
        return (probabilities / self.prior_).argmax(axis=1)
