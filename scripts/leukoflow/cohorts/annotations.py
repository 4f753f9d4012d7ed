"""Telling facts about samples from features, so that no outcome is ever learned from."""

import math
import re

import numpy as np
import pandas as pd
import pyarrow as pa

from leukoflow.cohorts.features import matching
from leukoflow.cohorts.labels import blank_missing, label_key
from leukoflow.cohorts.numbers import NumberStyle
from leukoflow.cohorts.vocabulary import SAMPLE_FACT, means

# Accessions, which are most of a large matrix, and gene sets, whose names have clinical words.
_SURE_FEATURE = r"^(ENS[A-Z]*\d{6}|cg\d{6}|chr\w+:\d|(HALLMARK|REACTOME|KEGG|GO[A-Z]*)_)|_at$"


def named_as_facts(features: np.ndarray, named: list[object]) -> np.ndarray:
    """Features with a usual name of a clinical fact, or with one of the given names."""
    keys = set(map(label_key, named))
    found = np.zeros(len(features), bool)
    for j in np.flatnonzero(~matching(features, _SURE_FEATURE)):
        found[j] = means(SAMPLE_FACT, features[j]) or label_key(features[j]) in keys
    return found


def copies_of_columns(values: np.ndarray, features: np.ndarray, table: pd.DataFrame) -> np.ndarray:
    """Features that are also columns of the sample table, whose rows are those of `values`.

    A gene may share its name with a column of its mutation status, so there the values decide.
    """
    columns = {label_key(name): j for j, name in enumerate(table) if name}
    found = np.zeros(len(features), bool)
    for j in np.flatnonzero(~matching(features, _SURE_FEATURE)):
        if (column := columns.get(label_key(features[j]))) is not None:
            gene_like = re.fullmatch(r"[A-Z][A-Za-z0-9-]*", features[j])
            found[j] = not gene_like or _same(values[:, j], blank_missing(table.iloc[:, column]))
    return found


def among(facts: np.ndarray, named: np.ndarray) -> np.ndarray:
    """Features in a short block at either end of the file that is mostly facts."""
    found = np.zeros(len(facts), bool)
    for step in (1, -1):
        end = np.flatnonzero(named)[::step][: len(facts) // 5]
        mostly = facts[end] & (2 * facts[end].cumsum() > np.arange(1, len(end) + 1))
        found[end[: np.flatnonzero(mostly).max(initial=0)]] = True
    return found


def restating(values: np.ndarray, role: pd.Series) -> np.ndarray:
    """Features of any name that are a role in other codes or units, beyond what chance allows."""
    known = np.flatnonzero(role.notna() & (role != ""))
    codes, levels = pd.factorize(role.iloc[known])
    firsts = known[np.unique(codes, return_index=True)[1]]  # a sample for each level
    if role.dtype == float and len(levels) >= 10:
        return _on_a_line(values[firsts[:24]], role.to_numpy()[firsts[:24]])

    found = np.zeros(values.shape[1], bool)
    if not 2 <= len(levels) <= len(known) / 2:
        return found
    # Each level's first value that is not missing stands for it, and gaps contradict nothing.
    candidates = np.arange(values.shape[1])
    stand_ins = np.full((len(levels), values.shape[1]), np.nan, values.dtype)
    for row, code in zip(known, codes, strict=True):
        own, usual = values[row, candidates], stand_ins[code, candidates]
        stand_ins[code, candidates] = np.fmax(own, usual)
        candidates = candidates[~((own < usual) | (own > usual))]
    candidates = candidates[n_distinct(stand_ins[:, candidates]) == len(levels)]
    candidates = candidates[np.isnan(values[np.ix_(known, candidates)]).mean(axis=0) <= 0.2]
    if candidates.size:
        # Any feature with as few values as the role could have split the samples so by chance.
        rivals = max(1, (n_distinct(values[known]) == len(levels)).sum())
        log_splits = math.lgamma(len(known) + 1) - sum(map(math.lgamma, np.bincount(codes) + 1))
        found[candidates] = log_splits > math.log(30 * rivals)
    return found


def _on_a_line(values: np.ndarray, role: np.ndarray) -> np.ndarray:
    """Whether each feature is the role in another unit, but for rounding."""
    with np.errstate(invalid="ignore"):  # infinities are refused later
        x, y = values - values.mean(axis=0, dtype=float), role - role.mean()
        return (y @ x) ** 2 > 0.998 * (y @ y) * (x**2).sum(axis=0)


def n_distinct(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values, axis=0)
    return 1 + (ordered[1:] > ordered[:-1]).sum(axis=0)


def _same(feature: np.ndarray, column: pd.Series) -> bool:
    """Whether a feature holds a column's numbers, or codes for its few categories."""
    numbers, _ = NumberStyle.of(column).parse(pa.array(column, pa.string()))
    both = ~np.isnan(feature) & ~np.isnan(numbers)
    if both.any() and np.isclose(feature[both], numbers[both], rtol=1e-3).mean() > 0.8:
        return True
    return 1 < pd.Series(feature).nunique() <= column.nunique() <= min(10, len(column) / 2)
