import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_selection import RFE
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from leukoflow.numerics.svm import removal_costs, solve_svm
from leukoflow.selection.rfe import KernelRFE


@pytest.mark.parametrize(("n_features", "n_classes"), [(2, 2), (6, 3), (40, 2), (530, 4)])
def test_removal_costs_equal_recomputing_the_kernel(n_features, n_classes):
    rng = np.random.default_rng(n_features)
    X = rng.standard_t(3, (40, n_features))  # heavy tails, so that some features dominate
    X -= X.mean(axis=0)
    gamma = 1 / X.var(axis=0).sum()
    kernel = rbf_kernel(X, gamma=gamma)
    multipliers = solve_svm(kernel, np.arange(40) % n_classes, C=1)

    def objective(values):
        rest = np.exp(-gamma * squareform(pdist(values, "sqeuclidean")))
        return np.trace(multipliers @ rest @ multipliers.T) / 2

    expected = [objective(X) - objective(np.delete(X, i, axis=1)) for i in range(n_features)]
    found = removal_costs(X.T, kernel, multipliers, gamma)
    np.testing.assert_allclose(found, expected, atol=1e-3 * np.abs(expected).max())


def test_the_rbf_kernel_finds_an_interaction_that_linear_weights_miss():
    X = np.random.default_rng(0).uniform(-1, 1, (300, 8))
    y = X[:, 2] * X[:, 5] > 0
    assert KernelRFE(2, gamma=1, C=10).fit(X, y).support_.tolist() == [2, 5]
    assert KernelRFE(2, kernel="linear").fit(X, y).support_.tolist() != [2, 5]


def test_linear_ranking_equals_scikit_learn():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 3
    X = rng.normal(size=(60, 25)) + np.outer(y, rng.normal(size=25))
    # So large a C gives the hard margin, where the units of C do not matter.
    peer = RFE(SVC(kernel="linear", C=1e6), n_features_to_select=15).fit(X, y)
    ours = KernelRFE(15, step=0.01, kernel="linear", C=1e8).fit(X, y)
    assert np.array_equal(ours.get_support(), peer.get_support())


def test_one_path_gives_what_separate_fits_give():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 200)), np.arange(30) % 2
    settings = [{"n_features": n, "step": step} for step in (0.2, 0.5) for n in (50, 7, 500, 100)]
    for setting, fitted in zip(settings, KernelRFE().fit_path(X, y, settings), strict=True):
        assert len(fitted.support_) == min(setting["n_features"], 200)
        assert np.array_equal(fitted.support_, KernelRFE(**setting).fit(X, y).support_)
