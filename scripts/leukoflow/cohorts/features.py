"""Feature ids: how they match across files, their genes, and what to do when they repeat."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leukoflow.cohorts.labels import is_missing
from leukoflow.cohorts.tables import read_text, without_row_numbers
from leukoflow.cohorts.vocabulary import FEATURE_FACT, SYMBOL, means
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes

_MONTH = "(Mar|Sept?|Oct|Nov|Dec|Feb|Apr)"
_DATE = (
    rf"^(\d\d?[-/. ]+{_MONTH}([-/. ]\d+)?|{_MONTH}[-/ ]\d\d?"
    r"|\d{4}-\d\d-\d\d( .*)?|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?/\d\d?/\d\d)$"
)
_ACCESSION = r"^(ENS[A-Z]*\d{6}|cg\d{6}|ILMN_|[NX][MR]_\d|\d+$)|_at$"


def feature_key(ids: np.ndarray) -> np.ndarray:
    """Ids as they match across files: upper case, with no Ensembl version or mangling by R."""
    keys = pc.utf8_upper(pc.utf8_trim_whitespace(_arrow(ids)))
    keys = pc.replace_substring_regex(keys, r"^(ENS[A-Z]*\d+)\.\d+(_\d+)?", r"\1")
    keys = pc.replace_substring_regex(keys, r"^X(\d+(_.*)?)$", r"\1")
    return np.array(pc.replace_substring_regex(keys, "[./ ]", "-").to_pylist(), dtype=str)


def matching(ids: np.ndarray, pattern: str, ignore_case: bool = False) -> np.ndarray:
    """Whether the pattern is found in each id. Arrow is quick for half a million of them."""
    found = pc.match_substring_regex(_arrow(ids), pattern, ignore_case=ignore_case)
    return found.to_numpy(zero_copy_only=False)


def first_symbols(cells: np.ndarray) -> np.ndarray:
    """One symbol for each cell. Of several, the first that is no clone name (`AC009336.19`)."""

    def pick(cell: str) -> str:
        symbols = re.split(r"\s*(?:/{2,}|[,;|])\s*", cell)
        return min((s for s in symbols if not is_missing(s)), key=lambda s: "." in s, default="")

    chosen = {cell: pick(cell) for cell in set(cells)}
    return np.array([chosen[cell] for cell in cells], dtype=object)


def own_symbols(ids: np.ndarray) -> np.ndarray:
    """The symbols among ids that are headed as genes, but may be accessions."""
    return np.where(matching(ids, _ACCESSION), "", first_symbols(ids))


def read_gene_map(path: str | Path) -> pd.Series:
    """Gene symbols by the `feature_key` of a file's first column of ids."""
    table = without_row_numbers(read_text(path))
    named = [j for j, name in enumerate(table) if means(SYMBOL, name)]
    if table.shape[1] == 2:
        # The header may be a first pair. If it is not, it matches no feature.
        table.loc[0] = list(table)
        symbol = 0 if named == [0] else 1
    elif named and table.shape[1] > 2:
        symbol = max(named, key=lambda j: ("symbol" in table.columns[j].lower(), j > 0))
    else:
        raise InputError(
            f"{path} has no column of gene symbols, only {listing(table, 12)}. "
            "Put the feature ids first, and name the symbols' column 'gene' or 'symbol'."
        )
    others = [j for j in range(table.shape[1]) if j != symbol]
    ids = min(others, key=lambda j: means(FEATURE_FACT, table.columns[j]))
    keys = feature_key(table.iloc[:, ids].to_numpy())
    symbols = pd.Series(first_symbols(table.iloc[:, symbol].to_numpy()), index=keys)
    symbols = symbols[(symbols != "") & (keys != "")].sort_values()
    return symbols[~symbols.index.duplicated()]


def mark_dates(ids: np.ndarray, path: str, notes: Notes) -> np.ndarray:
    """Warn of gene names that became dates, and keep them apart: MARC1 and MARCH1 give one date."""
    dates = np.flatnonzero(matching(ids, _DATE))
    if dates.size:
        notes.warn(
            f"{path}: the feature ids {listing(ids[dates])} look like gene names that a "
            "spreadsheet turned into dates. Their values are kept, but match no gene; "
            "export the file again with the ids as text."
        )
        ids = ids.copy()
        repeats = pd.Series(ids[dates]).groupby(ids[dates]).cumcount()
        for at, repeat in zip(dates, repeats, strict=True):
            ids[at] += f" ({repeat + 1})" if repeat else ""
    return ids


def merge_repeats(
    values: np.ndarray, ids: np.ndarray, kind: str, path: str, notes: Notes
) -> tuple[np.ndarray, np.ndarray]:
    """Merge features that share an id, within each sample. Also gives where each id first was."""
    index = pd.Index(ids)
    first = np.flatnonzero(~index.duplicated())
    if len(first) == len(ids):
        return values, first
    repeated = index.duplicated(keep=False)
    groups = pd.DataFrame(values[:, repeated].T).groupby(ids[repeated], sort=False)
    merged = groups.sum(min_count=1) if kind == "counts" else groups.mean()
    values = values[:, first]
    values[:, repeated[first]] = merged.to_numpy().T
    notes.info(
        f"{path}: features that share an id were {'summed' if kind == 'counts' else 'averaged'}: "
        f"{listing(merged.index)}."
    )
    return values, first


def _arrow(ids: np.ndarray) -> pa.Array:
    return pa.array(np.asarray(ids).tolist(), pa.string())
