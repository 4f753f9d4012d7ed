"""Scoring new patients straight from their files."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import pandas as pd

from leukoflow.cohorts.build import read_unlabelled
from leukoflow.config.schema import conform, load_schema
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes
from leukoflow.prediction.scoring import MIN_COVERAGE, check_scorable, score
from leukoflow.prediction.store import SavedModel


def predict(
    model: str | PathLike[str], layers: dict[str, Any], samples: str | None = None
) -> pd.DataFrame:
    """Score samples with a saved model.

    Args:
        model: The model's folder.
        layers: For each layer of the model, its file, or its settings as in a config. The kind and
            the genome are the training layer's unless given.
        samples: A sheet with the column `sample`, and `batch` if the model corrects batches.
    """
    saved = SavedModel.load(model)
    steps = saved.classifier.steps[0].layers_
    if any(step.assay_.kind == "kmers" for step in steps.values()):
        raise InputError(
            f"The model in {model} uses k-mers, which only the workflow looks up. Add the samples "
            "as a cohort, and list it under the analysis' `test`; it needs no labels."
        )
    if set(layers) != set(steps):
        raise InputError(
            f"The model in {model} takes the layers {listing(steps, 20)}, but was given "
            f"{listing(layers, 20)}. Give each once, as --layer NAME=FILE."
        )
    settings = {
        name: {
            key: value for key in ("kind", "genome") if (value := getattr(steps[name].assay_, key))
        }
        | (given if isinstance(given, dict) else {"path": str(given)})
        for name, given in layers.items()
    }
    settings = conform(settings, load_schema("cohort.yaml")["properties"]["layers"], "layers")
    known: dict[str, Sequence[str]] = {
        name: [*step.features_, *step.genes_[step.genes_ != ""]] for name, step in steps.items()
    }
    notes = Notes()
    X = read_unlabelled(settings, samples, known, notes)
    check_scorable(saved.classifier, X, "the input")
    if saved.card["simulated"]:
        notes.warn("This model was trained on simulated data, and says nothing about patients.")
    table = score(saved.classifier, saved.classes, X)
    table.loc[table["coverage"] < MIN_COVERAGE, "predicted"] = ""
    table.loc[table["predicted"] == "", [f"p_{name}" for name in saved.classes]] = float("nan")
    if flagged := table["sample"][table["flags"] != ""].tolist():
        notes.warn(f"See the `flags` column for {listing(flagged)}.")
    return table
