"""A method as one estimator: preprocess, select, model, tune and calibrate."""

import pkgutil
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline

from leukoflow.methods.calibration import PlattCalibrator
from leukoflow.methods.classifier import Classifier
from leukoflow.methods.search import Search
from leukoflow.methods.splits import Split, as_splits, assign_folds
from leukoflow.numerics.auc import one_vs_rest_auc
from leukoflow.numerics.parallel import map_folds, on_one_thread
from leukoflow.numerics.paths import encode_classes
from leukoflow.preprocessing.preprocessor import Preprocessor


class Method(ClassifierMixin, BaseEstimator):
    """Tune a pipeline by ROC-AUC in inner folds, refit the best, and calibrate it on those folds.

    Args:
        pipeline: The steps; the last is a classifier.
        grid: As for `GridSearchCV`.
        cv: The inner splits, or how many stratified, patient-grouped folds to make.
        profile: A key of `grid`. The best candidate for each of its values is refitted too.
        n_jobs: How many inner folds run at once. Results do not depend on it.

    Attributes:
        classifier_: The best candidate, fitted and calibrated.
        best_params_, best_score_: Its settings, and its inner AUC, which is optimistic.
        inner_scores_: Every candidate's mean inner AUC, in the order of `search_.candidates()`.
        profile_: For each value of `profile`: the value, its classifier, and seconds to fit.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        grid: dict[str, list[Any]],
        cv: int | list[Split] = 5,
        profile: str | None = None,
        n_jobs: int = 1,
    ) -> None:
        self.pipeline = pipeline
        self.grid = grid
        self.cv = cv
        self.profile = profile
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, codes = encode_classes(np.asarray(y))
        splits = self._splits(X, codes)
        search = self.search_ = Search.over(self.pipeline, self.grid)
        per_fold = map_folds(
            search.held_out_scores, ((X, codes, *split) for split in splits), self.n_jobs
        )
        truths = [codes[held_out] for _, held_out in splits]
        self.inner_scores_ = np.mean(list(map(one_vs_rest_auc, truths, per_fold)), axis=0)
        scores, truth = np.concatenate(per_fold, axis=1), np.concatenate(truths)
        # Easy problems give many candidates an AUC of 1; prefer the one with the clearest gap.
        ranking = np.lexsort((-_separation(truth, scores), -self.inner_scores_.round(10)))

        candidates = search.candidates()
        self.best_params_ = search.parameters(candidates[ranking[0]])
        self.best_score_ = float(self.inner_scores_[ranking[0]])
        winners: dict[Any, int] = {}
        for index in ranking:
            winners.setdefault(search.parameters(candidates[index]).get(self.profile or ""), index)
        fits: list[Any] = on_one_thread(
            list, search.refit(X, codes, [candidates[i] for i in winners.values()])
        )
        refitted = [
            (value, Classifier(steps, PlattCalibrator().fit(scores[index], truth)), seconds)
            for (value, index), (steps, seconds) in zip(winners.items(), fits, strict=True)
        ]
        self.classifier_ = refitted[0][1]
        self.profile_ = refitted if self.profile else []
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.classifier_.predict_proba(X)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.classifier_.calibrator.call(self.predict_proba(X))]

    def _splits(self, X: Any, codes: np.ndarray) -> list[Split]:
        if isinstance(self.cv, int):
            patients = getattr(X, "patients", np.arange(len(codes)))
            splits = as_splits(assign_folds(patients, codes, self.cv, seed=[0]))
        else:
            splits = self.cv
        if any(len(set(codes[rows])) < len(self.classes_) for split in splits for rows in split):
            raise ValueError("An inner fold lacks a class. Use fewer folds than its patients.")
        return splits


def build_method(spec: dict[str, Any], preprocess: dict[str, Any]) -> Method:
    """The estimator for a method that `config.registry.resolve_method` resolved."""
    steps = [(step["name"], pkgutil.resolve_name(step["estimator"])()) for step in spec["steps"]]
    keys = grid_keys(spec)
    grid = {keys[key]: entry["values"] for s in spec["steps"] for key, entry in s["grid"].items()}
    pipeline = Pipeline([("preprocess", Preprocessor(**preprocess)), *steps])
    return Method(pipeline, grid, profile=keys.get("n_features"))


def grid_keys(spec: dict[str, Any]) -> dict[str, str]:
    """The pipeline's name for each grid key of a config."""
    return {
        key: f"{step['name']}__{entry['parameter']}"
        for step in spec["steps"]
        for key, entry in step["grid"].items()
    }


def _separation(codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Per candidate, the correlation of its out-of-fold scores with the class indicators."""
    indicators = np.eye(scores.shape[2])[codes]
    indicators -= indicators.mean(axis=0)
    centred = scores - scores.mean(axis=1, keepdims=True)
    norms = np.sqrt(np.einsum("cnk,cnk->c", centred, centred)) * np.linalg.norm(indicators)
    return np.einsum("cnk,nk->c", centred, indicators) / np.where(norms > 0, norms, 1)
