"""Choosing the samples and features that an analysis trains on. Nothing here is fitted."""

from dataclasses import replace
from typing import Any

import numpy as np

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.features import feature_key
from leukoflow.cohorts.layers import Layer
from leukoflow.cohorts.tables import read_names
from leukoflow.errors import InputError, listing
from leukoflow.evaluation.batches import review_batches
from leukoflow.evaluation.giveaways import review_features
from leukoflow.evaluation.identity import Source, link_patients
from leukoflow.evaluation.pooling import analysis_view, keep_complete, keep_samples, pool
from leukoflow.evaluation.task import Classification
from leukoflow.notes import Notes
from leukoflow.preprocessing.matching import find_features


def build_training_set(
    settings: dict[str, Any], train: list[Source], tests: list[Source], notes: Notes
) -> tuple[Cohort, Classification]:
    """The labelled samples that have every layer. Of `tests`, only feature names are read."""
    label, where = settings["label"], f"analyses.{settings['name']}"
    for source in train:
        if label not in source.cohort.table:
            raise InputError(
                f"{where}: the cohort '{source.name}' has no role '{label}'. Name its column of "
                f"{source.table_path} under `columns`, as in `{label}: COLUMN`."
            )
    parts = [analysis_view(source, train[0], settings["layers"], label) for source in train]
    for part, patients in zip(parts, link_patients(train, notes), strict=True):
        part.table["patient"] = patients
        part.table["source_sample"] = part.table["sample"]
    training = pool(parts, notes)
    notes.count("training: in the cohort", len(training.table))

    labels = training.table["label"]
    files = ", ".join(source.table_path for source in train)
    task = Classification.define(labels, settings["classes"], f"{where} ({files})", notes)
    training = keep_samples(training, labels != "", "training: has a label", "no label", notes)
    training = keep_listed(training, task, "training", notes)
    training = keep_complete(training, "training", notes)
    review_batches(training, notes)
    if settings["features"] != "all":
        training = _restrict_features(training, settings["features"], tests, notes)
    review_features(training, notes)
    return training, task


def keep_listed(cohort: Cohort, task: Classification, prefix: str, notes: Notes) -> Cohort:
    """Add the column `truth`, and leave out samples whose label is in no class."""
    table = cohort.table.assign(truth=task.truth(cohort.table["label"]))
    unlisted = (table["label"] != "") & (table["truth"] == "")
    reason = f"labelled {listing(sorted(set(table['label'][unlisted])), 10)}"
    return keep_samples(
        replace(cohort, table=table), ~unlisted, f"{prefix}: in a class", reason, notes
    )


def _restrict_features(training: Cohort, which: str, tests: list[Source], notes: Notes) -> Cohort:
    names = None if which == "shared" else feature_key(np.array(read_names(which), dtype=str))
    layers = dict(training.layers)
    for name, layer in training.layers.items():
        if layer.kind == "kmers":
            continue
        if names is None:
            keep = _in_every_test(name, layer, tests)
        else:
            keep = np.isin(feature_key(layer.features), names) | np.isin(
                feature_key(layer.genes), names
            )
        origin = "the test cohorts" if names is None else which
        if not keep.any():
            raise InputError(
                f"No feature of the layer '{name}' ({listing(layer.features, 2)}) is in {origin}. "
                "If the names differ, give a `gene_map`; or leave the layer out."
            )
        notes.info(f"'{name}' is limited to {keep.sum():,} of {len(keep):,} features by {origin}.")
        layers[name] = layer.keep_features(np.flatnonzero(keep))
    return replace(training, layers=layers)


def _in_every_test(name: str, layer: Layer, tests: list[Source]) -> np.ndarray:
    keep = np.ones(len(layer.features), dtype=bool)
    for test in tests:
        if name in test.cohort.layers:
            keep &= find_features(layer.features, layer.genes, test.cohort.layers[name]) >= 0
    return keep
