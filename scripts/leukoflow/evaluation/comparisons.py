"""Whether two methods differ, from their metrics on the same folds."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr

COLUMNS = [
    "metric",
    "method",
    "other",
    "difference",
    "t",
    "p",
    "t_corrected",
    "p_corrected",
    "p_holm",
    "cohens_d",
    "n_folds",
]


def compare_methods(fold_metrics: pd.DataFrame) -> pd.DataFrame:
    """Paired and corrected t-tests of `method` minus `other`, for each pair and metric."""
    methods = fold_metrics["method"].unique()
    test_share = 1 / fold_metrics.groupby("repeat")["fold"].nunique().mean()
    rows = []
    for metric, values in fold_metrics.groupby("metric", sort=False):
        wide = values.pivot(index=["repeat", "fold"], columns="method", values="value")
        tests = [
            {"metric": metric, "method": first, "other": second}
            | paired_tests((wide[first] - wide[second]).to_numpy(), test_share)
            for first, second in combinations(methods, 2)
        ]
        adjusted = _holm(np.array([test["p_corrected"] for test in tests]))
        rows += [test | {"p_holm": p} for test, p in zip(tests, adjusted, strict=True)]
    return pd.DataFrame(rows, columns=COLUMNS)


def paired_tests(differences: np.ndarray, test_share: float) -> dict[str, float]:
    """The paired t-test, and Nadeau and Bengio's, which allows for overlapping training sets."""
    n, mean, sd = len(differences), differences.mean(), differences.std(ddof=1)
    # Without any spread, equal methods have no effect; for unequal ones a t-test is undefined.
    effect = mean / sd if sd > 1e-12 else 0.0 if abs(mean) < 1e-12 else np.nan
    plain = effect * np.sqrt(n)
    corrected = effect / np.sqrt(1 / n + test_share / (1 - test_share))
    return {
        "difference": mean,
        "t": plain,
        "p": 2 * stdtr(n - 1, -abs(plain)),
        "t_corrected": corrected,
        "p_corrected": 2 * stdtr(n - 1, -abs(corrected)),
        "cohens_d": effect,
        "n_folds": n,
    }


def _holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
