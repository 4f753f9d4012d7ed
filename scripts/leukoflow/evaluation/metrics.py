"""Classification metrics under many sample weightings at once, which makes the bootstrap cheap."""

import numpy as np

from leukoflow.numerics.auc import scored_classes

METRICS = [
    "roc_auc",
    "pr_auc",
    "accuracy",
    "balanced_accuracy",
    "precision",
    "recall",
    "specificity",
    "f1",
    "mcc",
    "brier",
]


def weighted_metrics(
    truth: np.ndarray, called: np.ndarray, probabilities: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Weightings x `METRICS`, for weightings x samples of weights; NaN where undefined.

    Of two classes, the metrics are the second's. Of more, they are the unweighted mean over the
    classes present, each against the rest.
    """
    n_classes = probabilities.shape[1]
    is_class, is_called = np.eye(n_classes)[truth], np.eye(n_classes)[called]
    total = weights.sum(axis=1)
    actual, calls, hits = weights @ is_class, weights @ is_called, weights @ (is_class * is_called)
    others, correct = total[:, None] - actual, hits.sum(axis=1)
    scored = list(scored_classes(n_classes))
    contrasted = (actual > 0).sum(axis=1) > 1  # one class alone would flatter several metrics

    def over_classes(values: np.ndarray) -> np.ndarray:
        return mean_of_defined(np.where(actual > 0, values, np.nan)[:, scored], axis=1)

    def if_contrasted(values: np.ndarray) -> np.ndarray:
        return np.where(contrasted, values, np.nan)

    areas = np.array([_areas(truth == k, probabilities[:, k], weights) for k in scored])
    recall, specificity = _ratio(hits, actual), _ratio(others - calls + hits, others)
    spread = (total**2 - (calls**2).sum(axis=1)) * (total**2 - (actual**2).sum(axis=1))
    squared_errors = np.square(probabilities - is_class)[:, scored].sum(axis=1)
    values = {
        "roc_auc": mean_of_defined(areas[:, 0], axis=0),
        "pr_auc": if_contrasted(mean_of_defined(areas[:, 1], axis=0)),
        "accuracy": _ratio(correct, total),
        "balanced_accuracy": if_contrasted(mean_of_defined(recall, axis=1)),
        "precision": if_contrasted(over_classes(_ratio(hits, calls, 0))),
        "recall": over_classes(recall),
        "specificity": specificity[:, 1] if n_classes == 2 else over_classes(specificity),
        "f1": if_contrasted(over_classes(_ratio(2 * hits, actual + calls))),
        "mcc": if_contrasted(
            _ratio(correct * total - (calls * actual).sum(axis=1), spread**0.5, 0)
        ),
        "brier": _ratio(weights @ squared_errors, total),
    }
    return np.column_stack([values[name] for name in METRICS])


def mean_of_defined(values: np.ndarray, axis: int, weights: np.ndarray | int = 1) -> np.ndarray:
    """A weighted `numpy.nanmean`, without its warning where all are NaN."""
    return _ratio(np.nansum(weights * values, axis), (weights * ~np.isnan(values)).sum(axis))


def _areas(members: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """ROC-AUC and average precision. Tied scores share a threshold."""
    order = np.argsort(-scores, kind="stable")
    starts = np.flatnonzero(np.r_[True, np.diff(scores[order]) != 0])
    inside = np.add.reduceat((weights * members)[:, order], starts, axis=1)
    outside = np.add.reduceat((weights * ~members)[:, order], starts, axis=1)
    found, false = inside.cumsum(axis=1), outside.cumsum(axis=1)
    return [
        _ratio((outside * (found - inside / 2)).sum(axis=1), found[:, -1] * false[:, -1]),
        _ratio((inside * _ratio(found, found + false, 0)).sum(axis=1), found[:, -1]),
    ]


def _ratio(top: np.ndarray, bottom: np.ndarray, undefined: float = np.nan) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(top.shape, undefined, dtype=float), where=bottom > 0)
