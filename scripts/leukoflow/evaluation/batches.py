"""What the user should know about batches before trusting a score."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from leukoflow.cohorts.cohort import Cohort
from leukoflow.errors import listing
from leukoflow.notes import Notes


def review_batches(training: Cohort, notes: Notes) -> None:
    """Name lone batches and samples without one, and say when batch predicts the class."""
    layers_by_batching = defaultdict(list)
    for name, layer in training.layers.items():
        layers_by_batching[tuple(layer.batch)].append(name)
    for batching, names in layers_by_batching.items():
        batch, where = np.array(batching), listing(names)
        if len(set(batching)) < 2:
            continue
        if (unknown := batch == "").any():
            notes.warn(
                f"In {where}, {listing(training.table['sample'][unknown])} have no batch, "
                "and are left uncorrected."
            )
        counts = pd.crosstab(batch, training.table["truth"].to_numpy())
        if single := [name for name in counts.index[counts.sum(axis=1) == 1] if name]:
            notes.warn(
                f"In {where}, these batches have one sample, which ComBat cannot learn from and "
                f"leaves uncorrected: {listing(single, 20)}. "
                "Merge them with `recode`, if they belong together."
            )
        # A batch of one cannot give a held-out sample away.
        counts = counts[counts.sum(axis=1) > 1]
        counts = counts.loc[:, counts.any()]
        if min(counts.shape) < 2:
            continue
        p_value = chi2_contingency(counts, correction=False).pvalue
        if p_value < 0.01 or ((counts > 0).sum(axis=1) == 1).all():
            accuracy = (counts / counts.sum()).max(axis=1).sum() / counts.shape[1]
            notes.warn(
                f"Batch and label are confounded in {where}: the batch alone gives a balanced "
                f"accuracy of {accuracy:.2f}, where chance is {1 / counts.shape[1]:.2f} "
                f"(chi-squared p = {p_value:.1g}). Scores may reflect the batches and not the "
                "disease, and ComBat removes some real signal. Validate on another cohort."
            )
