"""Per-sample normalisation: once fitted, what a sample becomes depends on no other sample."""

from dataclasses import dataclass

import numpy as np

from leukoflow.cohorts.kinds import LOG_CEILING
from leukoflow.cohorts.layers import Layer

# On any linear scale, at least this share of the genes pass the ceiling of logs.
_SHARE_ABOVE = 0.002
# With fewer genes than this, an unlogged sample may have no large value at all.
_PANEL_SIZE = 1000


@dataclass
class Normaliser:
    """Counts become log2(CPM + 1), and unlogged expression log2(x + 1).

    K-mer counts are thinned to the least training depth and logged, unless they stay raw. Either
    way, those below `min_abundance` become 0.
    """

    always_log: bool = False
    min_abundance: int = 0
    least_depth: float = 0.0  # 0 where k-mer counts stay raw

    @classmethod
    def fit(cls, layer: Layer) -> "Normaliser":
        if layer.lists:
            least_depth = float(layer.depth.min()) if layer.lists.normalised else 0.0
            return cls(min_abundance=layer.lists.min_abundance, least_depth=least_depth)
        is_panel = layer.kind == "expression" and layer.values.shape[1] < _PANEL_SIZE
        return cls(always_log=is_panel and bool(_looks_unlogged(layer.values).mean() >= 0.5))

    def transform(self, layer: Layer, columns: np.ndarray | None = None) -> np.ndarray:
        """A new float32 array of `columns`, or of all. Depth and scale are judged on all."""
        values = np.array(layer.values if columns is None else layer.values[:, columns], np.float32)
        if layer.kind == "counts":
            totals = layer.totals()
            values *= (1e6 / np.where(totals > 0, totals, np.nan)).astype(np.float32)[:, None]
            values += 1
            np.log2(values, out=values)
        elif layer.kind == "expression":
            rows = _looks_unlogged(layer.values) | self.always_log
            values[rows] = np.log2(np.maximum(values[rows], 0) + 1)  # old arrays report negatives
        elif layer.kind == "kmers":
            values[values < self.min_abundance] = 0
            if self.least_depth:
                kmers = layer.features if columns is None else layer.features[columns]
                values[:] = np.log2(self._thinned(values, kmers, layer) + 1)
        return values

    def _thinned(self, counts: np.ndarray, kmers: np.ndarray, layer: Layer) -> np.ndarray:
        # Imported here, so that models without k-mers never load Numba.
        from leukoflow.kmers.codes import encode
        from leukoflow.kmers.thinning import thin

        codes, shares = encode(kmers, len(kmers[0])), self.least_depth / layer.depth
        rows = np.array(counts.T, np.uint32, order="C")
        thinned = thin(codes, rows, shares, layer.seeds.copy(), self.min_abundance)
        return thinned.T * np.maximum(shares, 1)[:, None]  # a shallower sample can only be scaled

    def too_shallow(self, layer: Layer) -> np.ndarray:
        """Samples that may miss k-mers which every training sample would have shown."""
        return layer.depth < self.least_depth


def _looks_unlogged(values: np.ndarray) -> np.ndarray:
    return (values > LOG_CEILING).sum(axis=1) > _SHARE_ABOVE * values.shape[1]
