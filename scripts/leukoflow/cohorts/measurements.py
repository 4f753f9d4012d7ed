"""The measurements in a matrix: its samples' values, less totals and annotation."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.annotations import among, copies_of_columns, named_as_facts, restating
from leukoflow.cohorts.axes import Axes
from leukoflow.cohorts.features import matching
from leukoflow.cohorts.grid import words_in
from leukoflow.cohorts.numbers import not_a_number
from leukoflow.cohorts.samples import Samples
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes

# HTSeq's and STAR's counts of the reads that belong to no gene, and a spreadsheet's sums.
_TOTALS = (
    r"^(X?__.*|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual"
    r"|not_aligned|alignment_not_unique|(?i:(grand )?total|sum))$"
)


def read_measurements(
    axes: Axes, places: np.ndarray, samples: Samples, settings: dict[str, Any], notes: Notes
) -> tuple[np.ndarray, np.ndarray]:
    """The values of `samples`, which are at `places`, and the places of the features in them."""
    path, features = axes.grid.path, axes.features
    values = np.asarray(axes.values[places])
    use = features != ""
    if settings["kind"] == "segments":
        return values[:, use], np.flatnonzero(use)
    if not axes.samples_in_rows and not use.all():
        notes.info(f"{path}: left out, with no id: lines {listing(axes.grid.lines[~use])}.")
    if unknown := set(map(str, settings["annotations"])) - set(features):
        raise InputError(f"{path} has no {listing(sorted(unknown))}. Correct `annotations`.")
    kept = pd.Index(features).isin([str(name) for name in settings["keep"]])

    def drop(found: np.ndarray, why: str, tell: Callable[[str], None] = notes.info) -> None:
        if (found := found & use & ~kept).any():
            use[found] = False
            tell(f"{path}: not used as features, as they {why}: {listing(features[found], 12)}.")

    own_table = Path(path).resolve() == Path(samples.path).resolve()
    named = [*settings["annotations"], *(samples.used_columns if own_table else [])]
    drop(named_as_facts(features, named), "describe the samples")
    if not own_table:
        drop(copies_of_columns(values, features, samples.source), "are in the sample table")
    text = _text_cells(axes, places)
    words = np.bincount(words_in(text)["feature"], minlength=len(features))
    drop(words > 3 * (~np.isnan(values)).sum(axis=0), "hold text")
    for role in samples.table.columns.drop(["sample", "patient"]):
        why = f"restate `{role}` (`keep` overrides this)"
        drop(restating(values, samples.table[role]), why, notes.warn)
    why = "stand among facts about the samples (`keep` overrides this)"
    drop(among(~use, features != ""), why, notes.warn)
    drop(matching(features, _TOTALS), "are totals")

    if len(text := text[use[text["feature"]]]):
        cell = text.iloc[0]
        raise not_a_number(
            axes.place(cell["sample"], cell["feature"]),
            cell["text"],
            f"Correct or empty the cell; if '{features[cell['feature']]}' is no feature, "
            "list it in the layer's `annotations`.",
        )
    if not use.any():
        raise InputError(f"{path} has no feature with an id and numbers. Check `id_column`.")
    return values if use.all() else values[:, use], np.flatnonzero(use)


def _text_cells(axes: Axes, places: np.ndarray) -> pd.DataFrame:
    """The cells of these samples that are neither numbers nor missing."""
    names = ("sample", "feature") if axes.samples_in_rows else ("feature", "sample")
    text = axes.grid.text.rename(columns=dict(zip(("row", "column"), names, strict=True)))
    return text[text["bad"] & text["sample"].isin(places)]
