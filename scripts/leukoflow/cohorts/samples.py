"""The sample table: its rows curated, and its columns under their roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.curation import filter_rows, recode
from leukoflow.cohorts.ids import default_patient, extract_ids, is_normal, match_ids, preference
from leukoflow.cohorts.labels import blank_missing, name_key, tidy, unify_spellings
from leukoflow.cohorts.outcomes import read_age, read_event, read_time
from leukoflow.cohorts.read_files import ORIGIN, gather_runs
from leukoflow.cohorts.tables import find_columns, get_column, read_text
from leukoflow.cohorts.vocabulary import PATIENT, SAMPLE, means
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes

_KNOWN_ROLES = ("sample", "patient", "label", "age", "time", "event", "batch", "tissue")
_NUMERIC_ROLES = {"age": read_age, "time": read_time, "event": read_event}


@dataclass(frozen=True)
class Samples:
    """The samples that layers are joined to, sorted by id."""

    table: pd.DataFrame  # a column per role
    source: pd.DataFrame  # the same rows, with the file's own columns
    path: str = ""
    id_pattern: str | None = None
    left_out: list[str] = field(default_factory=list)  # the ids that curation removed
    used_columns: list[object] = field(default_factory=list)  # those that the config names

    @classmethod
    def of(cls, ids: Sequence[str]) -> "Samples":
        """Samples of which only the ids are known."""
        table = pd.DataFrame({"sample": sorted(ids)})
        return cls(table.assign(patient=table["sample"].map(default_patient)), table[[]])

    @property
    def ids(self) -> np.ndarray:
        return self.table["sample"].to_numpy()

    def take(self, rows: np.ndarray) -> "Samples":
        return replace(self, table=self.table.iloc[rows], source=self.source.iloc[rows])

    def match(self, ids: Sequence[str] | np.ndarray) -> list[list[int]]:
        """`match_ids` for each sample, and then for each that was left out."""
        order = sorted(range(len(self.ids)), key=[preference(s) for s in self.ids].__getitem__)
        found = match_ids([*self.ids[order], *self.left_out], list(ids), self.id_pattern)
        return [found[i] for i in np.argsort(order)] + found[len(order) :]

    def batches(self, column: object, layer: str) -> pd.Series:
        """Each sample's batch in a layer: from its own column, or else from the role."""
        if column is None:
            return self.table.get("batch", pd.Series("", index=self.table.index))
        own = get_column(self.source, column, f"layers.{layer}.batch")
        return unify_spellings(blank_missing(own))

    def describe(self) -> str:
        return f"{self.path}, whose ids are like {listing(self.ids, 3)}"


def read_samples(
    settings: dict[str, Any], notes: Notes, roles: Sequence[str] = _KNOWN_ROLES
) -> Samples:
    """Read and curate a sample table. A column named as one of `roles` needs no mapping."""
    path = settings["samples"]
    batches = [layer["batch"] for layer in settings["layers"].values() if layer.get("batch")]
    named = [*settings["columns"].values(), *settings["where"], *settings["exclude"], *batches]
    source = read_text(path, settings["sheet"], wanted=[*named, *roles])
    if short := source.attrs["short_lines"]:
        notes.warn(
            f"{path}: rows such as line {short[0]} have fewer cells than the header. "
            "Their last columns count as missing; check that no cell was left out earlier."
        )
    columns = _role_columns(source, settings, roles)
    listed = _sample_ids(columns.pop("sample"), settings, notes)
    ids = filter_rows(source, listed, settings, notes).sort_values(kind="stable")
    origins = None
    if settings.get("has_reads"):
        ids, origins = gather_runs(columns, ids, path)
    if (twice := ids[ids.duplicated(keep=False)]).size:
        lines = ", ".join(map(str, twice.index[twice == twice.iloc[0]]))
        raise InputError(
            f"{path} has duplicate sample ids: {listing(twice.unique())} (the first on lines "
            f"{lines}). Give each sample one row, choose rows with `where`, or set "
            "`columns.sample` to a column of unique ids."
        )

    table = pd.DataFrame({"sample": ids, "patient": ""})
    for role, column in columns.items():
        written, column = column[ids.index], recode(column, role, settings, notes)[ids.index]
        read = _NUMERIC_ROLES.get(role)
        # ND is "not done" in one table, and "newly diagnosed" in another.
        if not read and (blanked := written[(column == "") & (written.str.upper() == "ND")]).size:
            notes.warn(
                f"{path}: 'ND' in column '{written.name}' counts as missing, in {len(blanked)} "
                f"rows. If it is a value, rename it: `recode: {{{role}: {{ND: NAME}}}}`."
            )
        table[role] = read(column, settings, notes) if read else unify_spellings(column)
    if origins is not None:
        table[ORIGIN] = origins
    unknown = table["patient"] == ""
    if "patient" in columns and unknown.any():
        notes.warn(f"{path}: {listing(ids[unknown])} have no patient, so each counts as its own.")
    table["patient"] = table["patient"].mask(unknown, ids.map(default_patient))
    source = source.loc[ids.index]
    if (
        "patient" not in columns
        and (own := _patient_column(source, table["patient"], notes)) is not None
    ):
        table["patient"] = own
    left_out = sorted(set(listed) - set(ids))
    return Samples(table, source, path, settings["id_pattern"], left_out, named)


