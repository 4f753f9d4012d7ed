"""A cohort, and the binary form in which later stages load it."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.layers import Layer, Layers


@dataclass(frozen=True)
class Cohort:
    """A sample table and its layers, row for row.

    The table has one column per role: always `sample` and `patient`; `age` (years), `time` (days)
    and `event` (1 for death) as floats; every other role as text, with "" for missing.
    """

    table: pd.DataFrame
    layers: dict[str, Layer]

    @property
    def data(self) -> Layers:
        ids = (self.table[role].to_numpy(dtype=str) for role in ("sample", "patient"))
        return Layers(next(ids), next(ids), self.layers)

    def save(self, directory: str | PathLike[str]) -> None:
        directory = Path(directory)
        directory.mkdir(parents=True, exist_ok=True)
        self.table.to_parquet(directory / "samples.parquet", index=False)
        (directory / "layers.json").write_text(json.dumps(list(self.layers)))
        for name, layer in self.layers.items():
            facts = {key: value for key, value in vars(layer).items() if key != "lists"}
            np.save(directory / f"{name}.npy", np.ascontiguousarray(facts.pop("values")))
            np.savez(directory / f"{name}.npz", **facts)

    @classmethod
    def load(cls, directory: str | PathLike[str]) -> "Cohort":
        """Open a saved cohort. Values are mapped, so an unused layer costs nothing."""
        directory = Path(directory)
        layers = {}
        for name in json.loads((directory / "layers.json").read_text()):
            with np.load(directory / f"{name}.npz") as stored:
                facts: dict[str, Any] = {
                    key: array if array.ndim else str(array) for key, array in stored.items()
                }
            layers[name] = Layer(values=np.load(directory / f"{name}.npy", mmap_mode="r"), **facts)
        return cls(pd.read_parquet(directory / "samples.parquet"), layers)
