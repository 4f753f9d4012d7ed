"""Nested CCARS as one would write it with cca-zoo and scikit-learn: the benchmark's peer.

It shares no code with leukoflow. Each thing is computed in the outermost loop that can hold it,
which spares it most of the work that `GridSearchCV` over a pipeline would repeat.
"""

from itertools import combinations, product

import numpy as np
from cca_zoo.linear import RidgeCCA
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

KEYS = (
    "shrinkage",
    "n_components",
    "top_loadings",
    "rfe_step",
    "rfe_C",
    "n_features",
    "C",
    "gamma",
)


def outer_fold(views, y, train, test, inner, grid):
    """Tune on the inner splits and refit. Returns each candidate's inner AUC, and the test AUC."""
    training = [view[train] for view in views]
    folds = [aucs(training, y[train], *split, grid) for split in inner]
    means = {candidate: np.mean([fold[candidate] for fold in folds]) for candidate in folds[0]}
    winner = max(means, key=means.get)
    chosen = grid | {key: [value] for key, value in zip(KEYS, winner, strict=True)}
    return means, aucs(views, y, train, test, chosen)[winner]


def aucs(views, y, train, test, grid):
    scalers = [
        make_pipeline(SimpleImputer(), VarianceThreshold(), MinMaxScaler(clip=True)) for _ in views
    ]
    fitted = [scaler.fit_transform(v[train]) for scaler, v in zip(scalers, views, strict=True)]
    X = np.hstack(fitted)
    held_out = np.hstack([s.transform(v[test]) for s, v in zip(scalers, views, strict=True)])
    found = {}
    for shrinkage, n_components in product(grid["shrinkage"], grid["n_components"]):
        order = rank_by_loadings(fitted, shrinkage, n_components)
        for top, step, rfe_C, count in product(*(grid[key] for key in KEYS[2:6])):
            kept = np.sort(order[:top])
            kept = kept[eliminate(X[:, kept], y[train], count, step, rfe_C, grid["rfe_kernel"][0])]
            part, held_out_part = X[:, kept], held_out[:, kept]
            for C, gamma in product(grid["C"], grid["gamma"]):
                svm = SVC(C=C, gamma=gamma / part.var(axis=0).sum(), class_weight="balanced")
                margins = svm.fit(part, y[train]).decision_function(held_out_part)
                candidate = (shrinkage, n_components, top, step, rfe_C, count, C, gamma)
                found[candidate] = roc_auc_score(y[test], margins)
    return found


def zoo_shrinkage(view, shrinkage):
    """cca-zoo shrinks towards the identity, and leukoflow towards the mean eigenvalue times it."""
    ridge = shrinkage * view.var(axis=0, ddof=1).sum() / min(len(view) - 1, view.shape[1])
    return ridge / (1 - shrinkage + ridge)


def rank_by_loadings(views, shrinkage, n_components):
    scores = [np.zeros(view.shape[1]) for view in views]
    for pair in combinations(range(len(views)), 2):
        both = [views[index] for index in pair]
        cca = RidgeCCA(n_components, shrinkage=[zoo_shrinkage(view, shrinkage) for view in both])
        for index, variates in zip(pair, cca.fit(both).transform(both), strict=True):
            products = standard(views[index]).T @ standard(variates) / len(variates)
            scores[index] = np.maximum(scores[index], np.abs(products).max(axis=1))
    ranks = np.hstack([np.argsort(np.argsort(-layer, kind="stable")) for layer in scores])
    return np.argsort(ranks, kind="stable")


def standard(X):
    return StandardScaler().fit_transform(X)


def eliminate(X, y, count, step, C, kernel):
    kept = np.arange(X.shape[1])
    while len(kept) > count:
        size = max(count, len(kept) - max(1, int(step * len(kept))))
        worth = (rbf_worth if kernel == "rbf" else linear_worth)(X[:, kept], y, C)
        kept = np.sort(kept[np.argsort(-worth, kind="stable")[:size]])
    return kept


def linear_worth(X, y, C):
    svm = SVC(kernel="linear", C=C / X.var(axis=0).sum(), class_weight="balanced").fit(X, y)
    return svm.coef_[0] ** 2


def rbf_worth(X, y, C):
    """Guyon's criterion, straight from its definition, over each pair of support vectors once."""
    gamma = 0.3 / X.var(axis=0).sum()
    svm = SVC(C=C, gamma=gamma, class_weight="balanced").fit(X, y)
    vectors, alpha = svm.support_vectors_, svm.dual_coef_[0]
    weights = np.outer(alpha, alpha) * rbf_kernel(vectors, gamma=gamma)
    return -sum(
        weights[row, :row] @ np.expm1(gamma * (vectors[:row] - vectors[row]) ** 2)
        for row in range(1, len(vectors))
    )
