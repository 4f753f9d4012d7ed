"""Numbers and names as the page shows them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from leukoflow.report.results import CV

UNDEFINED = "n/a"
METRIC_NAMES = {
    "roc_auc": "ROC-AUC",
    "pr_auc": "PR-AUC",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "f1": "F1",
    "mcc": "MCC",
    "brier": "Brier score",
}


def number(value: float, digits: int = 3) -> str:
    return UNDEFINED if pd.isna(value) else f"{value:z,.{digits}f}"


def score(value: float) -> str:
    """A metric. Rounding never makes it perfect."""
    return number(min(value, 0.999) if value < 1 else value)


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else number(value)


def percent(share: float, digits: int = 0) -> str:
    return UNDEFINED if pd.isna(share) else f"{share:.{digits}%}"


def amount(value: float) -> str:
    """A count, or a mean of counts."""
    return number(value, 1).removesuffix(".0")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_words(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def cohorts(names: list[str]) -> str:
    return f"the cohort{'s' if len(names) > 1 else ''} {in_words(f'“{name}”' for name in names)}"


def setting(value: Any) -> str:
    """A value of a grid, written alike whether it was read as 1 or as 1.0."""
    if isinstance(value, list):
        return f"[{', '.join(map(setting, value))}]"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def evaluation_name(evaluation: str) -> str:
    names = {CV: "Cross-validation", "pooled": "Test cohorts, pooled"}
    return names.get(evaluation, f"Test cohort {evaluation}")
