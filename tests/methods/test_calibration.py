import numpy as np
from scipy.special import softmax
from sklearn.calibration import _sigmoid_calibration

from leukoflow.methods.calibration import PlattCalibrator


def two_columns(margins):
    return np.column_stack([-margins, margins])


def test_two_classes_give_platt_s_sigmoid():
    rng = np.random.default_rng(0)
    y = (rng.random(80) < 0.25).astype(int)
    margins = 0.01 * (y + rng.normal(size=80)) - 3
    a, b = _sigmoid_calibration(margins, y)
    found = PlattCalibrator().fit(two_columns(margins), y).predict_proba(two_columns(margins))
    np.testing.assert_allclose(found[:, 1], 1 / (1 + np.exp(a * margins + b)), atol=1e-3)


def test_three_classes_recover_true_probabilities():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(4000, 3))
    true = softmax(2 * scores + [0, 1, -1], axis=1)
    y = rng.multinomial(1, true).argmax(axis=1)
    assert np.abs(PlattCalibrator().fit(scores, y).predict_proba(scores) - true).max() < 0.05


def test_calls_weigh_probability_against_the_prior():
    y = np.repeat([0, 1], [90, 10])
    calibrator = PlattCalibrator().fit(two_columns(y + 0.0), y)
    assert calibrator.call(np.array([[0.8, 0.2], [0.95, 0.05]])).tolist() == [1, 0]
    assert calibrator.predict_proba(two_columns(y + 0.0))[:, 1].max() < 0.95


def test_useless_scores_give_the_prior_and_keep_their_order():
    y = np.repeat([0, 1], [60, 20])
    margins = np.linspace(1, -1, 80)
    found = PlattCalibrator().fit(two_columns(margins), y).predict_proba(two_columns(margins))[:, 1]
    assert (np.diff(found) < 0).all()
    assert np.abs(found - 0.25).max() < 0.02
