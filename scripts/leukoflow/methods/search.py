"""The grid search. It walks the steps in order, and fits each shared prefix once."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline

from leukoflow.numerics.paths import Setting

Candidate = tuple[int, ...]  # for each step, the position of its setting


@dataclass(frozen=True)
class Search:
    """A pipeline's steps, and the settings to try for each."""

    names: list[str]
    steps: list[Any]
    settings: list[list[Setting]]

    @classmethod
    def over(cls, pipeline: Pipeline, grid: dict[str, list[Any]]) -> "Search":
        """`grid` is as for `GridSearchCV`: `step__parameter` to values."""
        if unknown := set(grid) - set(pipeline.get_params()):
            raise ValueError(f"The pipeline has no parameter {sorted(unknown)}.")
        per_step: dict[str, dict[str, Any]] = {name: {} for name, _ in pipeline.steps}
        for key, values in grid.items():
            name, parameter = key.split("__", 1)
            per_step[name][parameter] = values
        settings = [list(ParameterGrid(own)) for own in per_step.values()]
        return cls(list(per_step), [clone(step) for _, step in pipeline.steps], settings)

    def candidates(self) -> list[Candidate]:
        return list(product(*(range(len(settings)) for settings in self.settings)))

    def parameters(self, candidate: Candidate) -> Setting:
        return {
            f"{name}__{parameter}": value
            for name, settings, position in zip(self.names, self.settings, candidate, strict=True)
            for parameter, value in settings[position].items()
        }

    def held_out_scores(
        self, X: Any, y: np.ndarray, train: np.ndarray, held_out: np.ndarray
    ) -> np.ndarray:
        """Fit every candidate on `train`; return candidates x held-out samples x scores."""
        with config_context(assume_finite=True):
            return self._walk(0, X[train], y[train], X[held_out])

    def refit(
        self, X: Any, y: np.ndarray, candidates: list[Candidate]
    ) -> Iterator[tuple[list[Any], float]]:
        """Each candidate's fitted steps, and the CPU seconds that fitting it alone would take."""
        done: dict[Candidate, tuple[list[Any], Any, float]] = {(): ([], X, 0.0)}
        for candidate in candidates:
            for depth, position in enumerate(candidate):
                if (prefix := candidate[: depth + 1]) in done:
                    continue
                fitted, data, seconds = done[prefix[:-1]]
                start = time.process_time()
                step = clone(self.steps[depth]).set_params(**self.settings[depth][position])
                data = step.fit(data, y) if prefix == candidate else step.fit_transform(data, y)
                done[prefix] = [*fitted, step], data, seconds + time.process_time() - start
            yield done[candidate][0], done[candidate][2]

    def _walk(self, depth: int, X: Any, y: np.ndarray, held_out: Any) -> np.ndarray:
        step, settings = self.steps[depth], self.settings[depth]
        if depth == len(self.steps) - 1:
            return _model_scores(step, settings, X, y, held_out)
        branches = []
        known: dict[Any, np.ndarray] = {}  # settings that keep the same columns share all the rest
        for position, (fitted, output) in enumerate(_fit_transformers(step, settings, X, y)):
            key = fitted.support_.tobytes() if hasattr(fitted, "support_") else position
            if key not in known:
                output = fitted.transform(X) if output is None else output
                known[key] = self._walk(depth + 1, output, y, fitted.transform(held_out))
            branches.append(known[key])
        return np.concatenate(branches)


def class_scores(model: Any, X: Any) -> np.ndarray:
    """Samples x classes from any scikit-learn classifier; higher is likelier."""
    if not hasattr(model, "decision_function"):
        return np.log(np.maximum(model.predict_proba(X), 1e-6))
    scores = model.decision_function(X)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _fit_transformers(
    step: Any, settings: list[Setting], X: Any, y: np.ndarray
) -> Iterator[tuple[Any, Any]]:
    """Each setting's fitted step, with its output for X where fitting gave that too."""
    if hasattr(step, "fit_path"):
        yield from ((fitted, None) for fitted in step.fit_path(X, y, settings))
        return
    for setting in settings:
        fitted = clone(step).set_params(**setting)
        yield fitted, fitted.fit_transform(X, y)


def _model_scores(
    model: Any, settings: list[Setting], X: Any, y: np.ndarray, held_out: Any
) -> np.ndarray:
    if hasattr(model, "score_path"):
        return model.score_path(X, y, settings, held_out)
    fits = (clone(model).set_params(**setting).fit(X, y) for setting in settings)
    return np.stack([class_scores(fitted, held_out) for fitted in fits])
