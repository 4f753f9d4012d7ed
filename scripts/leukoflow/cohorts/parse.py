"""Parsing a layer's files once, with no knowledge of the sample table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from leukoflow.cohorts.features import read_gene_map
from leukoflow.cohorts.grid import Grid, read_grid
from leukoflow.cohorts.labels import tidy
from leukoflow.cohorts.numbers import column_numbers
from leukoflow.cohorts.segments import read_segments
from leukoflow.cohorts.sheet import Sheet, file_stem, open_sheet
from leukoflow.cohorts.tables import read_names, read_text, require_column, without_row_numbers
from leukoflow.cohorts.vocabulary import FEATURE_FACT, IDENTIFIER, MEASUREMENT, means
from leukoflow.errors import InputError, listing


@dataclass
class Parsed:
    """A layer's files. The side tables are None where the layer has none."""

    grid: Grid
    gene_map: pd.Series | None  # symbols by feature key
    depth: pd.Series | None  # totals by sample id

    @classmethod
    def read(cls, settings: dict[str, Any]) -> "Parsed":
        gene_map, depth = settings["gene_map"], settings["depth"]
        return cls(
            gene_map=read_gene_map(gene_map) if gene_map else None,
            depth=read_depth(depth, settings["decimal"]) if depth else None,
            grid=(read_segments if settings["kind"] == "segments" else _read_matrix)(settings),
        )

    def save(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self.grid.save(directory)
        for name in ("gene_map", "depth"):
            file = directory / f"{name}.parquet"
            file.unlink(missing_ok=True)
            if (side := getattr(self, name)) is not None:
                side.to_frame("value").to_parquet(file)

    @classmethod
    def load(cls, directory: Path) -> "Parsed":
        files = (directory / f"{name}.parquet" for name in ("gene_map", "depth"))
        sides = [pd.read_parquet(file)["value"] if file.exists() else None for file in files]
        return cls(Grid.load(directory), *sides)


def parse_layer(settings: dict[str, Any], out: Path) -> None:
    """Parse one layer's files into the directory `out`, for `build_cohort`."""
    Parsed.read(settings).save(Path(out))


def _read_matrix(settings: dict[str, Any]) -> Grid:
    sheet = open_sheet(settings["path"], settings["sheet"], headed=not settings["sample_names"])
    if len(sheet.header) < 2:
        raise InputError(
            f"{sheet.path} has only one column. A layer needs ids and values, "
            "separated by tabs, commas or semicolons."
        )
    if settings["sample_names"]:
        _name_columns(sheet, settings["sample_names"])
    named_after_file = _name_lone_sample(sheet)
    # Ids may look like numbers (007), so the columns that could hold them keep their text.
    header = sheet.header
    ends = {*range(min(20, len(header))), len(header) - 1}
    verbatim = {0} | {j for j in ends if header[j] and means(IDENTIFIER, header[j])}
    if settings["id_column"] is not None:
        verbatim.add(require_column(header, settings["id_column"], sheet.path, "id_column"))
    grid = read_grid(sheet, sorted(verbatim), settings["decimal"])
    grid.named_after_file = named_after_file
    return grid


def _name_columns(sheet: Sheet, path: str) -> None:
    names = read_names(path)
    if len(names) != len(sheet.header) - 1:
        raise InputError(
            f"{path} names {len(names)} samples, but {sheet.path} has {len(sheet.header) - 1} "
            "columns after its ids. Give one name a line, for each column in order."
        )
    sheet.header = ["", *names]


def _name_lone_sample(sheet: Sheet) -> bool:
    """Name a file's one column of values after the file, unless it has a sample's name."""
    header = sheet.header
    if len(header) > 20:
        return False
    if header[1:] == [""]:
        columns = [1]
    else:
        facts = (IDENTIFIER, FEATURE_FACT)
        columns = [j for j in range(1, len(header)) if not any(means(f, header[j]) for f in facts)]
        if len(columns) != 1 or not means(MEASUREMENT, header[columns[0]]):
            return False
    header[columns[0]] = file_stem(sheet.path)
    return True


def read_depth(path: str, decimal: str | None) -> pd.Series:
    table = without_row_numbers(read_text(path))
    if table.shape[1] != 2:
        raise InputError(
            f"{path} has the columns {listing(table)}. "
            "A `depth` file has two: the sample, and its total count."
        )
    totals = column_numbers(table.iloc[:, 1], path, decimal, "Write the sample's total count.")
    return pd.Series(totals, index=table.iloc[:, 0].map(tidy).to_numpy())
