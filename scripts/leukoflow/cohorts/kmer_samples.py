"""Where each sample's k-mers are: in its reads, or in a column of a ready-made matrix.

A cohort's layer of k-mers has no features yet, since labels choose them inside folds. Its table's
column `ORIGIN` says, as JSON, where to get them.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.join import match_depths
from leukoflow.cohorts.layers import Layer
from leukoflow.cohorts.parse import read_depth
from leukoflow.cohorts.read_files import ORIGIN
from leukoflow.cohorts.samples import Samples
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes

MATRIX_FACTS = "matrix.json"


def join_kmers(
    name: str, settings: dict[str, Any], parsed: Path | None, samples: Samples, notes: Notes
) -> Layer:
    """The layer of a matrix parsed into `parsed`, or of the reads that the sample table names."""
    depth = np.full(len(samples.ids), np.nan)
    if parsed is not None:
        depth = _join_matrix(settings, parsed, samples, notes)
    present = (samples.table[ORIGIN] != "").to_numpy()
    reason = f"no counts in {settings['path']}" if parsed else "no file of reads"
    notes.count(
        f"{name}: joined to the sample table", present.sum(), list(samples.ids[~present]), reason
    )
    if not present.any():
        raise InputError(
            f"Every sample of {samples.describe()}, has {reason}. Check `columns` and `id_pattern`."
        )
    batch = samples.batches(settings.get("batch"), name)
    return Layer.of(np.empty((len(depth), 0)), "kmers", present=present, depth=depth, batch=batch)


def _join_matrix(
    settings: dict[str, Any], parsed: Path, samples: Samples, notes: Notes
) -> np.ndarray:
    """Fill in `ORIGIN`, and return the depths."""
    path, facts = settings["path"], json.loads((parsed / MATRIX_FACTS).read_text())
    found = samples.match(facts["samples"])[: len(samples.ids)]
    if twice := [sample for sample, own in zip(samples.ids, found, strict=True) if len(own) > 1]:
        raise InputError(f"{path} has several columns for {listing(twice)}. Keep one for each.")
    depth = np.array([facts["totals"][own[0]] if own else 0.0 for own in found])
    rows = np.flatnonzero(depth)
    samples.table[ORIGIN] = [
        json.dumps(
            {
                "column": own[0],
                "digests": [facts["digests"][own[0]]],
                "summed": not settings["depth"],
            }
        )
        if total
        else ""
        for own, total in zip(found, depth, strict=True)
    ]
    if settings["depth"]:
        totals = read_depth(settings["depth"], settings["decimal"])
        depth[rows] = match_depths(totals, samples.take(rows), settings["depth"])
    else:
        notes.warn(
            f"{path} has no `depth`, so its column sums stand in. They leave out the k-mers that "
            "were filtered, and understate a shallow sample's depth most."
        )
    return np.where(depth > 0, depth, np.nan)


def origins(table: pd.DataFrame) -> list[dict[str, Any]]:
    """For each sample: `files` or `column`, with `digests` that copies share; or nothing."""
    return [json.loads(cell or "{}") for cell in table[ORIGIN]]


def file_key(sample: str) -> str:
    """A file name for any sample id, distinct even where case is not."""
    digest = hashlib.sha256(sample.encode()).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9]+', '_', sample).strip('_')[:40] or 'sample'}-{digest}"


def list_reads(cohort: Cohort) -> dict[str, dict[str, Any]]:
    """The id and files of each sample that has reads, by `file_key`."""
    pairs = zip(cohort.table["sample"], origins(cohort.table), strict=True)
    return {file_key(sample): {"sample": sample, **origin} for sample, origin in pairs if origin}
