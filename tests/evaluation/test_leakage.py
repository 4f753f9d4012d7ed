"""Held-out samples must have no say in anything that is fitted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.layers import Layer
from leukoflow.evaluation.crossval import cross_validate
from leukoflow.evaluation.estimates import estimate
from leukoflow.methods.method import Method, build_method
from leukoflow.prediction.store import SavedModel

SELECTORS = ["ccars", "cca", "rfe", "pca", "lasso", "none"]


def auc(plan, tables):
    summary, _ = estimate(tables["predictions"], plan.task.classes)
    return summary.set_index("metric").loc["roc_auc", "value"]


def scrambled(training, rows, labels):
    """The same cohort, but for wild values, new gaps and a new batch in `rows`; labels flip too."""
    layers = {}
    for name, layer in training.layers.items():
        values, batch = layer.values.copy(), layer.batch.copy()
        values[rows] = np.random.default_rng(0).normal(50, 100, values[rows].shape)
        values[rows, :10] = np.nan
        batch[rows] = "c"
        layers[name] = replace(layer, values=values, batch=batch)
    table = training.table.copy()
    table.loc[labels, "truth"] = table["truth"][labels].map({"other": "poor", "poor": "other"})
    return Cohort(table, layers)


@pytest.mark.parametrize("selector", SELECTORS)
def test_held_out_values_and_labels_change_nothing_fitted(
    selector, make_source, make_plan, method_settings, monkeypatch, tmp_path
):
    plan, training, _ = make_plan(make_source())
    fits, fit = [], Method.fit

    def recorded(self, X, y):
        SavedModel(fit(self, X, y).classifier_, [], {}).save(tmp_path)
        # The file holds a checksum of every fitted array.
        fits.append(((tmp_path / "model.json").read_text(), self.inner_scores_.tolist()))
        return self

    monkeypatch.setattr(Method, "fit", recorded)
    held_out = np.flatnonzero(np.array(plan.outer[0]) == 1)
    before = cross_validate(method_settings(selector), plan, training, 1)["predictions"]
    changed = scrambled(training, held_out[1:], held_out[:3])
    after = cross_validate(method_settings(selector), plan, changed, 1)["predictions"]

    assert fits[0] == fits[3]
    assert fits[1] != fits[4]  # where the changed samples are in training, the record shows it
    assert before["p_poor"].iloc[0] == pytest.approx(after["p_poor"].iloc[0], abs=1e-12)
    assert before["p_poor"].iloc[1] != after["p_poor"].iloc[1]


@pytest.mark.parametrize("selector", SELECTORS)
def test_inner_folds_hold_out_as_strictly(selector, make_source, make_plan, method_settings):
    plan, training, _ = make_plan(make_source())
    settings = method_settings(selector)
    y, (train, held_out) = plan.task.outcome(training.table), plan.final_splits()[0]
    search = build_method(settings["method"], settings["preprocess"]).fit(training.data, y).search_
    changed = scrambled(training, held_out[1:], held_out)
    before = search.held_out_scores(training.data, y, train, held_out)
    after = search.held_out_scores(changed.data, plan.task.outcome(changed.table), train, held_out)
    np.testing.assert_allclose(before[:, 0], after[:, 0], atol=1e-12)
    assert not np.allclose(before[:, 1], after[:, 1])


@pytest.mark.parametrize("selector", ["ccars", "rfe", "lasso", "pca"])
def test_shuffled_labels_score_at_chance(selector, make_source, make_plan, method_settings):
    """One shuffle's AUC has an SD of about 0.09; selecting before the split gives over 0.8."""
    source = make_source()
    labels = source.cohort.table["label"].to_numpy()

    def score(labels):
        plan, training, _ = make_plan(make_source(label=labels))
        return auc(plan, cross_validate(method_settings(selector), plan, training, 1))

    rng = np.random.default_rng(0)
    assert np.mean([score(rng.permutation(labels)) for _ in range(12)]) == pytest.approx(
        0.5, abs=0.08
    )
    assert score(labels) > 0.8


def test_repeat_samples_of_a_patient_do_not_give_its_label_away(
    make_source, make_plan, method_settings
):
    rng = np.random.default_rng(0)
    twice = np.repeat(np.arange(60), 2)
    source = make_source(label=rng.permutation(["Good", "Poor"] * 30))
    layers = {
        name: replace(
            layer.take(twice),
            values=layer.values[twice] + rng.normal(0, 0.1, (120, 1)).astype("f4"),
        )
        for name, layer in source.cohort.layers.items()
    }
    table = source.cohort.table.iloc[twice].reset_index(drop=True)
    table["sample"] = [f"s{number}" for number in range(120)]

    def score(table):
        plan, training, _ = make_plan(replace(source, cohort=Cohort(table, layers)))
        return auc(plan, cross_validate(method_settings("none"), plan, training, 1))

    assert score(table) < 0.7
    assert score(table.assign(patient=table["sample"])) > 0.85


def test_results_do_not_depend_on_the_number_of_processes(make_source, make_plan, method_settings):
    plan, training, _ = make_plan(make_source())
    one, two = (cross_validate(method_settings("ccars"), plan, training, 1, n) for n in (1, 2))
    for name in ("predictions", "features", "tuning"):
        pd.testing.assert_frame_equal(one[name], two[name], check_exact=True)


@pytest.mark.parametrize("batch_effect", [0, 0.5])
def test_small_batches_balanced_by_class_give_nothing_away(
    batch_effect, make_source, make_plan, method_settings
):
    """A held-out sample has the class that its batch then lacks. sva's prior reveals that."""
    batch, settings = np.arange(96) // 6, method_settings("none") | {"preprocess": {}}

    def score(seed, with_batches):
        rng, source = np.random.default_rng(seed), make_source(n=96, label=["Good", "Poor"] * 48)
        for name in source.cohort.layers:
            noise, effects = rng.normal(size=(2, 96, 3000))
            batched = Layer.of(noise + batch_effect * effects[batch], batch=batch)
            source.cohort.layers[name] = batched if with_batches else Layer.of(noise)
        plan, training, _ = make_plan(source, cv={"outer": 5})
        return auc(plan, cross_validate(settings, plan, training, 1))

    assert np.mean([score(seed, True) - score(seed, False) for seed in range(4)]) < 0.06
