"""Finding the samples that come from one patient, within a cohort and across cohorts."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.ids import Barcode
from leukoflow.errors import listing
from leukoflow.evaluation.copies import find_copies
from leukoflow.notes import Notes


@dataclass(frozen=True)
class Source:
    """A cohort, with what its config says about where it is from."""

    name: str
    cohort: Cohort
    table_path: str
    study: str | None = None

    def same_study(self, other: "Source") -> bool:
        if self.study and other.study:
            return self.study == other.study
        return Path(self.table_path).resolve() == Path(other.table_path).resolve()


def load_sources(
    settings: dict[str, Any], directories: list[str]
) -> tuple[list[Source], list[Source]]:
    """The training and the test cohorts of a job, from their prepared data."""
    sources = [
        Source(name, Cohort.load(directory), origin["samples"], origin["study"])
        for (name, origin), directory in zip(settings["origins"], directories, strict=True)
    ]
    return sources[: len(settings["train"])], sources[len(settings["train"]) :]


def link_patients(sources: list[Source], notes: Notes) -> list[np.ndarray]:
    """For each cohort, a patient id per sample that is equal just where the patient is the same.

    Samples are linked by a patient id, a sample id, or a profile that is identical in a layer.
    """
    tables = [source.cohort.table for source in sources]
    owners = [
        [(number, patient) for patient in table["patient"]] for number, table in enumerate(tables)
    ]
    linked = DisjointSet(owner for cohort in owners for owner in cohort)
    for first, second in combinations(range(len(sources)), 2):
        for a, b in _same_ids(sources[first], sources[second], notes):
            linked.merge(owners[first][a], owners[second][b])

    copies = [
        " = ".join(tables[number]["sample"].iloc[row] for number, row in pair)
        for pair in find_copies([source.cohort for source in sources])
        if linked.merge(*(owners[number][row] for number, row in pair))
    ]
    if copies:
        notes.warn(
            f"Samples with different ids have identical values or files: {listing(copies)}. "
            "Each pair counts as one patient."
        )

    def name_of(owner: tuple[int, str]) -> str:
        number, patient = min(linked.subset(owner))
        return f"{sources[number].name}:{patient}" if number else patient

    return [np.array([name_of(owner) for owner in cohort], dtype=str) for cohort in owners]


def _same_ids(first: Source, second: Source, notes: Notes) -> list[tuple[int, int]]:
    """Pairs of rows with one id. That means one patient, unless the cohorts are unrelated."""
    pairs = {}
    for role in ("patient", "sample"):
        rows = {key.casefold(): row for row, key in enumerate(first.cohort.table[role])}
        for row, key in enumerate(second.cohort.table[role]):
            if key.casefold() in rows:
                pairs[rows[key.casefold()], row] = key
    if first.study and second.study:
        unrelated = first.study != second.study
    else:
        numbered = (_counts_from_one(source.cohort.table["patient"]) for source in (first, second))
        unrelated = not first.same_study(second) and all(numbered)
    apart = {pair: key for pair, key in pairs.items() if unrelated and not Barcode.of(key)}
    if apart:
        notes.warn(
            f"'{first.name}' and '{second.name}' both have the ids {listing(apart.values())}, "
            "taken to be different people. If they are not, give both cohorts the same `study`."
        )
    return [pair for pair in pairs if pair not in apart]


def _counts_from_one(patients: pd.Series) -> bool:
    return patients.str.isdecimal().all() and patients.nunique() >= 0.8 * max(map(int, patients))
