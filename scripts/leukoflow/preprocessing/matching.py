"""Finding one layer's features in another, by name."""

import numpy as np
import pandas as pd

from leukoflow.cohorts.features import feature_key
from leukoflow.cohorts.layers import Layer
from leukoflow.errors import InputError

_EXPRESSION_KINDS = {"counts", "expression"}


def find_features(features: np.ndarray, genes: np.ndarray, layer: Layer) -> np.ndarray:
    """Each feature's column in `layer`, or -1: by id, and failing that by gene symbol."""
    columns = _positions(feature_key(features), feature_key(layer.features))
    # Two CpGs of one gene are not the same measurement, as two names for its expression are.
    if (columns < 0).any() and layer.kind != "beta":
        wanted = np.where(genes == "", features, genes)
        offered = np.where(layer.genes == "", layer.features, layer.genes)
        by_gene = _positions(feature_key(wanted), feature_key(offered))
        free = (columns < 0) & ~np.isin(by_gene, columns) & ~pd.Index(by_gene).duplicated()
        columns = np.where(free, by_gene, columns)
    return columns


def check_same_kind(trained: str, given: str, where: str) -> None:
    """Counts and expression both end up on a log2 scale; no other kinds mix."""
    if trained != given and not {trained, given} <= _EXPRESSION_KINDS:
        raise InputError(
            f"{where} is of kind '{given}', but the training layer is of kind '{trained}'. "
            "Give the same kind of data, and set its `kind`."
        )


def _positions(wanted: np.ndarray, offered: np.ndarray) -> np.ndarray:
    """Where a name occurs more than once, its first column."""
    names, first = np.unique(offered, return_index=True)
    found = pd.Index(names).get_indexer(wanted)
    return np.where(found < 0, -1, first[found])
