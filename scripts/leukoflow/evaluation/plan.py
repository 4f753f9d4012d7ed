"""The split plan: every training set of an analysis, fixed before anything is fitted."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.cohorts.cohort import Cohort
from leukoflow.errors import InputError
from leukoflow.evaluation.fold_file import read_folds
from leukoflow.evaluation.task import Classification
from leukoflow.methods.splits import Split, as_splits, assign_folds


@dataclass(frozen=True)
class Plan:
    """Fold numbers, in the order of the training set's samples."""

    task: Classification
    outer: list[list[int]]  # repeat, sample
    inner: list[list[list[int]]]  # repeat, outer fold, that fold's training sample
    final: list[int]  # the inner folds of the fit on all samples

    @classmethod
    def make(
        cls, table: pd.DataFrame, task: Classification, cv: dict[str, Any], seed: int, where: str
    ) -> "Plan":
        patients, strata = table["patient"].to_numpy(dtype=str), task.strata(table)
        codes = strata.codes.astype(int)

        def check(rows: Any, needed: int, place: str, remedy: str) -> None:
            pairs = set(zip(patients[rows], codes[rows], strict=True))
            sizes = np.bincount([code for _, code in pairs], minlength=len(strata.categories))
            if sizes.min() < needed:
                raise InputError(
                    f"{where}: the class '{strata.categories[sizes.argmin()]}' has {sizes.min()} "
                    f"patients {place}, but needs {needed}. {remedy}"
                )

        fewer = "Use fewer folds under `cv`, or merge or leave out the class under `classes`."
        if cv["folds"]:
            outer, source = read_folds(table, cv), f" in {cv['folds']}"
            restratify = "Give stratified folds, or remove `cv.folds`."
        else:
            source, restratify = "", fewer
            # Each outer fold needs one, and what is left must fill the inner folds.
            needed = max(cv["outer"], -(-cv["inner"] * cv["outer"] // (cv["outer"] - 1)))
            check(
                slice(None), needed, f"for {cv['outer']} outer and {cv['inner']} inner folds", fewer
            )
            outer = [
                assign_folds(patients, codes, cv["outer"], [seed, repeat])
                for repeat in range(1, cv["repeats"] + 1)
            ]
        inner: list[list[list[int]]] = []
        for repeat, folds in enumerate(outer, 1):
            inner.append([])
            for index, (train, test) in enumerate(as_splits(folds), 1):
                fold = f"fold {folds[test[0]]} of repeat {repeat}{source}"
                check(test, 1, f"in {fold}", restratify)
                check(train, cv["inner"], f"outside {fold}", fewer)
                own = assign_folds(
                    patients[train], codes[train], cv["inner"], [seed, repeat, index]
                )
                for _, held_out in as_splits(own):
                    check(train[held_out], 1, f"in an inner fold of {fold}", fewer)
                inner[-1].append(own.tolist())
        final = assign_folds(patients, codes, cv["inner"], [seed, 0, 1])
        return cls(task, [folds.tolist() for folds in outer], inner, final.tolist())

    def outer_splits(self, repeat: int) -> Iterator[tuple[int, Split, list[Split]]]:
        """Each outer fold's number and split, and its inner splits as rows of its training set."""
        folds = np.array(self.outer[repeat - 1])
        for split, inner in zip(as_splits(folds), self.inner[repeat - 1], strict=True):
            yield int(folds[split[1][0]]), split, as_splits(np.array(inner))

    def final_splits(self) -> list[Split]:
        return as_splits(np.array(self.final))

    def training_sets(self) -> list[np.ndarray]:
        """The rows of every fit, inner and outer. The last is the final fit on all."""
        sets = []
        for repeat in range(1, len(self.outer) + 1):
            for _, (train, _), inner in self.outer_splits(repeat):
                sets += [train, *(train[rows] for rows, _ in inner)]
        return [*sets, *(rows for rows, _ in self.final_splits()), np.arange(len(self.final))]

    def folds_table(self, samples: pd.Series) -> pd.DataFrame:
        repeats = {f"repeat{number}": folds for number, folds in enumerate(self.outer, 1)}
        return pd.DataFrame({"sample": samples, **repeats})


def save_plan(plan: Plan, training: Cohort, directory: str | PathLike[str]) -> None:
    training.save(directory)
    Path(directory, "plan.json").write_text(json.dumps(asdict(plan)))


def load_plan(directory: str | PathLike[str]) -> tuple[Plan, Cohort]:
    stored = json.loads(Path(directory, "plan.json").read_text())
    return Plan(**stored | {"task": Classification(**stored["task"])}), Cohort.load(directory)
