"""A class-weighted SVM on a given kernel, and what each feature adds to its objective."""

from functools import cache
from itertools import combinations

import numpy as np
from sklearn.svm import _libsvm

from leukoflow.numerics.gram import squared_distances

_TOLERANCE = 2e-4  # of the series below; finer than libsvm's own 1e-3
_CHUNK = 512  # features at a time, so that the working arrays stay in cache


@cache
def class_pairs(n_classes: int) -> list[tuple[int, int]]:
    return list(combinations(range(n_classes), 2))


def solve_svm(kernel: np.ndarray, codes: np.ndarray, C: float) -> np.ndarray:
    """Fit one SVM per pair of the classes 0, 1, ..., with classes weighted to equal totals.

    Returns the multipliers as pairs x samples, positive for a pair's first class.
    This calls the solver behind `SVC`, whose checks take 20 times as long as it does.
    """
    sizes = np.bincount(codes)
    _libsvm.set_verbosity_wrap(0)
    support, _, per_class, packed, *_ = _libsvm.fit(
        kernel,
        codes.astype(np.float64),
        kernel="precomputed",
        C=C,
        class_weight=len(codes) / (len(sizes) * sizes),
    )
    # libsvm lists support vectors class by class, each with one multiplier per other class.
    ends = [0, *np.cumsum(per_class).tolist()]
    multipliers = np.zeros((len(class_pairs(len(sizes))), len(codes)))
    for row, (first, second) in zip(multipliers, class_pairs(len(sizes)), strict=True):
        for own, slot in ((first, second - 1), (second, first)):
            members = slice(ends[own], ends[own + 1])
            row[support[members]] = packed[slot, members]
    return multipliers


def removal_costs(
    features: np.ndarray, kernel: np.ndarray, multipliers: np.ndarray, gamma: float
) -> np.ndarray:
    """How far the RBF SVM's objective falls without each feature, the multipliers being fixed.

    `features` is features x samples, centred. Removing feature x multiplies the kernel's entry
    (j, k) by exp(gamma (x_j - x_k)^2) = u_j u_k exp(-2 gamma x_j x_k), with u = exp(gamma x^2).
    The last factor's power series turns the n^2 exponentials of each feature into a few matrix
    products over all features.
    """
    pair_weights = multipliers.T @ multipliers
    weights = pair_weights * kernel
    without = np.empty(len(features))
    for start in range(0, len(features), _CHUNK):
        x = features[start : start + _CHUNK] * np.sqrt(gamma)
        reach = 2 * np.square(x).max(axis=1)
        # The series cancels badly for a feature that dominates the distances, as one of few can.
        dominant = np.flatnonzero(reach > 1)
        x[dominant] = reach[dominant] = 0
        without[start : start + _CHUNK] = _series(x, weights, reach.max())
        for feature in start + dominant:
            rest = squared_distances(np.delete(features, feature, axis=0).T)
            without[feature] = np.vdot(pair_weights, np.exp(-gamma * rest))
    return (weights.sum() - without) / 2


def _series(x: np.ndarray, weights: np.ndarray, reach: float) -> np.ndarray:
    """Per row of x, the sum of weights_jk exp((x_j - x_k)^2). `reach` bounds 2 x^2."""
    term = np.exp(np.square(x))
    total = np.einsum("ij,ij->i", term @ weights, term)
    order, factor, remainder = 0, 1.0, 1.0
    while remainder > _TOLERANCE:
        order += 1
        factor *= -2 / order
        remainder *= reach / (order + 1)
        term *= x
        total += factor * np.einsum("ij,ij->i", term @ weights, term)
    return total
