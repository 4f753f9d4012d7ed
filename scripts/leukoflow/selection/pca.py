"""Principal components as features, from the Gram matrix."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from leukoflow.numerics.gram import principal_axes
from leukoflow.numerics.paths import PathEstimator, Setting


class GramPCA(TransformerMixin, PathEstimator):
    """Project on the first `n_features` principal components, or on as many as there are."""

    def __init__(self, n_features: int = 25) -> None:
        self.n_features = n_features

    def fit_path(self, X: Any, y: Any, settings: list[Setting]) -> Iterator[Self]:
        X = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        variants = self._variants(settings)
        most = max(variant.n_features for variant in variants)
        mean = X.mean(axis=0)
        centred = X - mean
        axes, singular_values = principal_axes(centred)
        components = (axes / singular_values)[:, :most].T @ centred
        for variant in variants:
            variant.mean_, variant.components_ = mean, components[: variant.n_features]
            yield variant

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "components_")
        return (validate_data(self, X, reset=False) - self.mean_) @ self.components_.T

    def input_weights(self, weights: np.ndarray) -> np.ndarray:
        """Share each component's weight among the features, by their squared coefficients."""
        return weights @ np.square(self.components_)
