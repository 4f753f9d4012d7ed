import numpy as np
import pytest
from scipy.linalg import eigh

from leukoflow.selection.cca import CCASelector, View, canonical_variates


def loadings(first, second, shrinkages, n_components):
    views = View(first), View(second)
    whitened = [view.whitened(value) for view, value in zip(views, shrinkages, strict=True)]
    variates = canonical_variates(*whitened, n_components)
    return [np.abs(view.loadings(own)) for view, own in zip(views, variates, strict=True)]


def direct_loadings(first, second, shrinkages, n_components):
    """From the generalised eigenproblem on the features x features covariances."""
    p = first.shape[1]
    between = np.cov(first, second, rowvar=False)
    within = np.zeros_like(between)
    for block, shrinkage in zip((slice(p), slice(p, None)), shrinkages, strict=True):
        own = between[block, block].copy()
        mean_eigenvalue = np.trace(own) / np.linalg.matrix_rank(own)
        within[block, block] = (1 - shrinkage) * own + shrinkage * mean_eigenvalue * np.eye(
            len(own)
        )
        between[block, block] = 0
    weights = eigh(between, within)[1][:, : -n_components - 1 : -1]
    return [
        np.abs(np.corrcoef((view @ own).T, view.T)[:n_components, n_components:])
        for view, own in ((first, weights[:p]), (second, weights[p:]))
    ]


@pytest.fixture
def views():
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(30, 3))
    return [factors @ rng.normal(size=(3, p)) + 2 * rng.normal(size=(30, p)) for p in (80, 50, 12)]


def test_loadings_equal_cca_zoo(reference):
    X = np.loadtxt(reference / "rcca_input.tsv")
    found = np.hstack(loadings(X[:, :45], X[:, 45:], (0.3, 0.8), 3))
    np.testing.assert_allclose(found, np.loadtxt(reference / "rcca_cca_zoo.tsv"), atol=1e-7)


def test_selection_merges_every_pair_with_each_layer_s_own_shrinkage(views):
    shrinkages = [0.2, 0.6, 1.0]
    scores = [np.zeros(view.shape[1]) for view in views]
    for a, b in ((0, 1), (0, 2), (1, 2)):
        pair = direct_loadings(views[a], views[b], (shrinkages[a], shrinkages[b]), 2)
        scores[a], scores[b] = (
            np.fmax(scores[a], pair[0].max(0)),
            np.fmax(scores[b], pair[1].max(0)),
        )
    selector = CCASelector(15, 2, shrinkages, layer_sizes=(80, 50, 12))
    top_five = np.hstack([layer >= np.sort(layer)[-5] for layer in scores])
    assert np.array_equal(selector.fit(np.hstack(views)).get_support(), top_five)

    selector.set_params(n_features=1000, min_loading=0.6).fit(np.hstack(views))
    assert np.array_equal(selector.get_support(), np.hstack(scores) >= 0.6)


def test_small_layers_and_a_high_threshold_still_select(views):
    X = np.hstack([views[0], views[1][:, :1]])
    assert len(CCASelector(20, 10, layer_sizes=(80, 1)).fit(X).support_) == 20
    assert len(CCASelector(20, min_loading=1, layer_sizes=(80, 1)).fit(X).support_) == 2


def test_one_layer_is_refused(views):
    with pytest.raises(ValueError, match="two or more"):
        CCASelector().fit(views[0])
