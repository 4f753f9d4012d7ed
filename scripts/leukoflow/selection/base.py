"""What all selectors of columns share."""

from typing import Any

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from leukoflow.numerics.paths import PathEstimator


class ColumnSelector(SelectorMixin, PathEstimator):
    """A fitted selector has `support_`: the indices of the columns that it keeps, ascending."""

    support_: np.ndarray

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "support_")
        return validate_data(self, X, reset=False).take(self.support_, axis=1)

    def input_weights(self, weights: np.ndarray) -> np.ndarray:
        """Carry a weight per output column back to the input columns."""
        spread = np.zeros(self.n_features_in_)
        spread[self.support_] = weights
        return spread

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "support_")
        return np.isin(np.arange(self.n_features_in_), self.support_)


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the highest scores, ascending. Of equal scores the first wins."""
    return np.sort(np.argsort(-scores, kind="stable")[:count])
