"""Thinning copy-number bins, most of which only repeat their neighbour."""

import numpy as np


def distinct_bins(deviations: np.ndarray, max_correlation: float) -> np.ndarray:
    """The first column of each run of columns that correlate with it above `max_correlation`.

    One deletion spans many bins. Left in, its copies fill a selection and outweigh all else in a
    distance. `deviations` is samples x bins in genome order, centred; none is constant.
    """
    bins = np.nan_to_num(deviations).T.astype(np.float64, order="C")
    bins /= np.linalg.norm(bins, axis=1, keepdims=True)
    kept: list[int] = []
    for index, values in enumerate(bins):
        if not kept or min(values @ bins[kept[-1]], 1) <= max_correlation:
            kept.append(index)
    return np.array(kept, dtype=int)
