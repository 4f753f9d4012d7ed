"""The result files, as the report sees them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from leukoflow.tsv import read_tsv

CV = "cv"
_TABLES = [
    "metrics",
    "comparisons",
    "predictions",
    "features",
    "layers",
    "feature_counts",
    "tuning",
]


@dataclass(frozen=True)
class Flow:
    """The samples that a cohort or an analysis kept at each step, and its notes."""

    name: str
    steps: pd.DataFrame
    notes: pd.DataFrame

    @classmethod
    def read(cls, directory: Path) -> "Flow":
        steps, notes = (read_tsv(directory / f"{name}.tsv") for name in ("summary", "notes"))
        return cls(directory.name, steps, notes)

    def messages(self, level: str) -> list[str]:
        return self.notes["message"][self.notes["level"] == level].tolist()


@dataclass(frozen=True)
class Analysis:
    """One analysis in one group of patients: its analysis.json, and its tables by file name."""

    title: str
    settings: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    flow: Flow

    @property
    def methods(self) -> list[str]:
        """In the order of the config, which was fixed before any result was seen."""
        return [method["name"] for method in self.settings["methods"]]

    @property
    def classes(self) -> list[str]:
        return [entry["name"] for entry in self.settings["classes"]]

    @property
    def evaluations(self) -> list[str]:
        """Those with metrics: cross-validation, each labelled test cohort, and their pool."""
        return self.tables["metrics"]["evaluation"].unique().tolist()

    def rows(self, table: str, **wanted: str) -> pd.DataFrame:
        rows = self.tables[table]
        for column, value in wanted.items():
            rows = rows[rows[column] == value]
        return rows

    def metrics(self, method: str, evaluation: str) -> dict[str, dict[str, Any]]:
        rows = self.rows("metrics", method=method, evaluation=evaluation)
        return rows.set_index("metric").to_dict("index")

    def labelled(self, method: str, evaluation: str) -> pd.DataFrame:
        """The predictions behind an evaluation's metrics. A test cohort counts as one repeat."""
        rows = self.rows("predictions", method=method)
        origin = rows["evaluation"]
        rows = rows[origin == evaluation if evaluation in set(origin) else origin != CV]
        return rows[rows["truth"] != ""].fillna({"repeat": 0})

    def class_sizes(self, evaluation: str, unit: str = "sample") -> pd.Series:
        """How many samples or patients of each class were scored, however many the repeats."""
        rows = self.labelled(self.methods[0], evaluation)
        once = rows.drop_duplicates(["evaluation", unit, "truth"])
        return once["truth"].value_counts().reindex(self.classes, fill_value=0)


def read_analysis(directory: Path) -> list[Analysis]:
    """One `Analysis` for each group of patients, so that no figure mixes groups."""
    settings = json.loads((directory / "analysis.json").read_text(encoding="utf-8"))
    tables = {name: read_tsv(directory / f"{name}.tsv") for name in _TABLES}
    if "kmers" in settings:
        tables["contigs"] = read_tsv(directory / "contigs.tsv")
    flow, groups = Flow.read(directory), tables["metrics"]["group"].unique()
    return [
        Analysis(
            directory.name if len(groups) == 1 else f"{directory.name} ({group})",
            settings,
            {name: table[table["group"] == group] for name, table in tables.items()},
            flow,
        )
        for group in groups
    ]
