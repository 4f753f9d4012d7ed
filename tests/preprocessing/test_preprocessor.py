import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from leukoflow.cohorts.layers import Layer, Layers
from leukoflow.errors import InputError
from leukoflow.preprocessing.matching import Assay, find_features
from leukoflow.preprocessing.normalise import Normaliser
from leukoflow.preprocessing.preprocessor import LayerPreprocessor, Preprocessor


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("scaling", "scaler"), [("minmax", MinMaxScaler), ("zscore", StandardScaler)]
)
def test_equals_scikit_learn(rng, scaling, scaler):
    X = rng.normal(5, 2, (60, 30))
    X[rng.random(X.shape) < 0.04] = np.nan
    peer = make_pipeline(SimpleImputer(), scaler()).fit(X[:50])
    ours = LayerPreprocessor(scaling=scaling)
    training = peer.transform(X[:50])
    np.testing.assert_allclose(ours.fit_transform(Layer.of(X[:50])), training, atol=1e-5)
    held_out = np.clip(peer.transform(X[50:]), training.min(axis=0), training.max(axis=0))
    np.testing.assert_allclose(ours.transform(Layer.of(X[50:])), held_out, atol=1e-5)


def test_drops_sparse_constant_and_least_variable_features(rng):
    X = rng.normal(size=(50, 6)) * [9, 9, 0, 0.1, 2, 1] + 0.7
    X[:10, 0] = X[:11, 1] = np.nan  # 20% stays, and 22% goes
    assert LayerPreprocessor().fit(Layer.of(X)).columns_.tolist() == [0, 3, 4, 5]
    assert LayerPreprocessor(max_features=2).fit(Layer.of(X)).columns_.tolist() == [0, 4]
    assert LayerPreprocessor(min_variance=0.1).fit(Layer.of(X)).columns_.tolist() == [0, 4, 5]


def test_variance_is_judged_after_batch_correction(rng):
    batch = np.tile(["a", "b"], 30)
    X = rng.normal(size=(60, 20))
    X[:, 0] += (batch == "b") * 10
    X[:, 1] *= 3
    layer = Layer.of(X, batch=batch)
    assert LayerPreprocessor(max_features=1).fit(layer).columns_.tolist() == [1]
    assert LayerPreprocessor(max_features=1, combat=False).fit(layer).columns_.tolist() == [0]


def test_filled_gaps_carry_no_batch(rng):
    batch = np.tile(["a", "b"], 30)
    X = rng.normal(size=(60, 20)) + (batch == "b")[:, None] * 5
    X[:2, 0] = np.nan
    scaled = LayerPreprocessor().fit_transform(Layer.of(X, batch=batch))
    assert scaled[0, 0] == scaled[1, 0]


def test_counts_become_log_cpm_whatever_the_depth():
    layer = Layer.of([[10, 30, 60], [100, 300, 600], [0, 0, 0]], "counts")
    values = Normaliser().transform(layer)
    np.testing.assert_allclose(values[:2], [np.log2([1e5 + 1, 3e5 + 1, 6e5 + 1])] * 2, rtol=1e-6)
    assert np.isnan(values[2]).all()
    part = Normaliser().transform(layer.keep_features(np.array([1])))
    assert np.array_equal(part[:2, 0], values[:2, 1])


def test_unlogged_expression_is_recognised_sample_by_sample(rng):
    logged = rng.uniform(0, 14, (20, 1500))
    step = LayerPreprocessor()
    expected = step.fit_transform(Layer.of(2**logged - 1, "expression"))
    np.testing.assert_allclose(step.transform(Layer.of(logged, "expression")), expected, atol=1e-5)


def test_a_low_sample_of_an_unlogged_panel_is_logged_too(rng):
    X = rng.uniform(1, 500, (10, 5))
    X[0] = 15
    step = LayerPreprocessor().fit(Layer.of(X, "expression"))
    assert step.corrected(Layer.of(X[:1], "expression")).tolist() == [[4] * 5]


def test_features_are_found_by_name_in_any_order(rng):
    X, ids = (
        rng.normal(size=(10, 3)),
        ["ENSG00000000001.4", "ENSG00000000002.1", "ENSG00000000003.9"],
    )
    step = LayerPreprocessor()
    expected = step.fit_transform(Layer.of(X, features=ids, genes=["A", "B", "C"]))
    other = Layer.of(X[:, ::-1], features=["ENSG00000000003", "B", "ENSG00000000001.7"])
    assert np.array_equal(step.transform(other), expected)


def test_one_column_never_stands_for_two_features():
    layer = Layer.of([[1, 2]], features=["A", "B"])
    found = find_features(np.array(["p1", "p2", "p3"]), np.array(["A", "A", "B"]), layer)
    assert found.tolist() == [0, -1, 1]


def test_limits_per_layer_and_an_emptied_layer(rng):
    X = Layers.of(a=Layer.of(rng.normal(size=(9, 5))), b=Layer.of(rng.normal(size=(9, 4))))
    assert Preprocessor(max_features={"a": 2}).fit_transform(X).sizes == (2, 4)
    with pytest.raises(InputError, match="No feature of the layer 'flat'"):
        Preprocessor().fit(Layers.of(flat=Layer.of(np.full((9, 3), 0.1))))


def test_counts_of_a_panel_need_their_depth(rng):
    whole = Layer.of(rng.poisson(50, (5, 200)), "counts")
    panel = whole.keep_features(np.arange(10))
    for trained in (whole, panel):
        Assay.of(trained).check(whole, "new")
        Assay.of(trained).check(panel, "new")
        with pytest.raises(InputError, match="new counts only a panel"):
            Assay.of(trained).check(Layer.of(panel.values, "counts"), "new")


def test_bins_of_another_genome_are_refused():
    with pytest.raises(InputError, match="is on hg38, but the training layer is on hg19"):
        Assay.of(Layer.of([[0]], "segments", "hg19")).check(Layer.of([[0]], "segments", "hg38"), "")


def test_a_run_of_bins_that_repeat_each_other_counts_once(rng):
    X = np.repeat(rng.normal(size=(40, 3)), [4, 1, 3], axis=1) + rng.normal(0, 0.05, (40, 8))
    X[0, 1] = np.nan
    assert LayerPreprocessor().fit(Layer.of(X, "segments")).columns_.tolist() == [0, 4, 5]
    assert len(LayerPreprocessor(max_bin_correlation=1).fit(Layer.of(X, "segments")).columns_) == 8
    assert len(LayerPreprocessor().fit(Layer.of(X, "values")).columns_) == 8
