"""The files of reads that a sample table names."""

import hashlib
import json
import os
import re
from pathlib import Path

import pandas as pd

from leukoflow.cohorts.labels import blank_missing, label_key
from leukoflow.config.kmer_settings import READ_ROLES
from leukoflow.errors import InputError

ORIGIN = "kmer_origin"


def gather_runs(
    columns: dict[str, pd.Series], ids: pd.Series, path: str
) -> tuple[pd.Series, pd.Series]:
    """Join the rows of each sample, which are its runs. The roles of reads leave `columns`.

    Returns the ids with a row per sample, and each one's files as JSON ("" for none).
    """
    reads = [blank_missing(columns.pop(role)) for role in READ_ROLES if role in columns]
    files: dict[str, list[str]] = {}
    first_line: dict[str, int] = {}
    seen: dict[Path, str] = {}
    for line, sample in ids.items():
        first = first_line.setdefault(sample, line)
        for role, column in columns.items():
            if label_key(column[line]) != label_key(column[first]):
                raise InputError(
                    f"{path}, lines {first} and {line}: the runs of sample '{sample}' differ in "
                    f"'{column.name}'. Give them one {role}, or make them separate samples."
                )
        own = files.setdefault(sample, [])
        for column in reads:
            place = f"line {line}, column '{column.name}'"
            for file in _files(column[line], Path(path).parent, f"{path}, {place}"):
                if (earlier := seen.get(file.resolve())) is not None:
                    raise InputError(
                        f"{path}, {place}: {file} is listed twice (first in {earlier}). Each file "
                        "belongs to one sample, once."
                    )
                seen[file.resolve()] = place
                own.append(str(file))
    ids = ids[~ids.duplicated()]
    return ids, ids.map(lambda sample: _origin(sorted(files[sample])))


def _origin(files: list[str]) -> str:
    """A file's size and first megabyte tell a copy of it. An empty file is left to the counter."""
    digests = []
    for path in map(Path, files):
        with path.open("rb") as file:
            if len(start := file.read(1 << 20)) > 100:
                digests.append(f"{path.stat().st_size} {hashlib.sha256(start).hexdigest()[:16]}")
    return json.dumps({"files": files, "digests": digests}) if files else ""


def _files(cell: str, directory: Path, place: str) -> list[Path]:
    """A cell holds one path, or several between semicolons or commas."""

    def located(name: str) -> Path:
        return directory / Path(name.strip()).expanduser()

    # Unlike Path.is_file, this takes a name too long for a file as none.
    if os.path.isfile(located(cell)):  # noqa: PTH113
        return [located(cell)]
    files = [located(name) for name in re.split("[;,]", cell) if name.strip()]
    for file in files:
        if not file.is_file():
            raise InputError(
                f"{place}: there is no file '{file}'. Paths start from the table's folder."
            )
    return files
