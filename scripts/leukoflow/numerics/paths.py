"""Estimators that fit many settings from one computation."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets

Setting = dict[str, Any]


class PathEstimator(BaseEstimator, ABC):
    """Subclasses write `fit_path`; `fit` is its case of one setting, so the two cannot differ."""

    @abstractmethod
    def fit_path(self, X: Any, y: Any, settings: list[Setting]) -> Iterator[Self]:
        """Yield a fitted copy for each setting, in order."""

    def fit(self, X: Any, y: Any = None) -> Self:
        (fitted,) = self.fit_path(X, y, [{}])
        self.__dict__.update(vars(fitted))
        return self

    def _variants(self, settings: list[Setting]) -> list[Self]:
        """A copy per setting. `clone` and `set_params` would take longer than many of the fits."""
        variants = [copy.copy(self) for _ in settings]
        for variant, setting in zip(variants, settings, strict=True):
            variant.__dict__.update(setting)
        return variants


def encode_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each sample's position among them."""
    if y.dtype.kind != "i":
        check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("The training samples hold one class, and at least two are needed.")
    return classes, codes
