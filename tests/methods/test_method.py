import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from leukoflow.config.registry import resolve_method
from leukoflow.methods.method import Method, build_method
from leukoflow.methods.splits import as_splits, assign_folds
from leukoflow.preprocessing.preprocessor import Preprocessor
from leukoflow.selection import cca, rfe
from leukoflow.simulate.omics import N_PLANTED, simulate_layers

SIZES = {"a": 150, "b": 100, "c": 60}
SVM = {"C": [0.1, 5], "gamma": [0.2, 1]}
GRIDS = {
    "ccars": {
        "shrinkage": [0.3, {"a": 0.1, "b": 1, "c": 0.5}],
        "n_components": [1, 3],
        "top_loadings": [90],
        "n_features": [5, 100, 200],
        "rfe_step": [0.3],
        "C": [1],
        "gamma": [0.3],
    },
    "rfe": {"n_features": [4, 30], "rfe_step": [0.3, 0.6], "C": [1], "gamma": [0.3]},
    "pca": {"n_features": [2, 9]} | SVM,
    "lasso": {"n_features": [3, 40], "C": [1], "gamma": [0.3]},
    "none": SVM,
}


def method(selector, grid=None):
    spec = resolve_method({"selector": selector, "grid": grid or GRIDS[selector]}, list(SIZES))
    return build_method(spec, {})


def auc(estimator, X, y):
    scores = estimator.decision_function(X)
    return roc_auc_score(y if scores.ndim == 1 else np.eye(scores.shape[1])[y], scores)


def assert_equals_grid_search(ours, X, y):
    splits = as_splits(assign_folds(np.arange(len(y)), y, 3, [0]))
    ours.set_params(cv=splits).fit(X, y)
    peer = GridSearchCV(ours.pipeline, ours.grid, scoring=auc, cv=splits, error_score="raise").fit(
        X, y
    )
    found = {
        str(sorted(ours.search_.parameters(candidate).items())): score
        for candidate, score in zip(ours.search_.candidates(), ours.inner_scores_, strict=True)
    }
    results = peer.cv_results_
    assert len(found) == len(results["params"])
    assert len(set(found.values())) > 1
    for parameters, score in zip(results["params"], results["mean_test_score"], strict=True):
        assert found[str(sorted(parameters.items()))] == pytest.approx(score)
    assert ours.best_score_ == pytest.approx(peer.best_score_)


@pytest.mark.parametrize(("selector", "n_classes"), [*((name, 2) for name in GRIDS), ("ccars", 3)])
def test_search_equals_grid_search_cv(selector, n_classes):
    X, labels = simulate_layers(60, SIZES, seed=2)
    assert_equals_grid_search(method(selector), X, labels if n_classes == 3 else labels // 2)


def test_search_takes_any_scikit_learn_steps():
    X, labels = simulate_layers(60, SIZES, seed=2)
    pipeline = Pipeline([("select", SelectKBest()), ("model", LogisticRegression())])
    ours = Method(pipeline, {"select__k": [2, 20], "model__C": [0.01, 1]})
    assert_equals_grid_search(ours, X.layers["a"].values, labels // 2)


def test_shared_work_is_done_once_per_training_set(monkeypatch):
    calls = {"fit_transform": 0, "principal_axes": 0, "removal_costs": 0}
    for owner, name in zip((Preprocessor, cca, rfe), calls, strict=True):

        def counted(*arguments, name=name, original=getattr(owner, name)):  # noqa: B008
            calls[name] += 1
            return original(*arguments)

        monkeypatch.setattr(owner, name, counted)
    grid = {"shrinkage": [0.5], "n_components": [2], "top_loadings": [80], "rfe_step": [0.5]}
    grid["rfe_C"] = [1]
    X, labels = simulate_layers(60, SIZES, seed=2)
    ours = method("ccars", grid | {"n_features": [10, 40, 20]}).set_params(cv=3, profile=None)
    rounds = {40: 1, 20: 2, 10: 3}[ours.fit(X, labels).best_params_["rfe__n_features"]]
    assert calls == {"fit_transform": 4, "principal_axes": 4 * 3, "removal_costs": 3 * 3 + rounds}


@pytest.mark.parametrize(("rfe_C", "least_share"), [(1, 0.4), (0.1, 0.8)])
def test_ccars_finds_planted_features_and_predicts_new_patients(rfe_C, least_share):
    """7% of the features are planted. A hard margin needs few, as they repeat each other."""
    X, labels = simulate_layers(300, dict.fromkeys(SIZES, 600), seed=3)
    y = np.array(["low", "low", "high"])[labels]
    grid = {"n_components": [5], "top_loadings": [600], "n_features": [50], "rfe_step": [0.3]}
    fitted = method("ccars", grid | {"rfe_C": [rfe_C]}).fit(X[:100], y[:100])
    assert (fitted.classifier_.features()["feature"].astype(int) < N_PLANTED).mean() > least_share
    assert roc_auc_score(y[100:] == "high", fitted.predict_proba(X[100:])[:, 0]) > 0.9
    assert (fitted.predict(X[100:]) == y[100:]).mean() > 0.8


def test_each_feature_count_gets_its_own_best_candidate():
    X, labels = simulate_layers(60, SIZES, seed=2)
    fitted = method("rfe").fit(X, labels)
    for count, classifier, _ in fitted.profile_:
        alone = method("rfe", GRIDS["rfe"] | {"n_features": [count]}).fit(X, labels)
        assert np.array_equal(classifier.predict_proba(X), alone.predict_proba(X))
    assert sorted(count for count, *_ in fitted.profile_) == [4, 30]
