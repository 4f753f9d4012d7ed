"""Choosing and renaming what is in the sample table: `where`, `exclude` and `recode`."""

from typing import Any

import pandas as pd

from leukoflow.cohorts.labels import blank_missing, label_key
from leukoflow.cohorts.tables import get_column
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes


def filter_rows(
    source: pd.DataFrame, ids: pd.Series, settings: dict[str, Any], notes: Notes
) -> pd.Series:
    """The ids whose rows pass `where` and `exclude`."""
    for setting, verb in (("where", "is not"), ("exclude", "is")):
        for name, values in settings[setting].items():
            values = values if isinstance(values, list) else [values]
            column = get_column(source, name, setting)
            listed = _has_value(column, values, setting, settings["samples"])[ids.index]
            keep = listed if setting == "where" else ~listed
            reason = f"{column.name} {verb} {listing(map(_text, values))}"
            notes.count(f"{setting} {column.name}", keep.sum(), list(ids[~keep]), reason)
            if not keep.any():
                raise InputError(
                    f"{settings['samples']}: no sample is left after `{setting}` on "
                    f"'{column.name}'. Loosen `where` or `exclude`."
                )
            ids = ids[keep]
    return ids


def recode(column: pd.Series, role: str, settings: dict[str, Any], notes: Notes) -> pd.Series:
    """A role's column with its values renamed, and "" for missing."""
    result = blank_missing(column)
    keys, gaps = column.map(label_key), result == ""
    for old, new in settings["recode"].get(role, {}).items():
        found = keys == label_key(old) if label_key(old) else gaps
        if not found.any():
            notes.warn(
                f"{settings['samples']}: `recode.{role}` lists '{_text(old)}', but column "
                f"'{column.name}' has only {listing(column.unique(), 12)}."
            )
        result = result.mask(found, _text(new))
    return result


def _has_value(column: pd.Series, values: list[object], setting: str, path: str) -> pd.Series:
    """Which cells hold one of the values. Null stands for every spelling of "missing"."""
    keys = column.map(label_key)
    found = pd.Series(False, index=column.index)
    for value in values:
        if not label_key(value):
            found |= blank_missing(column) == ""
        elif (own := keys == label_key(value)).any():
            found |= own
        else:
            raise InputError(
                f"{path}: `{setting}` lists '{_text(value)}', but column '{column.name}' has only "
                f"{listing(column.value_counts().index, 12)}. Correct or remove the value; "
                "put quotes around one such as '007'."
            )
    return found


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "" if value is None else str(value)
