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


def restating(values: np.ndarray, role: pd.Series) -> np.ndarray:
    """Features of any name that are a role in other codes or units, beyond what chance allows."""
    known = np.flatnonzero(role.notna() & (role != ""))
    codes, levels = pd.factorize(role.iloc[known])
    found = np.zeros(values.shape[1], bool)
    if role.dtype == float and len(levels) >= 8:
        # One sample for each of some values is enough to see a straight line.
        rows = known[np.unique(codes, return_index=True)[1][:24]]
        x, y = values[rows].astype(float), role.to_numpy()[rows]
        x, y = x - x.mean(axis=0), y - y.mean()
        return (y @ x) ** 2 > 0.99999 * (y @ y) * (x**2).sum(axis=0)

    sizes = np.bincount(codes)
    log_orders = math.lgamma(len(codes) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    if len(levels) < 2 or 2 * len(levels) > len(codes):
        return found
    first = known[np.unique(codes, return_index=True)[1]]
    candidates = np.arange(values.shape[1])
    for row, code in zip(known, codes, strict=True):
        candidates = candidates[values[row, candidates] == values[first[code], candidates]]
    distinct = (np.diff(np.sort(values[np.ix_(first, candidates)], axis=0), axis=0) > 0).all(axis=0)
    if distinct.any():
        # Only a feature with as few values as the role could have matched it by chance.
        steps = (np.diff(np.sort(values[known[:40]], axis=0), axis=0) > 0).sum(axis=0)
        rivals = max(1, (steps == len(levels) - 1).sum())
        found[candidates[distinct]] = log_orders - math.lgamma(len(levels) + 1) > math.log(
            100 * rivals
        )
    return found


def _same(feature: np.ndarray, column: pd.Series) -> bool:
    """Whether a feature holds a column's numbers, or codes for its few categories."""
    numbers, _ = NumberStyle.of(column).parse(pa.array(column, pa.string()))
    both = ~np.isnan(feature) & ~np.isnan(numbers)
    if both.any() and np.isclose(feature[both], numbers[both], rtol=1e-3).mean() > 0.8:
        return True
    return 1 < pd.Series(feature).nunique() <= column.nunique() <= min(10, len(column) / 2)
