from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from leukoflow.models.svm import RbfSVM


def unbalanced(n_classes):
    rng = np.random.default_rng(n_classes)
    y = rng.permutation(np.repeat(np.arange(n_classes), 10 * np.arange(1, n_classes + 1)))
    return rng.normal(size=(len(y), 12)) + np.eye(12)[y] * 2, y


@pytest.mark.parametrize("n_classes", [2, 3, 4])
def test_scores_are_the_mean_margins_of_a_weighted_svc(n_classes):
    X, y = unbalanced(n_classes)
    gamma = 0.5 / X.var(axis=0).sum()
    peer = SVC(C=2, gamma=gamma, class_weight="balanced", decision_function_shape="ovo").fit(X, y)
    margins = np.zeros((len(X), n_classes, n_classes))
    trained, new = (peer.decision_function(rows).reshape(len(X), -1) for rows in (X, X + 0.3))
    for pair, (a, b) in enumerate(combinations(range(n_classes), 2)):
        high, low = trained[y == a, pair].mean(), trained[y == b, pair].mean()
        margins[:, a, b] = (2 * new[:, pair] - high - low) / (high - low)
    expected = (margins.sum(axis=2) - margins.sum(axis=1)) / (n_classes - 1)
    found = RbfSVM(C=2, gamma=0.5).fit(X, y).class_scores(X + 0.3)
    np.testing.assert_allclose(found, expected, atol=5e-3)


@pytest.mark.parametrize("n", range(40, 60))
def test_the_threshold_holds_at_a_small_penalty(n):
    """Here `SVC` calls every sample one class for some n, by the rounding of its class weights."""
    y = (np.arange(n + 200) % 3 == 0).astype(int)
    X = np.random.default_rng(n).normal(size=(len(y), 10)) + 2 * y[:, None]
    assert RbfSVM(C=0.01, gamma=0.1).fit(X[:n], y[:n]).score(X[n:], y[n:]) > 0.95


def test_importance_goes_to_the_features_that_differ():
    importances = RbfSVM().fit(*unbalanced(3)).feature_importances_
    assert set(np.argsort(importances)[-3:]) == {0, 1, 2}
    assert importances.sum() == pytest.approx(1)


@parametrize_with_checks([RbfSVM()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)
