"""Copy-number segments, averaged over fixed bins and chromosome arms."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.grid import Grid
from leukoflow.cohorts.labels import blank_missing
from leukoflow.cohorts.numbers import column_numbers
from leukoflow.cohorts.sheet import file_stem
from leukoflow.cohorts.tables import find_columns, get_column, read_text
from leukoflow.cohorts.vocabulary import IDENTIFIER, means
from leukoflow.errors import InputError, listing

_BIN = 1_000_000
_SPELLINGS = {
    "chromosome": "chrom chromosome chr seqnames contig",
    "start": "start loc.start chromStart start_position startpos start_bp",
    "end": "end loc.end chromEnd end_position endpos end_bp stop",
    "value": "seg.mean segment_mean log2 value seg.cn log2ratio mean_log2_copy_ratio copy_number",
}
_SAMPLE = "sample sample_id id sample_name gdc_aliquot gdc_aliquot_id aliquot tumor_sample_barcode"


def read_segments(settings: dict[str, Any]) -> Grid:
    """A row per sample, and a column per bin and arm of the genome build."""
    table = read_text(settings["path"], settings["sheet"])
    ids = _sample_ids(table, settings["id_column"])
    unnamed = ids is None
    if ids is None:
        ids = pd.Series(file_stem(Path(settings["path"])), index=table.index)
    segments = _segments(table, settings["decimal"]).assign(sample=ids).dropna(subset="value")
    regions = genome_regions(settings["genome"])

    placed = segments["chromosome"].isin(regions["chromosome"])
    others = listing(segments["chromosome"][~placed].unique())
    if not placed.any():
        raise InputError(
            f"{settings['path']} has no segment with a value on chromosomes 1 to 22, X or Y. "
            "Check its chromosome and value columns."
        )
    segments = segments[placed]
    _check_positions(segments, regions, settings)

    samples = ids.drop_duplicates()
    segments["row"] = pd.Index(samples).get_indexer(segments["sample"])
    values = np.full((len(samples), 1 + len(regions)), np.nan, np.float32)
    for chromosome, found in segments.groupby("chromosome"):
        columns = np.flatnonzero(regions["chromosome"] == chromosome)
        values[:, 1 + columns] = _weighted_means(found, regions.iloc[columns], len(samples))
    cells = {"row": range(len(samples)), "column": 0, "bad": False, "text": samples.to_numpy()}
    header = ["sample", *regions["name"]]
    remarks = [f"segments on {others} were left out."] if others else []
    lines = samples.index.to_numpy()
    return Grid(settings["path"], header, lines, values, pd.DataFrame(cells), [0], unnamed, remarks)


def genome_regions(genome: str) -> pd.DataFrame:
    """The name, chromosome, start and end of each 1 Mb bin, and then of each arm."""
    import bioframe  # slow to import, and only segments need it

    bands = bioframe.assembly_info(genome).cytobands
    bins, arms = [], []
    for number in [*range(1, 23), "X", "Y"]:
        name = f"chr{number}"
        own = bands[bands["chrom"] == name]
        length, centromere = own["end"].max(), own["end"][own["band"].str.startswith("p")].max()
        for mb in range(-(-length // _BIN)):
            bins.append((f"{name}:{mb}-{mb + 1}Mb", name, mb * _BIN, min((mb + 1) * _BIN, length)))
        arms += [(f"{name}p", name, 0, centromere), (f"{name}q", name, centromere, length)]
    return pd.DataFrame(bins + arms, columns=["name", "chromosome", "start", "end"])


def _spelled(table: pd.DataFrame, spellings: str) -> pd.Series | None:
    found = (j for name in spellings.split() for j in find_columns(list(table), name))
    return next((table.iloc[:, j] for j in found), None)


def _sample_ids(table: pd.DataFrame, id_column: str | None) -> pd.Series | None:
    """Each segment's sample, unless the file is of one sample and does not name it."""
    ids = (
        _spelled(table, _SAMPLE) if id_column is None else get_column(table, id_column, "id_column")
    )
    if ids is None and table.columns[0] and means(IDENTIFIER, table.columns[0]):
        ids = table.iloc[:, 0]
    return ids


def _segments(table: pd.DataFrame, decimal: str | None) -> pd.DataFrame:
    path = table.attrs["path"]
    segments = pd.DataFrame(index=table.index)
    for field, spellings in _SPELLINGS.items():
        column = _spelled(table, spellings)
        if column is None:
            raise InputError(
                f"{path} has no {field} column for its segments, only {listing(table, 12)}. "
                f"Name it one of {listing(spellings.split())}; for a matrix of genes, "
                "set `kind: copy_number`."
            )
        if field == "chromosome":
            names = blank_missing(column).str.upper().str.replace(r"^CHR|^0|\.0$", "", regex=True)
            segments[field] = "chr" + names.replace({"23": "X", "24": "Y"})
        else:
            segments[field] = column_numbers(column, path, decimal, "Correct or empty the cell.")
    return segments


def _check_positions(segments: pd.DataFrame, regions: pd.DataFrame, settings: dict) -> None:
    lengths = segments["chromosome"].map(regions.groupby("chromosome")["end"].max())
    start, end = segments["start"], segments["end"]
    faults = {
        "has no sample. Fill it in.": segments["sample"] == "",
        "needs whole positions, the end not before the start. Correct them.": ~(
            (start >= 0) & (start <= end) & (start % 1 == 0) & (end % 1 == 0)
        ),
        f"ends beyond its chromosome in {settings['genome']}. "
        "Set the layer's `genome` to the file's build, hg19 or hg38.": end > lengths + _BIN // 10,
        "overlaps another of its sample. Give each sample an id of its own, in `id_column`.": (
            _overlapping(segments)
        ),
    }
    for fault, rows in faults.items():
        if rows.any():
            raise InputError(f"{settings['path']}, line {rows.idxmax()}: the segment {fault}")


def _overlapping(segments: pd.DataFrame) -> pd.Series:
    """Segments that overlap by more than a bin, as happens when two samples share an id."""
    ordered = segments.sort_values("start", kind="stable")
    previous = ordered.groupby(["sample", "chromosome"])["end"].shift()
    return np.minimum(previous, ordered["end"]) - ordered["start"] > _BIN


def _weighted_means(segments: pd.DataFrame, regions: pd.DataFrame, n_samples: int) -> np.ndarray:
    """Samples x regions of one chromosome: the mean of the segments, weighted by their overlap."""
    means = np.full((n_samples, len(regions)), np.nan)
    low, high = regions["start"].to_numpy(), regions["end"].to_numpy()
    start, end, value = (segments[name].to_numpy() for name in ("start", "end", "value"))
    end = np.maximum(end, start + 1)
    for row, own in segments.groupby("row").indices.items():
        overlap = (np.minimum(end[own, None], high) - np.maximum(start[own, None], low)).clip(0)
        covered = overlap.sum(axis=0)
        np.divide(value[own] @ overlap, covered, out=means[row], where=covered > 0)
    return means
