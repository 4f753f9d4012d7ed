"""Joining one parsed layer to the rows of the sample table."""

from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.axes import Axes
from leukoflow.cohorts.features import feature_key, mark_dates, merge_repeats
from leukoflow.cohorts.ids import Barcode, is_normal, match_ids
from leukoflow.cohorts.kinds import check_kind
from leukoflow.cohorts.layers import Layer
from leukoflow.cohorts.measurements import read_measurements
from leukoflow.cohorts.parse import Parsed
from leukoflow.cohorts.samples import Samples
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes


def join_layer(
    name: str, settings: dict[str, Any], parsed: Parsed, axes: Axes, samples: Samples, notes: Notes
) -> Layer:
    """A layer with a row for each sample of the table."""
    path, kind = axes.grid.path, settings["kind"]
    for remark in axes.grid.remarks:
        notes.info(f"{path}: {remark}")
    rows, places = _find_samples(name, axes, samples, notes)
    values, columns = read_measurements(axes, places, samples.take(rows), settings, notes)
    check_kind(values, kind, path, lambda i, j: axes.place(places[i], columns[j]), notes)
    ids = mark_dates(axes.features[columns], path, notes)
    values, first = merge_repeats(values, ids, kind, path, notes)
    ids, genes = ids[first], axes.genes[columns][first]
    if parsed.gene_map is not None:
        genes = _mapped_genes(ids, genes, parsed.gene_map, settings, notes)

    # Without a depth, a sample with no counts at all cannot be normalised.
    measured = values > 0 if kind == "counts" and parsed.depth is None else ~np.isnan(values)
    present = measured.any(axis=1)
    if not present.any():
        raise InputError(f"{path} has no values for any sample. Check that it is the right file.")
    if empty := list(samples.ids[rows[~present]]):
        notes.count(f"{name}: samples with values", present.sum(), empty, f"no values in {path}")
    whole = np.full((len(samples.ids), len(ids)), np.nan, np.float32)
    whole[rows] = values
    whole[rows[~present]] = np.nan
    rows = rows[present]
    depth = np.full(len(whole), np.nan)
    if parsed.depth is not None:
        depth[rows] = match_depths(parsed.depth, samples.take(rows), settings["depth"])
    batch = samples.batches(settings.get("batch"), name)
    genome = settings["genome"] if kind == "segments" else ""
    return Layer.of(whole, kind, genome, features=ids, genes=genes, depth=depth, batch=batch)


def _find_samples(
    name: str, axes: Axes, samples: Samples, notes: Notes
) -> tuple[np.ndarray, np.ndarray]:
    """The table's rows that the layer has, and their places in its file."""
    path, ids = axes.grid.path, axes.samples
    found = samples.match(ids)
    listed = {j for places in found for j in places}
    found = found[: len(samples.ids)]
    rows = np.flatnonzero([len(places) for places in found])
    if not rows.size:
        raise InputError(
            f"{path} has none of the samples that remain of {samples.describe()}. It has "
            f"{listing(ids[axes.likely_samples()], 3)}. Check `where` and `exclude`."
        )
    for row in rows:
        names = list(ids[found[row]])
        if len(names) > 1 and (len(set(names)) < len(names) or not all(map(Barcode.of, names))):
            spots = (axes.grid.lines[j] if axes.samples_in_rows else j + 1 for j in found[row])
            raise InputError(
                f"{path} has sample '{samples.ids[row]}' more than once: {listing(names)}, in "
                f"{'lines' if axes.samples_in_rows else 'columns'} {', '.join(map(str, spots))}. "
                "Remove or rename the duplicate, or `exclude` the sample."
            )
    places = np.array([found[row][0] for row in rows])

    others = sorted({*axes.likely_samples(), *listed} - {*places})
    spare = {j for row in rows for j in found[row][1:]}
    fates = {
        "tumours": ("normal tissue, by its barcode", lambda j: is_normal(ids[j])),
        "in the sample table": ("no row in the sample table", lambda j: j not in listed),
        "one aliquot each": (
            "a primary tumour or an earlier barcode was taken",
            spare.__contains__,
        ),
        "after curation": ("left out of the sample table", lambda j: True),
    }
    for step, (reason, applies) in fates.items():
        if lost := [j for j in others if applies(j)]:
            others = [j for j in others if not applies(j)]
            notes.count(f"{name} file: {step}", len(places) + len(others), list(ids[lost]), reason)
    absent = list(np.delete(samples.ids, rows))
    notes.count(f"{name}: joined to the sample table", len(rows), absent, f"not in {path}")
    side = "rows" if axes.samples_in_rows else "columns"
    notes.info(f"{path}: samples are in {side}; ids are in '{axes.id_column or 'column 1'}'.")
    return rows, places


def _mapped_genes(
    ids: np.ndarray, genes: np.ndarray, gene_map: pd.Series, settings: dict, notes: Notes
) -> np.ndarray:
    mapped = gene_map.reindex(feature_key(ids), fill_value="").to_numpy()
    if not (found := mapped != "").any():
        raise InputError(
            f"{settings['gene_map']} names none of the features of {settings['path']}: it has "
            f"{listing(gene_map.index, 3)}, not {listing(ids, 3)}. Use the map of that platform."
        )
    notes.info(f"{settings['gene_map']} gives a gene for {found.sum()} of {len(ids)} features.")
    return np.where(found, mapped, genes)


def match_depths(depth: pd.Series, samples: Samples, path: str) -> list[float]:
    found = match_ids(list(samples.ids), list(depth.index), samples.id_pattern)
    totals = [set(depth.iloc[places]) for places in found]
    wrong = [len(own) != 1 or not min(own) > 0 for own in totals]
    if any(wrong):
        raise InputError(
            f"{path} needs one positive total for each sample, but not so for "
            f"{listing(samples.ids[wrong])}. Correct it, or `exclude` them."
        )
    return [own.pop() for own in totals]
