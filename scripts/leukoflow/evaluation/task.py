"""The classification task: all that the cross-validation driver knows about classes."""

import difflib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.labels import label_key
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes


@dataclass(frozen=True)
class Classification:
    """The classes in order (of two, the last is positive), and the class of each label value."""

    classes: list[str]
    class_of: dict[str, str]  # by `label_key`

    @classmethod
    def define(
        cls, labels: pd.Series, listed: list[list[Any]] | None, where: str, notes: Notes
    ) -> "Classification":
        """From the config's pairs of a class and its values, or else from the labels found."""
        found = {label_key(value): value for value in sorted(set(labels) - {""}, reverse=True)}
        pairs = listed or [[found[key], [found[key]]] for key in sorted(found)]
        if len(pairs) < 2:
            raise InputError(
                f"{where}: two classes are needed, but the labels are "
                f"{listing(found.values()) or 'all missing'}. "
                "Check the label column, `where` and `exclude`."
            )
        class_of: dict[str, str] = {}
        for name, values in pairs:
            for value in values:
                if class_of.setdefault(label_key(value), name) != name:
                    raise InputError(f"{where}: '{value}' is in two classes. Keep it in one.")
        unlisted = [key for key in found if key not in class_of]
        for value in (v for _, values in pairs for v in values if label_key(v) not in found):
            if close := difflib.get_close_matches(label_key(value), unlisted, n=1, cutoff=0.8):
                raise InputError(
                    f"{where}: no sample is labelled '{value}'. Did you mean '{found[close[0]]}'?"
                )
            notes.warn(f"No training sample has the label '{value}', which `classes` lists.")
        return cls([name for name, _ in pairs], class_of)

    def truth(self, labels: pd.Series) -> pd.Series:
        """Each label's class, or "" for none."""
        return labels.map(lambda value: self.class_of.get(label_key(value), "") if value else "")

    def outcome(self, table: pd.DataFrame) -> np.ndarray:
        """The y of a method: each sample's class, as its position."""
        return pd.Index(self.classes).get_indexer(table["truth"])

    def strata(self, table: pd.DataFrame) -> pd.Categorical:
        """What each fold should have its share of."""
        return pd.Categorical(table["truth"], self.classes)
