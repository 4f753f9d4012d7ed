"""Curve points against scikit-learn, and what the charts draw of them."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.calibration import calibration_curve

from leukoflow.report import charts, curves

CLASSES = ["other", "adverse"]


@pytest.fixture(params=[1, 8], ids=["tied", "distinct"])
def scored(request):
    rng = np.random.default_rng(0)
    scores = rng.random(80).round(request.param)
    return rng.random(80) < scores, scores


@pytest.fixture
def rows(page):
    return page.table("predictions").query("method == 'rfe+svm' and evaluation == 'cv'")


def test_roc(scored):
    false, found, _ = metrics.roc_curve(*scored, drop_intermediate=False)
    assert_allclose(curves.roc_points(*scored), np.c_[false, found])


def test_precision_recall(scored):
    precision, recall, _ = metrics.precision_recall_curve(*scored)
    assert_allclose(curves.pr_points(*scored)[1:], np.c_[recall, precision][-2::-1])


def test_precision_does_not_start_at_one_after_a_false_call():
    points = curves.pr_points(np.array([False, True]), np.array([0.9, 0.1]))
    assert points["y"].tolist() == [0, 0, 0.5]


def test_calibration(scored):
    observed, predicted = calibration_curve(*scored, n_bins=curves.CALIBRATION_BINS)
    assert_allclose(curves.calibration_points(*scored)[["x", "y"]], np.c_[predicted, observed])


def test_repeats_do_not_multiply_the_samples(rows):
    assert len(rows) == 120
    assert curves.calibration(rows, "adverse")["n"].sum() == 60
    expected = metrics.confusion_matrix(rows["truth"], rows["predicted"], labels=CLASSES) / 2
    assert_allclose(curves.confusion(rows, CLASSES), expected)


def test_page_gives_the_confusion_matrix_and_the_area_of_each_repeats_curve(page, rows):
    missed, found = curves.confusion(rows, CLASSES)[1]
    assert (
        page.rows("curves-1")[2]
        == f"adverse {missed:g} {missed / 30:.0%} {found:g} {found / 30:.0%}"
    )
    areas = [
        metrics.roc_auc_score(own["truth"] == "adverse", own["p_adverse"])
        for _, own in rows.groupby("repeat")
    ]
    assert f"ROC-AUC is {np.mean(areas):.3f} with the folds pooled" in page.text("curves-1")
    assert "once in each of 2 repeats" in page.text("curves-1")


def drawn_area(svg):
    """The area under the last line of a chart whose axes run from 0 to 1."""
    path = re.findall(r'mark-line.*?<path d="([^"]+)"', svg)[-1]
    x, y = (np.array(re.findall(r"([\d.]+),([\d.]+)", path), dtype=float).T - 4) / 192
    return np.trapezoid(1 - y, x)


@pytest.mark.parametrize("n", [30, 20_000])
def test_drawn_lines_enclose_the_true_areas_and_stay_small(n):
    rng = np.random.default_rng(1)
    scores = rng.random(n)
    members = rng.random(n) < scores
    roc = charts.roc_chart(curves.roc_points(members, scores).assign(series=0, repeat=1))
    pr = charts.pr_chart(
        curves.pr_points(members, scores).assign(series=0, repeat=1),
        pd.DataFrame({"series": [0], "y": [0.5]}),
    )
    assert drawn_area(roc) == pytest.approx(metrics.roc_auc_score(members, scores), abs=0.005)
    assert drawn_area(pr) == pytest.approx(
        metrics.average_precision_score(members, scores), abs=0.005
    )
    assert len(roc + pr) < 60_000


def test_many_series_look_different():
    assert len({str(charts.series_style(series)) for series in range(28)}) == 28


def test_a_single_feature_count_is_named_on_its_axis():
    points = pd.DataFrame({"series": [0], "n_used": [50.0], "value": [0.8]})
    assert ">50</text>" in charts.count_chart(points, "Accuracy", "Mean", top=1)
