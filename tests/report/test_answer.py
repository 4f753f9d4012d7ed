"""The opening words: which figures, and how they stand against chance."""

import math

import pytest

from leukoflow.report.answer import Score
from leukoflow.report.formats import p_value, score


def test_leads_with_the_first_method_though_another_is_better(page):
    metrics = page.table("metrics").set_index(["method", "evaluation", "metric"])
    assert (
        metrics["value"]["pca+svm", "cv", "roc_auc"] > metrics["value"]["rfe+svm", "cv", "roc_auc"]
    )
    for row, evaluation in zip(page.rows("answer")[1:], ["cv", "external"], strict=True):
        for metric in ("roc_auc", "balanced_accuracy"):
            own = metrics.loc["rfe+svm", evaluation, metric]
            assert f"{own['value']:.3f} ({own['ci_low']:.3f} to {own['ci_high']:.3f})" in row
    assert "In cross-validation, rfe+svm did better than chance." in page.text("answer")
    assert "pca+svm" not in page.text("answer")


def test_states_the_task_and_counts_a_patient_once_over_repeats(page):
    text = page.text("answer")
    assert "“other” (30 samples) and “adverse” (30 samples) apart in 60 patients" in text
    assert "The positive class is “adverse”." in text


def test_warns_of_the_analysis_and_of_its_own_cohorts(page):
    text = page.text("answer")
    assert "Batch and label are confounded. Cohort train: Mind train." in text
    for absent in (
        "Mind unused",
        "called wrongly",
        "Expression was logged",
        "zero width",
        "No labelled test",
        "too narrow",
    ):
        assert absent not in text


def test_says_when_the_interval_includes_chance(report):
    text = report(methods={"none+svm": 0}).text("answer")
    assert "svm cannot be told from chance" in text
    assert "better than chance" not in text
    assert "No labelled test cohort was scored" in text


def test_a_perfect_score_is_not_certainty(report):
    text = report(methods={"none+svm": 30}).text("answer")
    assert "1.000 (1.000 to 1.000)" in text
    assert "zero width, which is not certainty" in text


def test_many_classes_with_incomplete_test_cohorts(report):
    tests = {"two": ["a"] * 20 + ["b"] * 4, "one": ["c"] * 12, "blind": [""] * 7}
    page = report(methods={"none+svm": 3}, classes="abc", tests=tests)
    text = page.text("answer")
    _, cv, two, one, pooled = page.rows("answer")
    assert cv.endswith("chance (0.333) 60")
    assert two.endswith("chance (0.500) 24")  # calling everything "a" would score a half
    assert one == "Test cohort one undefined undefined 12"
    assert pooled.endswith("chance (0.333) 36")
    assert "No class is the positive one" in text
    assert "In the test cohort “one”, none+svm cannot be judged" in text
    assert "“blind” has no labels, so it has no scores" in text
    assert "for its 7 samples" in text
    assert "Test cohort two: with only 4 patients in “b”" in text
    assert "All samples are of one class, so there are no curves." in page.text("curves-1")
    assert any(row.startswith("none+svm n/a n/a") for row in page.rows("metrics-1"))
    assert "nan" not in page.html.lower()


@pytest.mark.parametrize(
    ("low", "high", "chance", "standing"),
    [
        (0.51, 0.9, 0.5, "above"),
        (0.5, 0.9, 0.5, "includes"),
        (0.2, 0.49, 0.5, "below"),
        (0.33333333, 0.33333333, 1 / 3, "includes"),
        (0.16666667, 0.4, 1 / 6, "includes"),
        (math.nan, math.nan, 0.5, "undefined"),
    ],
)
def test_only_a_whole_interval_is_off_chance(low, high, chance, standing):
    assert Score("roc_auc", (low + high) / 2, low, high, chance).standing == standing


def test_one_score_above_chance_is_not_enough(report):
    text = report(methods={"none+svm": 0.3}, classes="abcdefghij", repeats=2).text("answer")
    assert "not clearly better than chance: its balanced accuracy has an interval that" in text


def test_rounding_never_gives_a_perfect_score_or_a_zero_p():
    assert [*map(score, [0.9998, 1.0, -0.0001, math.nan])] == ["0.999", "1.000", "0.000", "n/a"]
    assert [*map(p_value, [1e-9, 0.0304, math.nan])] == ["<0.001", "0.030", "n/a"]


def test_scores_below_chance_name_the_missed_classes(report):
    text = report(methods={"none+svm": -30}).text("answer")
    assert "none+svm did worse than chance" in text
    assert "called wrongly in “adverse” (0% right) and “other” (0% right)." in text
