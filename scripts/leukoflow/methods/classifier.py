"""A fitted chain from raw layers to calibrated probabilities: what is saved, and predicts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from leukoflow.methods.calibration import PlattCalibrator
from leukoflow.methods.search import class_scores
from leukoflow.numerics.parallel import on_one_thread


@dataclass
class Classifier:
    """Fitted steps (a `Preprocessor`, any selectors, a model) and their calibration."""

    steps: list[Any]
    calibrator: PlattCalibrator

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.calibrator.predict_proba(on_one_thread(self._scores, X))

    def used_columns(self) -> np.ndarray:
        """Whether each preprocessed feature reaches the model."""
        return self._carry_back(np.ones(self.steps[-1].n_features_in_)) > 0

    def features(self) -> pd.DataFrame:
        """The features that reach the model: `layer`, `feature`, `gene` and `importance`."""
        table = pd.concat(
            pd.DataFrame({"layer": name, "feature": step.features_, "gene": step.genes_})
            for name, step in self.steps[0].layers_.items()
        )
        table["importance"] = on_one_thread(
            lambda: self._carry_back(self.steps[-1].feature_importances_)
        )
        return table[self.used_columns()].reset_index(drop=True)

    def _scores(self, X: Any) -> np.ndarray:
        for step in self.steps[:-1]:
            X = step.transform(X)
        return class_scores(self.steps[-1], X)

    def _carry_back(self, weights: np.ndarray) -> np.ndarray:
        for selector in reversed(self.steps[1:-1]):
            weights = selector.input_weights(weights)
        return weights
