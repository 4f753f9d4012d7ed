"""Recursive feature elimination with a class-weighted SVM (Guyon et al. 2002)."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import validate_data

from leukoflow.numerics.gram import squared_distances, total_variance
from leukoflow.numerics.paths import Setting, encode_classes
from leukoflow.numerics.svm import removal_costs, solve_svm
from leukoflow.selection.base import ColumnSelector, best

Round = tuple[np.ndarray, np.ndarray]  # the features still in, and the worth of each


class KernelRFE(ColumnSelector):
    """Refit an SVM and drop the features whose removal costs its objective least, until few remain.

    Args:
        n_features: How many to keep.
        step: The share of the remaining features that each round removes.
        kernel: "rbf", or "linear" to rank by squared weights.
        C: The SVM's penalty.
        gamma: The RBF coefficient, in units of one over the remaining features' total variance.
    """

    def __init__(
        self,
        n_features: int = 250,
        step: float = 0.2,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float = 0.3,
    ) -> None:
        self.n_features = n_features
        self.step = step
        self.kernel = kernel
        self.C = C
        self.gamma = gamma

    def fit_path(self, X: Any, y: Any, settings: list[Setting]) -> Iterator[Self]:
        X, y = validate_data(self, X, y, dtype=np.float64)
        _, codes = encode_classes(y)
        features = np.subtract(X.T, X.mean(axis=0)[:, None], order="C")
        # Rounds do not depend on where they stop, so one elimination serves every feature count.
        paths: dict[Any, list[Round]] = {}
        first_rounds: dict[Any, Round] = {}
        for variant in self._variants(settings):
            variant.support_ = np.arange(len(features))
            if variant.n_features < len(features):
                if (svm := (variant.kernel, variant.C, variant.gamma)) not in first_rounds:
                    first_rounds[svm] = variant.support_, variant._worth(features, codes)
                rounds = paths.setdefault((svm, variant.step), [first_rounds[svm]])
                variant.support_ = variant._eliminate(rounds, features, codes)
            yield variant

    def _eliminate(
        self, rounds: list[Round], features: np.ndarray, codes: np.ndarray
    ) -> np.ndarray:
        """Follow `rounds`, adding to it as needed; the last round stops at `n_features`."""
        position = 0
        while True:
            remaining, worth = rounds[position]
            size = len(remaining) - max(1, int(self.step * len(remaining)))
            if size <= self.n_features:
                return remaining[best(worth, self.n_features)]
            position += 1
            if position == len(rounds):
                remaining = remaining[best(worth, size)]
                rounds.append((remaining, self._worth(features[remaining], codes)))

    def _worth(self, features: np.ndarray, codes: np.ndarray) -> np.ndarray:
        if self.kernel == "linear":
            products = features.T @ features
            variance = products.trace() / len(products) or 1.0
            multipliers = solve_svm(products / variance, codes, self.C)
            return np.square(features @ multipliers.T).sum(axis=1)
        distances = squared_distances(features.T)
        gamma = self.gamma / total_variance(distances)
        kernel = np.exp(-gamma * distances)
        multipliers = solve_svm(kernel, codes, self.C)
        return removal_costs(features, kernel, multipliers, gamma)
