import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk

from leukoflow.evaluation.comparisons import compare_methods
from leukoflow.evaluation.estimates import estimate
from leukoflow.evaluation.metrics import METRICS, weighted_metrics


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("n_classes", [2, 4])
def test_equal_scikit_learn_on_a_resample(n_classes, seed):
    rng = np.random.default_rng(seed)
    truth, called = rng.integers(n_classes, size=(2, 60))
    called[:20] = truth[:20]
    p = rng.integers(1, 4, (60, n_classes)) + np.eye(n_classes)[truth]  # with many ties
    p /= p.sum(axis=1, keepdims=True)
    weights = rng.integers(0, 3, 60)
    found = weighted_metrics(truth, called, p, weights[None].astype(float))[0]

    truth, called, p = (np.repeat(values, weights, axis=0) for values in (truth, called, p))
    binary = n_classes == 2
    average = "binary" if binary else "macro"
    indicators, scores = (truth, p[:, 1]) if binary else (np.eye(n_classes)[truth], p)
    specificities = [sk.recall_score(truth != k, called != k) for k in range(n_classes)]
    expected = {
        "roc_auc": sk.roc_auc_score(indicators, scores),
        "pr_auc": sk.average_precision_score(indicators, scores),
        "accuracy": sk.accuracy_score(truth, called),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, called),
        "precision": sk.precision_score(truth, called, average=average),
        "recall": sk.recall_score(truth, called, average=average),
        "specificity": specificities[1] if binary else np.mean(specificities),
        "f1": sk.f1_score(truth, called, average=average),
        "mcc": sk.matthews_corrcoef(truth, called),
        "brier": sk.brier_score_loss(truth, scores),
    }
    assert dict(zip(METRICS, found, strict=True)) == pytest.approx(expected)


def test_one_class_alone_has_no_flattering_metrics():
    ones = np.ones(4, dtype=int)
    found = weighted_metrics(ones, ones, np.tile([0.1, 0.9], (4, 1)), np.ones((1, 4)))[0]
    defined = [name for name, value in zip(METRICS, found, strict=True) if not np.isnan(value)]
    assert defined == ["accuracy", "recall", "brier"]


def predictions(n, seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % 2
    p = stats.norm.cdf(rng.normal(truth - 0.5))
    names = np.array(["no", "yes"])
    return pd.DataFrame(
        {"truth": names[truth], "predicted": names[(p > 0.5) * 1], "p_yes": p}
    ).assign(
        p_no=1 - p,
        sample=range(n),
        patient=range(n),
        repeat=1,
        fold=np.arange(n) % 5,
        evaluation="cv",
    )


def summary(table, n_resamples=1000):
    return estimate(table, ["no", "yes"], n_resamples, seed=1)[0].set_index("metric")


def test_value_and_sd_are_over_folds():
    table = predictions(100, 0)
    per_fold = [sk.roc_auc_score(rows["truth"], rows["p_yes"]) for _, rows in table.groupby("fold")]
    found = summary(table).loc["roc_auc"]
    assert [found["value"], found["sd"], found["n"]] == pytest.approx(
        [np.mean(per_fold), np.std(per_fold, ddof=1), 100]
    )


def test_intervals_cover_the_true_auc():
    true = stats.norm.cdf(1 / np.sqrt(2))
    intervals = [summary(predictions(150, seed), 300).loc["roc_auc"] for seed in range(60)]
    assert np.mean([row["ci_low"] < true < row["ci_high"] for row in intervals]) >= 0.88
    assert np.mean([row["ci_high"] - row["ci_low"] for row in intervals]) < 0.2


def test_repeats_and_repeat_samples_do_not_narrow_intervals():
    table = predictions(100, 0)
    more = pd.concat([table, table.assign(sample=table["sample"] + 100)])
    columns = ["value", "ci_low", "ci_high", "n_patients"]
    found = summary(pd.concat([more, more.assign(repeat=2)]))
    pd.testing.assert_frame_equal(found[columns], summary(table)[columns])


def test_comparisons_equal_scipy_and_the_corrected_formula():
    rng = np.random.default_rng(0)
    a = rng.normal(0.8, 0.05, 10)
    values = {"a": a, "b": a - rng.normal(0.03, 0.02, 10), "same": a}
    folds = pd.DataFrame(
        {"repeat": np.repeat([1, 2], 5), "fold": np.tile(range(5), 2), "metric": "f1"}
    )
    table = compare_methods(pd.concat(folds.assign(method=m, value=v) for m, v in values.items()))
    first, same, _ = (row for _, row in table.iterrows())

    gaps = values["a"] - values["b"]
    paired = stats.ttest_rel(values["a"], values["b"])
    corrected = gaps.mean() / np.sqrt((1 / 10 + 1 / 4) * gaps.var(ddof=1))
    assert [first["t"], first["p"]] == pytest.approx([paired.statistic, paired.pvalue])
    assert first["p_corrected"] == pytest.approx(2 * stats.t.sf(corrected, 9))
    assert first["p_holm"] == pytest.approx(3 * first["p_corrected"])
    assert first["cohens_d"] == pytest.approx(gaps.mean() / gaps.std(ddof=1))
    assert [same["p"], same["p_corrected"], same["cohens_d"]] == [1, 1, 0]


def test_pooling_does_not_reward_telling_cohorts_apart():
    def cohort(name, n, positives, p):
        truth = ["yes"] * positives + ["no"] * (n - positives)
        call = "yes" if p > 0.5 else "no"
        return predictions(n, 0).assign(
            evaluation=name, fold=0, truth=truth, predicted=call, p_yes=p
        )

    found = summary(pd.concat([cohort("a", 60, 6, 0.1), cohort("b", 40, 32, 0.9)]))["value"]
    assert found[["roc_auc", "balanced_accuracy", "accuracy"]].tolist() == pytest.approx(
        [0.5, 0.5, 0.86]
    )
