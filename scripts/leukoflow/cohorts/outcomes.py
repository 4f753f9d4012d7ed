"""Age, survival time and event, as numbers in fixed units."""

import re
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.labels import label_key, name_key
from leukoflow.cohorts.numbers import column_numbers
from leukoflow.errors import InputError, listing
from leukoflow.notes import Notes

_DAYS = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
_OLDEST = 125
_EVENT = "1|yes|y|dead|deceased|died|death|event|relapse|relapsed|recurred/progressed|progressed"
_CENSORED = "0|no|n|alive|living|censored|no event|diseasefree|disease free|lost to follow-up"
_EVENTS = {
    **dict.fromkeys(_EVENT.split("|"), 1.0),
    **dict.fromkeys(_CENSORED.split("|"), 0.0),
    "": np.nan,
}


def read_age(column: pd.Series, settings: dict[str, Any], notes: Notes) -> np.ndarray:
    """Age in years."""
    unit = _unit(column, "age_unit", "years", settings, notes)
    years = _numbers(column, "age", settings) * (_DAYS[unit] / _DAYS["years"])
    if (wrong := np.flatnonzero((years < 0) | (years > _OLDEST))).size:
        raise InputError(
            f"{_place(column, wrong[0], settings)}: {column.iloc[wrong[0]]} {unit} is no age. "
            "Set `age_unit`, correct the cell, or `recode` the value to null."
        )
    return years


def read_time(column: pd.Series, settings: dict[str, Any], notes: Notes) -> np.ndarray:
    """Follow-up in days. Registries write a negative time where it is unknown."""
    unit = _unit(column, "time_unit", "days", settings, notes)
    days = _numbers(column, "time", settings) * _DAYS[unit]
    if (negative := days < 0).any():
        notes.warn(
            f"{settings['samples']}: negative times in '{column.name}' count as missing: "
            f"lines {listing(column.index[negative])}."
        )
    return np.where(negative, np.nan, days)


def read_event(column: pd.Series, settings: dict[str, Any], notes: Notes) -> np.ndarray:
    """1 for death or another event, and 0 for a censored time."""
    # cBioPortal writes 1:DECEASED.
    keys = column.map(lambda text: re.sub(r"^([01]) ?:.*", r"\1", label_key(text)))
    if (unknown := np.flatnonzero(~keys.isin(_EVENTS))).size:
        raise InputError(
            f"{_place(column, unknown[0], settings)}: '{column.iloc[unknown[0]]}' is neither dead "
            f"nor alive. The column has {listing(sorted(set(column) - {''}))}; "
            "use `recode.event` to turn them into 1 (dead), 0 (alive) or null."
        )
    if "censor" in name_key(column.name) and "event" not in settings["recode"]:
        notes.warn(
            f"{settings['samples']}: 1 or yes in '{column.name}' is read as an event. "
            "If it means censored, set `recode: {event: {1: 0, 0: 1}}`."
        )
    return keys.map(_EVENTS).to_numpy(dtype=float)


def _numbers(column: pd.Series, role: str, settings: dict[str, Any]) -> np.ndarray:
    remedy = f"Correct the cell, or give it a number or null in `recode.{role}`."
    return column_numbers(column, settings["samples"], settings["decimal"], remedy)


def _unit(column: pd.Series, key: str, usual: str, settings: dict[str, Any], notes: Notes) -> str:
    """The unit that is set, or else the one in the column's name, or else the usual one."""
    words = {word.rstrip("s") + "s" for word in name_key(column.name).split("_")}
    named = next((unit for unit in _DAYS if unit in words), None)
    unit = settings[key] or named or usual
    message = f"{settings['samples']}: '{column.name}' is read in {unit} (`{key}`)"
    if named and named != unit:
        notes.warn(f"{message}, though its name says {named}.")
    elif not settings[key] and unit != "years":
        notes.info(f"{message}.")
    return unit


def _place(column: pd.Series, row: int, settings: dict[str, Any]) -> str:
    return f"{settings['samples']}, line {column.index[row]}, column '{column.name}'"
