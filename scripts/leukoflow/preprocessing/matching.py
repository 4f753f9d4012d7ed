"""Whether new data is like a training layer, and where it has that layer's features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from leukoflow.cohorts.features import feature_key
from leukoflow.cohorts.layers import Layer
from leukoflow.errors import InputError

_EXPRESSION_KINDS = {"counts", "expression"}


def find_features(features: np.ndarray, genes: np.ndarray, layer: Layer) -> np.ndarray:
    """Each feature's column in `layer`, or -1: by id, and failing that by gene symbol."""
    if layer.kind == "kmers":
        return pd.Index(layer.features).get_indexer(features)
    columns = _positions(feature_key(features), feature_key(layer.features))
    # Two CpGs of one gene are not the same measurement, as two names for its expression are.
    if (columns < 0).any() and layer.kind != "beta":
        wanted = np.where(genes == "", features, genes)
        offered = np.where(layer.genes == "", layer.features, layer.genes)
        by_gene = _positions(feature_key(wanted), feature_key(offered))
        free = (columns < 0) & ~np.isin(by_gene, columns) & ~pd.Index(by_gene).duplicated()
        columns = np.where(free, by_gene, columns)
    return columns


@dataclass
class Assay:
    """What a training layer was, so far as new data must be the same."""

    kind: str
    genome: str
    n_features: int
    is_panel: bool  # its counts are a small part of each sample's depth

    @classmethod
    def of(cls, layer: Layer) -> "Assay":
        is_panel = layer.kind == "counts" and np.isfinite(layer.depth).all()
        is_panel = is_panel and np.nansum(layer.values) < layer.depth.sum() / 2
        return cls(layer.kind, layer.genome, len(layer.features), bool(is_panel))

    def check(self, layer: Layer, where: str) -> None:
        """Counts and expression both end up on a log2 scale; no other kinds mix."""
        if self.kind != layer.kind and not {self.kind, layer.kind} <= _EXPRESSION_KINDS:
            raise InputError(
                f"{where} is of kind '{layer.kind}', but the training layer is of kind "
                f"'{self.kind}'. Give the same kind of data, and set its `kind`."
            )
        if self.genome != layer.genome:
            raise InputError(
                f"{where} is on {layer.genome}, but the training layer is on {self.genome}, so "
                "their bins differ. Lift the segments over, or correct `genome`."
            )
        too_few = len(layer.features) < self.n_features * (2 if self.is_panel else 0.1)
        if layer.kind == "counts" and too_few and np.isnan(layer.depth).all():
            raise InputError(
                f"{where} counts only a panel of features, so its sums are not sequencing depths. "
                "Give a table of each sample's total as the layer's `depth`."
            )


def _positions(wanted: np.ndarray, offered: np.ndarray) -> np.ndarray:
    """Where a name occurs more than once, its first column."""
    names, first = np.unique(offered, return_index=True)
    found = pd.Index(names).get_indexer(wanted)
    return np.where(found < 0, -1, first[found])
