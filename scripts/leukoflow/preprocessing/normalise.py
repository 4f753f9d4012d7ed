"""Per-sample normalisation: what a sample becomes depends on no other sample."""

import numpy as np

from leukoflow.cohorts.layers import Layer

# No log2 expression reaches 30, while on any linear scale a good share of the genes do.
_LOG_CEILING = 30
_SHARE_ABOVE = 0.002
# With fewer genes than this, an unlogged sample may have no large value at all.
PANEL_SIZE = 1000


def looks_unlogged(values: np.ndarray) -> np.ndarray:
    """For each sample, whether its expression values are on a linear scale."""
    return (values > _LOG_CEILING).sum(axis=1) > _SHARE_ABOVE * values.shape[1]


def is_unlogged_panel(layer: Layer) -> bool:
    """Whether a layer is too small to judge sample by sample, and most samples look unlogged."""
    is_panel = layer.kind == "expression" and layer.values.shape[1] < PANEL_SIZE
    return is_panel and bool(looks_unlogged(layer.values).mean() >= 0.5)


def normalise(layer: Layer, always_log: bool, columns: np.ndarray | None = None) -> np.ndarray:
    """Counts as log2(CPM + 1), unlogged expression as log2(x + 1), and other kinds as they are.

    Returns a new float32 array of `columns`, or of all. Depth and scale are judged on all.
    """
    values = np.array(layer.values if columns is None else layer.values[:, columns], np.float32)
    if layer.kind == "counts":
        totals = layer.totals()
        values *= (1e6 / np.where(totals > 0, totals, np.nan)).astype(np.float32)[:, None]
        values += 1
        np.log2(values, out=values)
    elif layer.kind == "expression":
        rows = looks_unlogged(layer.values) | always_log
        values[rows] = np.log2(np.maximum(values[rows], 0) + 1)  # old arrays report negatives
    return values
