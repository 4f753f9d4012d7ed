"""Which way a matrix lies: where its samples are, and where its features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from leukoflow.cohorts.features import first_symbols, own_symbols
from leukoflow.cohorts.grid import Grid
from leukoflow.cohorts.sheet import file_stem
from leukoflow.cohorts.tables import find_columns
from leukoflow.cohorts.vocabulary import FEATURE_FACT, IDENTIFIER, SAMPLE, SYMBOL, means
from leukoflow.errors import InputError, listing

Recogniser = Callable[[Sequence[str]], int]  # how many of these ids are known


@dataclass(frozen=True)
class Axes:
    """A grid's samples and features. A place is a row's or column's number in the grid."""

    grid: Grid
    samples_in_rows: bool
    samples: np.ndarray  # an id for each place along the samples' axis; "" where there is none
    features: np.ndarray  # likewise
    genes: np.ndarray
    id_column: str

    @property
    def values(self) -> np.ndarray:
        """The whole grid, as samples x features."""
        return self.grid.values if self.samples_in_rows else self.grid.values.T

    def place(self, sample: int, feature: int) -> str:
        row, column = (sample, feature) if self.samples_in_rows else (feature, sample)
        return self.grid.place(row, column)

    def likely_samples(self) -> np.ndarray:
        """The places of the samples, as far as the file alone shows: all but annotation."""
        likely = np.array([name != "" and not means(FEATURE_FACT, name) for name in self.samples])
        if not self.samples_in_rows:
            likely &= ~self.grid.wordy
            if likely.sum() > 1:  # a lone sample may well be headed `sample`
                likely &= [not means(IDENTIFIER, name) for name in self.samples]
        return np.flatnonzero(likely)


def axes_by_samples(grid: Grid, settings: dict[str, Any], known: Recogniser, table: str) -> Axes:
    """Orient a grid by where the sample table's ids are. `table` describes those for a message."""
    columns = _id_columns(grid, settings)
    in_header = known(grid.header[1:]) / (len(grid.header) - 1)
    evident = in_header > 0.5 and len(grid.lines) > 10_000  # spares matching each probe's id
    column, in_rows = (columns[0], 0.0) if evident else _best_column(grid, columns, known)
    side = _side(grid, settings, rows=in_rows, columns=in_header)
    if not (in_rows if side == "rows" else in_header):
        raise InputError(
            f"{grid.path} shares no sample with {table}. Its header has "
            f"{listing(grid.header[1:], 3)}, and its rows start with "
            f"{listing(grid.column_text(column), 3)}. If the ids differ by a prefix or suffix, set "
            "`id_pattern` to the part they share; otherwise check `columns.sample`, `id_column` "
            "and, for a file with no header, `sample_names`."
        )
    if side == "rows":
        return _samples_in_rows(grid, column)
    if not (columns := [j for j in columns if not known([grid.header[j]])]):
        raise InputError(
            f"{grid.path} starts with sample '{grid.header[0]}', and has no column of feature ids. "
            "Add one, or name it in `id_column`."
        )
    return _samples_in_columns(grid, _feature_column(grid, columns))


def axes_by_features(grid: Grid, settings: dict[str, Any], known: Recogniser, model: str) -> Axes:
    """Orient a grid by where the model's features are. `model` describes those for a message."""
    columns = _id_columns(grid, settings)
    column, in_rows = _best_column(grid, columns, known)
    in_header = known(grid.header) / len(grid.header)
    side = _side(grid, settings, rows=in_header, columns=in_rows)
    if not (in_header if side == "rows" else in_rows):
        raise InputError(
            f"{grid.path} has none of {model}. Its header has {listing(grid.header, 3)}, and its "
            f"rows start with {listing(grid.column_text(column), 3)}. Check that it is the right "
            "layer, or give a `gene_map` that turns its ids into gene symbols."
        )
    if side == "columns":
        usual = _feature_column(grid, columns)
        return _samples_in_columns(grid, usual if _has_symbols(grid, column) else column)
    columns = [j for j in columns if not known([grid.header[j]])]
    named = [j for j in columns if means(SAMPLE, grid.header[j])]
    return _samples_in_rows(grid, next(iter(named + columns), None))


def _side(grid: Grid, settings: dict[str, Any], rows: float, columns: float) -> str:
    """Where the samples are, given the share of ids that speaks for each side."""
    if settings["kind"] == "segments":
        return "rows"
    if settings["samples_in"]:
        return settings["samples_in"]
    if min(rows, columns) > max(rows, columns) / 2:
        raise InputError(
            f"{grid.path}: both its rows and its columns could be the samples. "
            "Set the layer's `samples_in` to rows or columns."
        )
    return "rows" if rows > columns else "columns"


def _id_columns(grid: Grid, settings: dict[str, Any]) -> list[int]:
    """The columns that could hold ids. Row numbers do only if nothing else can."""
    if settings["id_column"] is not None and settings["kind"] != "segments":
        return find_columns(grid.header, settings["id_column"])
    columns = sorted({*grid.verbatim, *np.flatnonzero(grid.wordy)[:20].tolist()})
    columns = [j for j in columns if not means(FEATURE_FACT, grid.header[j])] or columns
    counting = grid.header[0].casefold() in ("", "x", "index", "unnamed: 0", "no", "nr")
    numbered = counting and not np.isnan(grid.values[:, 0]).any()
    others = [j for j in columns[1:] if means(IDENTIFIER, grid.header[j]) or j == 1]
    return columns[1:] if numbered and others else columns


def _best_column(grid: Grid, columns: list[int], known: Recogniser) -> tuple[int, float]:
    """The column with the largest share of known ids, and that share."""
    shares = {j: known(list(set(grid.column_text(j)))) / len(grid.lines) for j in columns}
    best = max(columns, key=lambda j: (shares[j], means(SAMPLE, grid.header[j])))
    return best, shares[best]


def _feature_column(grid: Grid, columns: list[int]) -> int:
    """The first column of ids, or a later one that is unique where the first is not."""
    for j in columns:
        eligible = j == columns[0] or (grid.wordy[j] and means(IDENTIFIER, grid.header[j]))
        if eligible and len(set(grid.column_text(j))) == len(grid.lines):
            return j
    return columns[0]


def _has_symbols(grid: Grid, column: int) -> bool:
    return bool(grid.wordy[column]) and means(SYMBOL, grid.header[column])


def _samples_in_columns(grid: Grid, column: int) -> Axes:
    features = grid.column_text(column)
    samples = np.array(grid.header, dtype=object)
    samples[column] = ""
    symbols = [
        j for j in np.flatnonzero(grid.wordy).tolist() if _has_symbols(grid, j) and j != column
    ]
    genes = np.full(len(features), "", dtype=object)
    if symbols:
        genes = first_symbols(grid.column_text(symbols[0]))
    elif _has_symbols(grid, column):
        genes = own_symbols(features)
    return Axes(grid, False, samples, features, genes, grid.header[column])


def _samples_in_rows(grid: Grid, column: int | None) -> Axes:
    features = np.array(grid.header, dtype=object)
    genes = np.full(len(features), "", dtype=object)
    if column is None:
        stem = file_stem(Path(grid.path))
        names = [stem] if len(grid.lines) == 1 else [f"{stem}:{line}" for line in grid.lines]
        return Axes(grid, True, np.array(names, dtype=object), features, genes, "")
    features[column] = ""
    return Axes(grid, True, grid.column_text(column), features, genes, grid.header[column])
