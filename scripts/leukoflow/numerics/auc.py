"""ROC-AUC of many score vectors at once."""

import numpy as np
from scipy.stats import rankdata


def scored_classes(n_classes: int) -> range:
    """The classes that a metric averages over: the positive one of two, or else all."""
    return range(1, 2) if n_classes == 2 else range(n_classes)


def one_vs_rest_auc(codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Mean AUC over classes for each of candidates x samples x classes, by the rank-sum formula."""
    areas = []
    for code in scored_classes(scores.shape[2]):
        members = codes == code
        n_in, n_out = members.sum(), (~members).sum()
        rank_sums = rankdata(scores[:, :, code], axis=1)[:, members].sum(axis=1)
        areas.append((rank_sums - n_in * (n_in + 1) / 2) / (n_in * n_out))
    return np.mean(areas, axis=0)
