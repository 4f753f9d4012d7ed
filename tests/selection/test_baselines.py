import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso
from sklearn.utils.estimator_checks import parametrize_with_checks

from leukoflow.selection.lasso import LassoSelector
from leukoflow.selection.pca import GramPCA
from leukoflow.selection.rfe import KernelRFE


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    y = np.arange(40) % 2
    return rng.normal(size=(40, 300)) + np.outer(y, np.arange(300) < 10), y


def test_pca_equals_scikit_learn(data):
    X, _ = data
    expected = PCA(5, svd_solver="full").fit(X[:30]).transform(X[30:])
    np.testing.assert_allclose(np.abs(GramPCA(5).fit(X[:30]).transform(X[30:])), np.abs(expected))
    assert GramPCA(100).fit_transform(X).shape == (40, 39)


def test_lasso_keeps_its_own_features_first_and_then_the_next_to_enter(data):
    X, y = data
    largest = np.abs((y - y.mean()) @ X).max() / len(y)

    def active(penalty):
        return set(np.flatnonzero(Lasso(penalty * largest).fit(X, y).coef_))

    own = active(0.3)
    assert set(LassoSelector(len(own), 0.3).fit(X, y).support_) == own
    assert own < active(0.25) <= set(LassoSelector(len(own) + 10, 0.3).fit(X, y).support_)


@parametrize_with_checks([KernelRFE(2), LassoSelector(2), GramPCA(2)])
def test_scikit_learn_contract(estimator, check):
    check(estimator)
