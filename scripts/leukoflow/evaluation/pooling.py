"""Putting cohorts on common terms: the same features, and batch names that do not clash."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.layers import PER_SAMPLE, Layer
from leukoflow.cohorts.read_files import ORIGIN
from leukoflow.errors import InputError
from leukoflow.evaluation.identity import Source
from leukoflow.notes import Notes
from leukoflow.preprocessing.matching import find_features


def keep_samples(
    cohort: Cohort, keep: np.ndarray | pd.Series, step: str, reason: str, notes: Notes
) -> Cohort:
    """The cohort's samples where `keep` holds, with the loss on record."""
    keep = np.asarray(keep)
    notes.count(step, int(keep.sum()), cohort.table["sample"][~keep].tolist(), reason)
    if keep.all():
        return cohort
    layers = {name: layer.take(keep) for name, layer in cohort.layers.items()}
    return Cohort(cohort.table[keep].reset_index(drop=True), layers)


def keep_complete(cohort: Cohort, prefix: str, notes: Notes) -> Cohort:
    for name in cohort.layers:
        present = cohort.layers[name].present
        cohort = keep_samples(cohort, present, f"{prefix}: has {name}", f"no {name} data", notes)
    return cohort


def analysis_view(source: Source, reference: Source, layers: list[str], label: str) -> Cohort:
    """The named layers, and a table of `sample`, `patient`, `cohort` and `label`.

    A "batch 1" of another study is not the reference cohort's, so it gets its cohort's name.
    """
    table = source.cohort.table
    table = table.filter(["sample", "patient", ORIGIN]).assign(
        cohort=source.name, label=table.get(label, "")
    )
    table["label"] = table["label"].map(_as_text)
    chosen = {name: source.cohort.layers[name] for name in layers}
    if not source.same_study(reference):
        for name, layer in chosen.items():
            batch = np.where(layer.batch == "", "", np.char.add(f"{source.name}:", layer.batch))
            chosen[name] = replace(layer, batch=batch)
    return Cohort(table, chosen)


def pool(parts: list[Cohort], notes: Notes) -> Cohort:
    """Stack cohorts on the features that all have. One without batches is a batch itself."""
    if len(parts) == 1:
        return parts[0]
    table = pd.concat([part.table for part in parts], ignore_index=True)
    if table["sample"].duplicated().any():
        table["sample"] = table["cohort"] + ":" + table["sample"]
    layers = {}
    for name in parts[0].layers:
        stacked = _stack([part.layers[name] for part in parts], name)
        if stacked.kind != "kmers":
            notes.info(f"The pooled cohorts share {len(stacked.features):,} features of '{name}'.")
        batch = np.where(stacked.batch == "", table["cohort"].to_numpy(dtype=str), stacked.batch)
        layers[name] = replace(stacked, batch=batch)
    return Cohort(table, layers)


def _stack(layers: list[Layer], name: str) -> Layer:
    first = layers[0]
    if len({(layer.kind, layer.genome) for layer in layers}) > 1:
        raise InputError(
            f"The layer '{name}' differs in kind or genome between the training cohorts. Pool "
            "only like layers, or make one of the cohorts a test cohort."
        )
    columns = np.array([find_features(first.features, first.genes, layer) for layer in layers])
    columns = columns[:, (columns >= 0).all(axis=0)]
    if not columns.size and first.kind != "kmers":
        raise InputError(
            f"The training cohorts share no feature of '{name}'. "
            "If their names differ, give a `gene_map`."
        )
    parts = [layer.keep_features(own) for layer, own in zip(layers, columns, strict=True)]
    stacked: dict[str, Any] = {
        key: np.concatenate([getattr(part, key) for part in parts]) for key in PER_SAMPLE
    }
    return replace(parts[0], **stacked)


def _as_text(label: str | float) -> str:
    """`event` is stored as a number, and can serve as a label."""
    return label if isinstance(label, str) else "" if np.isnan(label) else f"{label:g}"
