"""Finding the samples that come from one patient, within a cohort and across cohorts."""

import hashlib
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from leukoflow.cohorts.cohort import Cohort
from leukoflow.errors import listing
from leukoflow.notes import Notes

_DISTINCTIVE = 20  # two profiles with this many different values are not equal by chance


@dataclass(frozen=True)
class Source:
    """A cohort, with what its config says about where it is from."""

    name: str
    cohort: Cohort
    table_path: str
    study: str | None = None

    def same_study(self, other: "Source") -> bool:
        if self.study or other.study:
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
        if _share_ids(sources[first], sources[second], notes):
            for role in ("patient", "sample"):
                known = dict(zip(tables[first][role].str.casefold(), owners[first], strict=True))
                for key, owner in zip(
                    tables[second][role].str.casefold(), owners[second], strict=True
                ):
                    linked.merge(known.get(key, owner), owner)

    profiles: dict[bytes, tuple[tuple[int, str], str]] = {}
    copies = []
    for source, cohort in zip(sources, owners, strict=True):
        for row, digest in _fingerprints(source.cohort):
            sample = source.cohort.table["sample"].iloc[row]
            original, name = profiles.setdefault(digest, (cohort[row], sample))
            if linked.merge(original, cohort[row]):
                copies.append(f"{name} = {sample}")
    if copies:
        notes.warn(
            f"Samples with different ids have identical values: {listing(copies)}. "
            "Each pair counts as one patient."
        )

    def name_of(owner: tuple[int, str]) -> str:
        number, patient = min(linked.subset(owner))
        return f"{sources[number].name}:{patient}" if number else patient

    return [np.array([name_of(owner) for owner in cohort], dtype=str) for cohort in owners]


def _share_ids(first: Source, second: Source, notes: Notes) -> bool:
    """Equal ids mean one patient, unless `study` or two plain numberings say otherwise."""
    if first.same_study(second):
        return True
    if first.study or second.study:
        return False
    if all(_counts_from_one(source.cohort.table["patient"]) for source in (first, second)):
        notes.warn(
            f"'{first.name}' and '{second.name}' both number their patients 1, 2, 3, and are taken "
            "to be different people. If they are the same, give both cohorts the same `study`."
        )
        return False
    return True


def _counts_from_one(patients: pd.Series) -> bool:
    return patients.str.isdecimal().all() and patients.nunique() >= 0.8 * max(map(int, patients))


def _fingerprints(cohort: Cohort) -> list[tuple[int, bytes]]:
    found = []
    for layer in cohort.layers.values():
        for row in np.flatnonzero(layer.present).tolist():
            values = np.ascontiguousarray(layer.values[row])
            if len(np.unique(values[:: max(1, len(values) // 5000)])) >= _DISTINCTIVE:
                found.append((row, hashlib.sha256(values.data).digest()))
    return found
