import pytest

from leukoflow.evaluation.crossval import cross_validate, fit_final, save_tables, score_test_sets
from leukoflow.evaluation.external import build_test_sets
from leukoflow.evaluation.results import load_jobs, result_tables


@pytest.fixture(scope="module")
def results(make_source, make_plan, method_settings, tmp_path_factory):
    train = make_source()
    tests = [
        make_source("x", 20, 1),
        make_source("y", 30, 2),
        make_source("blind", 10, 3, label=""),
    ]
    plan, training, notes = make_plan(train, classes=None, cv={"repeats": 2})
    test_sets = build_test_sets([train], tests, training, plan.task, "label", notes)
    work, jobs = tmp_path_factory.mktemp("work") / "all", {}
    for selector in ("rfe", "none"):
        settings = method_settings(selector)
        for repeat in (1, 2):
            jobs[work / selector / f"repeat{repeat}"] = cross_validate(
                settings, plan, training, repeat
            )
        jobs[work / selector / "tests"] = score_test_sets(
            fit_final(settings, plan, training), test_sets
        )
    for directory, tables in jobs.items():
        save_tables(tables, directory)
    return result_tables(load_jobs(list(jobs)), plan.task.classes, {"bootstrap": 100, "seed": 1})


def test_test_cohorts_are_scored_apart_and_pooled(results):
    accuracy = (
        results["metrics"].query("method == 'rfe' and metric == 'accuracy'").set_index("evaluation")
    )
    assert accuracy["n"].to_dict() == {"cv": 60, "x": 20, "y": 30, "pooled": 50}
    value = accuracy["value"]
    assert value["pooled"] == pytest.approx(0.4 * value["x"] + 0.6 * value["y"])
    sizes = results["predictions"].query("method == 'rfe'")["evaluation"].value_counts()
    assert sizes.to_dict() == {"cv": 120, "x": 20, "y": 30, "blind": 10}


def test_frequency_and_importance_add_up(results):
    chosen = results["tuning"].query("method == 'rfe' and setting == 'n_features'")["value"]
    assert len(chosen) == 6
    features = results["features"].query("method == 'rfe'")
    assert features["frequency"].sum() == pytest.approx(chosen.astype(int).mean())
    assert features["importance"].sum() == pytest.approx(1)
    layers = results["layers"].query("method == 'none'").set_index("layer")
    assert layers["n_features"].to_dict() == {"a": 100, "b": 80}


def test_feature_counts_have_accuracy_f1_and_time(results):
    table = results["feature_counts"].pivot(
        index=["method", "n_features"], columns="metric", values="value"
    )
    assert table.index.tolist() == [("rfe", 5), ("rfe", 20)]
    assert (table[["accuracy", "f1"]] > 0.4).all(axis=None)
    assert table["seconds"].notna().all()
