"""Checking that a layer's values can be of its kind."""

from collections.abc import Callable

import numpy as np

from leukoflow.errors import InputError
from leukoflow.notes import Notes

LOG_CEILING = 30  # No log2 value reaches this.


def check_kind(
    values: np.ndarray, kind: str, path: str, place: Callable[[int, int], str], notes: Notes
) -> None:
    """Refuse impossible values. `place` says where a sample's feature is in the file."""

    def refuse(wrong: np.ndarray, fault: str) -> None:
        if wrong.any():
            sample, feature = divmod(int(wrong.argmax()), values.shape[1])
            raise InputError(f"{place(sample, feature)}: {values[sample, feature]:g} {fault}")

    refuse(
        np.isinf(values),
        "is no measurement. Empty the cell; if it is the log of 0, add 1 before taking logs.",
    )
    if kind == "beta":
        refuse(
            (values < 0) | (values > 1),
            "is no beta value, which lies between 0 and 1. "
            "For M-values or percentages, set `kind: values`.",
        )
    if kind == "counts":
        remedy = "For normalised or logged values, set `kind: expression`."
        refuse(values < 0, f"is negative, so it is no count. {remedy}")
        # Estimated counts have fractions too, but they reach the thousands.
        positive = values > 0
        fractions = (positive & (values != np.rint(values))).sum() > positive.sum() / 2
        if fractions and np.nanmax(values) < LOG_CEILING:
            raise InputError(
                f"{path} does not hold counts: most values have fractions, and the largest is "
                f"{np.nanmax(values):g}. {remedy}"
            )
        if fractions and np.isclose(np.median(np.nansum(values, axis=1)), 1e6, rtol=0.01):
            notes.warn(f"{path}: each sample sums to a million, as TPM and CPM do. {remedy}")
