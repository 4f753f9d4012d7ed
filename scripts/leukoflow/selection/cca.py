"""Selection by regularised canonical correlation analysis between every pair of layers."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import validate_data

from leukoflow.numerics.gram import principal_axes
from leukoflow.numerics.paths import Setting
from leukoflow.selection.base import ColumnSelector, best


class View:
    """One layer, centred and decomposed once, whatever the shrinkage or the partner."""

    def __init__(self, values: np.ndarray) -> None:
        self.centred = values - values.mean(axis=0)
        self.norms = np.sqrt(np.einsum("ij,ij->j", self.centred, self.centred))
        self.axes, self.singular_values = principal_axes(self.centred)

    def whitened(self, shrinkage: float) -> np.ndarray:
        """The samples, whitened by (1 - shrinkage) x covariance + shrinkage x mean eigenvalue.

        The mean is over the non-zero eigenvalues, so a shrinkage means the same for any layer.
        """
        variances = self.singular_values**2
        ridge = shrinkage * variances.sum() / max(len(variances), 1)
        return self.axes * self.singular_values / np.sqrt((1 - shrinkage) * variances + ridge)

    def loadings(self, variates: np.ndarray) -> np.ndarray:
        """The correlation of each variate with each feature, as variates x features."""
        unit = variates / np.linalg.norm(variates, axis=0)
        return unit.T @ self.centred / np.where(self.norms > 0, self.norms, 1)


def canonical_variates(
    left: np.ndarray, right: np.ndarray, n_components: int
) -> tuple[np.ndarray, np.ndarray]:
    """The leading pairs of canonical variates of two whitened views."""
    left_turn, _, right_turn = np.linalg.svd(left.T @ right, full_matrices=False)
    return left @ left_turn[:, :n_components], right @ right_turn[:n_components].T


class CCASelector(ColumnSelector):
    """Keep the features that load most on the canonical variates. No label is used.

    A feature's score is its largest absolute loading, over pairs and components. Layers take turns
    to give their next best feature, so that a large or redundant layer cannot crowd out the rest.

    Args:
        n_features: How many to keep, over all layers.
        n_components: Canonical components per pair of layers.
        shrinkage: In (0, 1]; one value, or one per layer.
        min_loading: Drop features that score less, except each layer's best.
        layer_sizes: The layers' widths, when X is a plain array rather than `Blocks`.
    """

    def __init__(
        self,
        n_features: int = 1000,
        n_components: int = 5,
        shrinkage: float | Sequence[float] = 0.5,
        min_loading: float = 0.0,
        layer_sizes: Sequence[int] | None = None,
    ) -> None:
        self.n_features = n_features
        self.n_components = n_components
        self.shrinkage = shrinkage
        self.min_loading = min_loading
        self.layer_sizes = layer_sizes

    def fit_path(self, X: Any, y: Any, settings: list[Setting]) -> Iterator[Self]:
        sizes = self.layer_sizes or getattr(X, "sizes", ())
        X = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        if len(sizes) < 2 or sum(sizes) != X.shape[1]:
            raise ValueError(f"CCA needs two or more `layer_sizes` that add up to {X.shape[1]}.")
        views = [View(block) for block in np.split(X, np.cumsum(sizes)[:-1], axis=1)]
        variants = self._variants(settings)
        most = max(variant.n_components for variant in variants)
        scores: dict[tuple[float, ...], list[np.ndarray]] = {}
        ranked: dict[Any, tuple[np.ndarray, np.ndarray]] = {}
        for variant in variants:
            shrinkages = tuple(np.broadcast_to(variant.shrinkage, len(views)))
            if shrinkages not in scores:
                scores[shrinkages] = _largest_loadings(views, shrinkages, most)
            if (key := (shrinkages, variant.n_components)) not in ranked:
                loadings = [layer[variant.n_components - 1] for layer in scores[shrinkages]]
                ranked[key] = np.hstack(loadings), np.hstack([*map(_ranks, loadings)])
            loading, rank = ranked[key]
            passed = np.flatnonzero((loading >= variant.min_loading) | (rank == 0))
            variant.support_ = passed[best(-rank[passed], variant.n_features)]
            yield variant


def _largest_loadings(
    views: list[View], shrinkages: tuple[float, ...], n_components: int
) -> list[np.ndarray]:
    """Per layer, components x features: row k is the largest loading on the first k + 1."""
    whitened = [view.whitened(value) for view, value in zip(views, shrinkages, strict=True)]
    largest = [np.zeros((n_components, len(view.norms))) for view in views]
    for pair in combinations(range(len(views)), 2):
        variates = canonical_variates(whitened[pair[0]], whitened[pair[1]], n_components)
        for layer, own in zip(pair, variates, strict=True):
            rows = largest[layer][: own.shape[1]]
            np.maximum(rows, np.abs(views[layer].loadings(own)), out=rows)
    return [np.maximum.accumulate(layer) for layer in largest]


def _ranks(scores: np.ndarray) -> np.ndarray:
    ranks = np.empty(len(scores), dtype=np.int32)
    ranks[np.argsort(-scores, kind="stable")] = np.arange(len(scores))
    return ranks
