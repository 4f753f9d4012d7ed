"""The class-weighted RBF support vector machine."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from leukoflow.numerics.gram import squared_distances, total_variance
from leukoflow.numerics.paths import PathEstimator, Setting, encode_classes
from leukoflow.numerics.svm import class_pairs, solve_svm


class RbfSVM(ClassifierMixin, PathEstimator):
    """One SVM per pair of classes. A class's score is its mean margin against the others.

    Margins are shifted and scaled so that a pair's two classes average +1 and -1 in training. At a
    small C the solver's intercept may lie anywhere in a range far wider than the margins, so a
    calibration learned in inner folds would not hold for the refitted model.

    Args:
        C: The penalty on margin violations.
        gamma: The kernel coefficient, in units of one over the features' total variance, so that
            one grid suits any number of features and any scaling.
    """

    def __init__(self, C: float = 1.0, gamma: float = 0.3) -> None:
        self.C = C
        self.gamma = gamma

    def fit_path(self, X: Any, y: Any, settings: list[Setting]) -> Iterator[Self]:
        X, y = validate_data(self, X, y, dtype=np.float64)
        classes, codes = encode_classes(y)
        variants = self._variants(settings)
        solutions = _solve(X, codes, [(variant.C, variant.gamma) for variant in variants])
        for variant, (gamma, multipliers, intercepts) in zip(variants, solutions, strict=True):
            used = multipliers.any(axis=0)
            variant.classes_, variant.gamma_, variant.intercepts_ = classes, gamma, intercepts
            variant.support_vectors_, variant.multipliers_ = X[used], multipliers[:, used]
            yield variant

    def score_path(
        self, X: Any, y: np.ndarray, settings: list[Setting], held_out: Any
    ) -> np.ndarray:
        """Settings x held-out samples x classes: `class_scores`, with all distances found once."""
        X, (classes, codes) = np.asarray(X), encode_classes(y)
        distances = squared_distances(np.asarray(held_out), X)
        pairs = [(each.get("C", self.C), each.get("gamma", self.gamma)) for each in settings]
        return np.stack(
            [_class_scores(distances, *found, len(classes)) for found in _solve(X, codes, pairs)]
        )

    def class_scores(self, X: Any) -> np.ndarray:
        """Samples x classes; higher is likelier."""
        check_is_fitted(self, "support_vectors_")
        X = validate_data(self, X, reset=False, dtype=np.float64)
        distances = squared_distances(X, self.support_vectors_)
        return _class_scores(
            distances, self.gamma_, self.multipliers_, self.intercepts_, len(self.classes_)
        )

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self.class_scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        winners = self.class_scores(X).argmax(axis=1)
        return self.classes_[winners]

    @property
    def feature_importances_(self) -> np.ndarray:
        """How far one SD of each feature moves the margins, as shares of the total."""
        vectors = self.support_vectors_
        kernel = np.exp(-self.gamma_ * squared_distances(vectors))
        squares = np.zeros(vectors.shape[1])
        for weights in (kernel * row for row in self.multipliers_):
            slopes = weights @ vectors - weights.sum(axis=1)[:, None] * vectors
            squares += np.square(slopes).sum(axis=0)
        effects = np.sqrt(squares) * vectors.std(axis=0)
        return effects / (effects.sum() or 1)


def _solve(
    X: np.ndarray, codes: np.ndarray, pairs: list[tuple[float, float]]
) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
    """For each (C, gamma): the absolute gamma, the multipliers and the intercepts."""
    distances = squared_distances(X)
    unit = 1 / total_variance(distances)
    sizes = np.bincount(codes)
    averager = np.eye(len(sizes))[codes] / sizes
    firsts, seconds = np.transpose(class_pairs(len(sizes)))
    rows = np.arange(len(firsts))
    kernels: dict[float, np.ndarray] = {}
    for C, gamma in pairs:
        if gamma not in kernels:
            kernels[gamma] = np.exp(-gamma * unit * distances)
        multipliers = solve_svm(kernels[gamma], codes, C)
        means = multipliers @ (kernels[gamma] @ averager)
        high, low = means[rows, firsts], means[rows, seconds]
        half_gap = np.where(high - low > 1e-12, (high - low) / 2, 1)
        yield gamma * unit, multipliers / half_gap[:, None], -(high + low) / 2 / half_gap


def _class_scores(
    distances: np.ndarray,
    gamma: float,
    multipliers: np.ndarray,
    intercepts: np.ndarray,
    n_classes: int,
) -> np.ndarray:
    return (np.exp(-gamma * distances) @ multipliers.T + intercepts) @ _pair_signs(n_classes)


@cache
def _pair_signs(n_classes: int) -> np.ndarray:
    """Pairs x classes: the matrix that averages each class's margins."""
    identity = np.eye(n_classes)
    return np.array([identity[a] - identity[b] for a, b in class_pairs(n_classes)]) / (
        n_classes - 1
    )
