"""Result tables reshaped for reading."""

import json
from collections import Counter
from typing import Any

from leukoflow.report.formats import setting
from leukoflow.report.results import Analysis


def tuned_settings(analysis: Analysis, method: dict[str, Any]) -> dict[str, dict[str, int]]:
    """For each setting of a method: each value tried, and how many outer folds chose it."""
    tuned = {}
    for step in method["steps"]:
        for key, entry in step["grid"].items():
            values = analysis.rows("tuning", method=method["name"], setting=key)["value"]
            # Values are JSON, but a column of numbers alone has been parsed on reading.
            chosen = Counter(setting(json.loads(v) if isinstance(v, str) else v) for v in values)
            tuned[key] = dict.fromkeys(map(setting, entry["values"]), 0) | chosen
    return tuned


def by_feature_count(analysis: Analysis) -> list[dict[str, Any]]:
    """For each method and count asked for: the mean count used, and each metric's value and SD."""
    fits = analysis.tables["feature_counts"].groupby(["method", "n_features"], sort=False)
    return [
        {"method": method, "asked": asked, "used": rows["n_used"].iloc[0]}
        | rows.set_index("metric")[["value", "sd"]].to_dict("index")
        for (method, asked), rows in fits
    ]


def differing_from_first(analysis: Analysis, alpha: float) -> dict[str, list[str]]:
    """The other methods by their ROC-AUC against the first's, after Holm's adjustment."""
    first = analysis.methods[0]
    found: dict[str, list[str]] = {"higher": [], "lower": [], "unclear": []}
    for row in analysis.rows("comparisons", metric="roc_auc").itertuples():
        if first in (row.method, row.other):
            other, lead = (
                (row.other, -row.difference)
                if row.method == first
                else (row.method, row.difference)
            )
            clear = row.p_holm < alpha
            found[("higher" if lead > 0 else "lower") if clear else "unclear"].append(other)
    return found
