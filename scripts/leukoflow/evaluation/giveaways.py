"""Features that settle the class by themselves, as a recoded label would."""

import numpy as np
import pandas as pd

from leukoflow.cohorts.annotations import n_distinct
from leukoflow.cohorts.cohort import Cohort
from leukoflow.errors import listing
from leukoflow.notes import Notes

_MOST_LEVELS = 6
_LEAST_SAMPLES = 30  # with fewer, some feature of many would do it by chance


def review_features(training: Cohort, notes: Notes) -> None:
    """Warn of codes whose every value belongs to one class. A fusion may be one, so they stay."""
    classes = pd.factorize(training.table["truth"])[0]
    if len(classes) < _LEAST_SAMPLES:
        return
    for name, layer in training.layers.items():
        columns = np.flatnonzero(n_distinct(layer.values[:_LEAST_SAMPLES]) <= _MOST_LEVELS)
        order = np.argsort(layer.values[:, columns], axis=0)
        values = np.take_along_axis(layer.values[:, columns], order, axis=0)
        mixed = ((values[1:] == values[:-1]) & (np.diff(classes[order], axis=0) != 0)).any(axis=0)
        levels = n_distinct(values)
        found = (
            ~mixed
            & (levels > 1)
            & (levels <= _MOST_LEVELS)
            & (np.isnan(values).mean(axis=0) <= 0.2)
        )
        if found.any():
            notes.warn(
                f"In '{name}', {listing(layer.features[columns[found]])} alone give every sample's "
                "class. If that is the label in another form, every score is inflated: list it "
                "under the layer's `annotations`."
            )
