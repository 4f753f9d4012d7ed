"""From raw layers to one scaled matrix, with every choice learned on training samples."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from leukoflow.cohorts.layers import Layer, Layers
from leukoflow.errors import InputError
from leukoflow.numerics.blocks import Blocks
from leukoflow.preprocessing.bins import distinct_bins
from leukoflow.preprocessing.combat import ComBat
from leukoflow.preprocessing.matching import Assay, find_features
from leukoflow.preprocessing.moments import observed_moments
from leukoflow.preprocessing.normalise import Normaliser


class _Settings(BaseEstimator):
    """The keys under `preprocess` in a config."""

    def __init__(
        self,
        max_missing: float = 0.2,
        combat: bool = True,
        min_variance: float = 0.0,
        max_features: Any = 8000,
        max_bin_correlation: float = 0.95,
        scaling: str = "minmax",
    ) -> None:
        self.max_missing = max_missing
        self.combat = combat
        self.min_variance = min_variance
        self.max_features = max_features
        self.max_bin_correlation = max_bin_correlation
        self.scaling = scaling


class LayerPreprocessor(_Settings):
    """Normalise, drop sparse features, ComBat, impute, keep variable features, and scale.

    ComBat reads observed values only, and the gaps are filled after it: a value filled first
    would be shifted by its batch's correction, and so carry the batch back in.
    """

    def fit(self, layer: Layer, y: Any = None) -> Self:
        self.fit_transform(layer)
        return self

    def fit_transform(self, layer: Layer, y: Any = None) -> np.ndarray:
        self.assay_ = Assay.of(layer)
        self.normaliser_ = Normaliser.fit(layer)
        values = self.normaliser_.transform(layer)
        columns = np.flatnonzero(np.isnan(values).mean(axis=0) <= self.max_missing)
        if len(columns) < values.shape[1]:
            values = values.take(columns, axis=1)
        combat = ComBat().fit(
            values, batch=layer.batch if self.combat else np.full(len(values), "")
        )
        if len(combat.batches_):
            values = combat.transform(values, batch=layer.batch)

        _, means, squares = observed_moments(values)
        variances = squares / len(values)  # as they will be once the gaps hold the mean
        kept = np.flatnonzero(variances > self.min_variance)
        if layer.kind == "segments":
            kept = kept[distinct_bins(values[:, kept] - means[kept], self.max_bin_correlation)]
        kept = np.sort(kept[np.argsort(-variances[kept], kind="stable")[: self.max_features]])
        values = values.take(kept, axis=1)

        self.columns_ = columns[kept]
        self.features_, self.genes_ = layer.features[self.columns_], layer.genes[self.columns_]
        self.combat_ = combat.restricted(kept)
        self.means_ = means[kept].astype(np.float32)
        self.lows_, self.highs_ = np.fmin.reduce(values), np.fmax.reduce(values)
        if self.scaling == "minmax":
            self.centres_, self.scales_ = self.lows_, self.highs_ - self.lows_
        else:
            self.centres_, self.scales_ = self.means_, np.sqrt(variances[kept], dtype=np.float32)
        return self._scale(values)

    def transform(self, layer: Layer) -> np.ndarray:
        return self._scale(self.corrected(layer))

    def corrected(self, layer: Layer) -> np.ndarray:
        """The kept features, found by name, normalised and batch-corrected; NaN where absent."""
        columns = self.locate(layer)
        values = self.normaliser_.transform(layer, columns)
        values[:, columns < 0] = np.nan
        return self.combat_.transform(values, batch=layer.batch)

    def locate(self, layer: Layer) -> np.ndarray:
        """Each kept feature's column in `layer`, or -1."""
        in_place = (self.columns_ < len(layer.features)).all() and np.array_equal(
            layer.features[self.columns_], self.features_
        )
        return self.columns_ if in_place else find_features(self.features_, self.genes_, layer)

    def _scale(self, values: np.ndarray) -> np.ndarray:
        np.copyto(values, self.means_, where=np.isnan(values))
        # One wild value in a nearly constant feature would otherwise swamp every distance.
        np.clip(values, self.lows_, self.highs_, out=values)
        values -= self.centres_
        values /= self.scales_
        return values


class Preprocessor(_Settings):
    """A `LayerPreprocessor` for each layer. `max_features` may map layer names to numbers."""

    def fit(self, X: Layers, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Layers, y: Any = None) -> Blocks:
        self.layers_: dict[str, LayerPreprocessor] = {}
        blocks = []
        for name, layer in X.layers.items():
            settings = self.get_params()
            if isinstance(self.max_features, dict):
                settings["max_features"] = self.max_features.get(name)
            self.layers_[name] = LayerPreprocessor(**settings)
            blocks.append(self.layers_[name].fit_transform(layer.for_training(X.samples)))
            if not blocks[-1].size:
                raise InputError(
                    f"No feature of the layer '{name}' is left in a training set: each is "
                    f"constant, has a variance of at most {self.min_variance}, or is missing in "
                    f"over {self.max_missing:.0%} of the samples. Relax `preprocess`, or leave "
                    "the layer out."
                )
        return _side_by_side(blocks)

    def transform(self, X: Layers) -> Blocks:
        return _side_by_side(
            [step.transform(X.layers[name]) for name, step in self.layers_.items()]
        )


def _side_by_side(blocks: list[np.ndarray]) -> Blocks:
    return Blocks(np.hstack(blocks, dtype=np.float64), tuple(block.shape[1] for block in blocks))
