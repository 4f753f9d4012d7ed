"""Small tables and lists, read as text."""

import difflib
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from leukoflow.cohorts.labels import blank_missing, label_key, name_key, tidy
from leukoflow.cohorts.records import SEP, read_lines
from leukoflow.cohorts.sheet import open_sheet
from leukoflow.errors import InputError, listing

_MOST_COLUMNS = 500


def read_table(path: str | Path) -> pd.DataFrame:
    """A table as stripped text, with "" for missing, indexed by the file's line numbers."""
    return read_text(path).apply(blank_missing)


def read_text(
    path: str | Path, sheet: str | None = None, wanted: Collection[object] | None = None
) -> pd.DataFrame:
    """As `read_table`, but "missing" stays as it is spelled. `attrs` has the path, for messages.

    With `wanted`, a table as wide as a matrix gives only its first columns and those named.
    """
    source = open_sheet(path, sheet)
    names = source.header
    columns = list(range(len(names)))
    if wanted is not None and len(names) > _MOST_COLUMNS:
        keys = set(map(_loose, wanted))
        columns = [j for j in columns if j < _MOST_COLUMNS or _loose(names[j]) in keys]
    rows = {}
    for line, record in source.rows(pad=True):
        cells = record.split(SEP)
        rows[line] = [cells[j].strip() for j in columns]
    if not rows:
        raise InputError(f"{path} has a header but no rows. Check that the file is complete.")
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=[names[j] for j in columns])
    table = table.loc[:, (table.columns != "") | (table != "").any().to_numpy()]
    table.attrs.update(path=str(path), short_lines=source.short_lines[:6])
    return table


def read_names(path: str | Path) -> list[str]:
    """The names in a file that has one on each line."""
    lines = (tidy(line).rstrip(",;").strip('"') for line in read_lines(Path(path)))
    names = [line for line in lines if line and not line.startswith("#")]
    if not names:
        raise InputError(f"{path} holds no names. Write one on each line.")
    return names


def without_row_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """A table of ids and their values, less a first column that only counts the rows."""
    counts = ([str(i + first) for i in range(len(table))] for first in (0, 1))
    numbered = table.shape[1] > 2 and list(table.iloc[:, 0]) in counts
    return table.iloc[:, 1:].copy() if numbered else table


def find_columns(names: list[str], name: object) -> list[int]:
    """Where a name is in a header: as written, or else ignoring case, then punctuation too."""
    for key in (str, label_key, _loose):
        wanted = key(name)
        if found := [j for j, other in enumerate(names) if key(other) == wanted]:
            return found
    return []


def require_column(names: list[str], name: object, path: object, setting: str) -> int:
    """The place of the one column that a setting names."""
    found = find_columns(names, name)
    if len(found) > 1:
        raise InputError(
            f"{path} has {len(found)} columns named '{name}' (`{setting}`). Rename all but one."
        )
    if not found:
        spelled = {label_key(other): other for other in names}
        close = [spelled[key] for key in difflib.get_close_matches(label_key(name), spelled)]
        hint = f"Did you mean {listing(close)}? " if close else ""
        raise InputError(
            f"{path} has no column '{name}' (`{setting}`). {hint}"
            f"Set it to one of {listing(names, 12)}."
        )
    return found[0]


def get_column(table: pd.DataFrame, name: object, setting: str) -> pd.Series:
    """The column of a `read_text` table that a setting names."""
    return table.iloc[:, require_column(list(table), name, table.attrs["path"], setting)]


def _loose(name: object) -> str:
    return name_key(label_key(name)).replace("_", "")