def _role_columns(
    source: pd.DataFrame, settings: dict[str, Any], roles: Sequence[str]
) -> dict[str, pd.Series]:
    """Each role's column: the one that is mapped to it, or else the one of its name."""
    header = list(source)
    names = {role: role for role in roles if find_columns(header, role)}
    if "event" not in names | settings["columns"]:
        names.pop("time", None)  # by itself, it is as likely a time point
    names.update(settings["columns"])
    if "sample" not in names:
        usual = [name for name in header if means(SAMPLE, name)]
        names["sample"] = next(iter(usual), "" if header[0] == "" else "sample")
    if unknown := [role for role in settings["recode"] if role not in names or role == "sample"]:
        raise InputError(
            f"{settings['samples']}: `recode` cannot change {listing(unknown)}. "
            f"It goes by role, so use {listing(sorted(set(names) - {'sample'}), 12)}, "
            "or add the role to `columns`."
        )
    return {role: get_column(source, name, f"columns.{role}") for role, name in names.items()}


def _sample_ids(column: pd.Series, settings: dict[str, Any], notes: Notes) -> pd.Series:
    """The ids of the rows that are tumour samples, by line."""
    written = blank_missing(column).map(tidy)
    ids = pd.Series(extract_ids(list(written), settings["id_pattern"]), index=written.index)
    names = written.mask(written == "", "line " + written.index.astype(str))
    notes.count("sample table", len(ids))
    faults = {
        "rows with an id": (written == "", f"no id in '{column.name}'"),
        "id_pattern": (ids == "", "the id does not match `id_pattern`"),
        "tumours": (written.map(is_normal), "normal tissue, by its barcode"),
    }
    for step, (wrong, reason) in faults.items():
        if (lost := ids.index[wrong[ids.index]]).size:
            ids = ids.drop(lost)
            notes.count(step, len(ids), list(names[lost]), reason)
        if ids.empty:
            raise InputError(
                f"{settings['samples']}: no sample is left of {listing(names, 3)}: {reason}. "
                "Check `columns.sample` and `id_pattern`."
            )
    return ids


def _patient_column(source: pd.DataFrame, patients: pd.Series, notes: Notes) -> pd.Series | None:
    """An unmapped column which says that samples taken for two patients are of one."""
    for name, column in source.items():
        if means(PATIENT, name):
            own = unify_spellings(blank_missing(column))
            counts = patients[own != ""].groupby(own).nunique()
            # With a few values only, a column such as `case` holds categories.
            if (counts > 1).any() and (len(counts) > 4 or name_key(name) != "case"):
                notes.warn(
                    f"{source.attrs['path']}: column '{name}' is taken for patient ids, so the "
                    f"samples of {listing(counts.index[counts > 1])} stay together in every split. "
                    "Set `columns.patient` to say which column it is."
                )
                return own.mask(own == "", patients)
    return None
