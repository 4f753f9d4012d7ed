"""Selection by lasso regression on class indicators."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.linear_model import lasso_path
from sklearn.utils.validation import validate_data

from leukoflow.numerics.auc import scored_classes
from leukoflow.numerics.paths import Setting, encode_classes
from leukoflow.selection.base import ColumnSelector, best


class LassoSelector(ColumnSelector):
    """Keep the features with the largest lasso coefficients, each class against the rest.

    A lasso uses fewer features than there are samples. To reach `n_features`, those that are
    nearest to entering it follow.

    Args:
        n_features: How many to keep.
        penalty: The L1 penalty, as a share of the least that would keep no feature.
    """

    def __init__(self, n_features: int = 250, penalty: float = 0.2) -> None:
        self.n_features = n_features
        self.penalty = penalty

    def fit_path(self, X: Any, y: Any, settings: list[Setting]) -> Iterator[Self]:
        X, y = validate_data(self, X, y, dtype=np.float64)
        classes, codes = encode_classes(y)
        centred = np.subtract(X, X.mean(axis=0), order="F")
        targets = [
            (codes == code) - np.mean(codes == code) for code in scored_classes(len(classes))
        ]
        scores: dict[float, np.ndarray] = {}
        for variant in self._variants(settings):
            if (penalty := variant.penalty) not in scores:
                scores[penalty] = np.max([_scores(centred, t, penalty) for t in targets], axis=0)
            variant.support_ = best(scores[penalty], variant.n_features)
            yield variant


def _scores(centred: np.ndarray, target: np.ndarray, penalty: float) -> np.ndarray:
    """1 + |coefficient| for features in the model; for the rest, how near to entering, below 1."""
    alpha = penalty * np.abs(target @ centred).max() / len(target) or 1.0
    _, path, _ = lasso_path(
        centred, target, alphas=[alpha], precompute=False, copy_X=False, max_iter=10_000
    )
    coefficients = path[:, 0]
    pull = np.abs((target - centred @ coefficients) @ centred) / (len(target) * alpha)
    return np.where(coefficients != 0, 1 + np.abs(coefficients), np.minimum(pull, 1))
