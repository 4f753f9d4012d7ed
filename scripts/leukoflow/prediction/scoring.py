"""Scoring samples: the one path for held-out folds, test cohorts and `leukoflow predict`."""

import numpy as np
import pandas as pd

from leukoflow.cohorts.layers import Layers
from leukoflow.errors import InputError, listing
from leukoflow.methods.classifier import Classifier

MIN_COVERAGE = 0.8
# A sample like the n training samples has 2 / (n + 1) of its values outside their range.
_MAX_OUTSIDE = 0.3


def score(classifier: Classifier, classes: list[str], X: Layers) -> pd.DataFrame:
    """`sample`, `predicted`, `p_CLASS` for each class, `coverage` and `flags`."""
    coverage, flags = _inspect(classifier, X)
    probabilities = classifier.predict_proba(X)
    return pd.DataFrame(
        {
            "sample": X.samples,
            "predicted": np.array(classes)[classifier.calibrator.call(probabilities)],
            **{f"p_{name}": column for name, column in zip(classes, probabilities.T, strict=True)},
            "coverage": coverage,
            "flags": flags,
        }
    )


def check_scorable(classifier: Classifier, X: Layers, source: str) -> None:
    """Refuse new data that lacks a layer or too many features, or is of another kind."""
    for name, used in _used_by_layer(classifier).items():
        step = classifier.steps[0].layers_[name]
        if name not in X.layers:
            raise InputError(f"The model needs the layer '{name}', which {source} lacks.")
        layer, where = X.layers[name], f"The layer '{name}' of {source}"
        step.assay_.check(layer, where)
        if not layer.present.all():
            raise InputError(
                f"{where} lacks {listing(X.samples[~layer.present])}. "
                "Each sample needs every layer of the model: add them, or leave them out."
            )
        check_coverage(step.features_[used], step.locate(layer)[used] >= 0, where)


def check_coverage(features: np.ndarray, found: np.ndarray, where: str) -> None:
    if len(found) and found.mean() < MIN_COVERAGE:
        raise InputError(
            f"{where} has {found.sum()} of {len(found)} features needed, which is under "
            f"{MIN_COVERAGE:.0%}; it lacks {listing(features[~found])}. If the names differ, "
            "give a `gene_map`. Otherwise make it a test cohort and set `features: shared`, "
            "which refits and validates on the features that both have."
        )


def _used_by_layer(classifier: Classifier) -> dict[str, np.ndarray]:
    steps = classifier.steps[0].layers_
    ends = np.cumsum([len(step.features_) for step in steps.values()])
    return dict(zip(steps, np.split(classifier.used_columns(), ends[:-1]), strict=True))


def _inspect(classifier: Classifier, X: Layers) -> tuple[np.ndarray, list[str]]:
    """Each sample's share of the model's features that it has a value for, and its flags."""
    flagged, observed = {}, []
    for name, used in _used_by_layer(classifier).items():
        step, layer = classifier.steps[0].layers_[name], X.layers[name]
        values = step.corrected(layer)
        observed.append(~np.isnan(values[:, used]))
        outside = ((values < step.lows_) | (values > step.highs_)).mean(axis=1)
        flagged[f"{name}: batch not corrected"] = step.combat_.uncorrected(layer.batch)
        flagged[f"{name}: values unlike the training data"] = outside > _MAX_OUTSIDE
        flagged[f"{name}: shallower than any training sample"] = step.normaliser_.too_shallow(layer)
        if layer.kind == "kmers":
            flagged[f"{name}: none of the model's k-mers"] = ~values.any(axis=1)
    coverage = np.hstack(observed).mean(axis=1)
    flagged["many values missing"] = coverage < MIN_COVERAGE
    return coverage, [
        "; ".join(flag for flag, hits in flagged.items() if hits[row]) for row in range(len(X))
    ]
