"""From a table of predictions to metrics per fold, their means, and bootstrap intervals."""

import numpy as np
import pandas as pd

from leukoflow.evaluation.metrics import METRICS, mean_of_defined, weighted_metrics


def estimate(
    predictions: pd.DataFrame, classes: list[str], n_resamples: int = 0, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One method's metrics in one evaluation: the summary, and the value in each fold.

    A resample draws patients, with all their samples in every repeat, and takes the same mean over
    folds as the estimate does. A test cohort counts as one fold, so several give a mean weighted by
    size: ranking their patients together would reward telling the cohorts apart.
    """
    patients, numbers = np.unique(predictions["patient"].to_numpy(dtype=str), return_inverse=True)
    chances = np.full(len(patients), 1 / len(patients))
    draws = np.random.default_rng(seed).multinomial(len(patients), chances, size=n_resamples)
    weights = np.vstack([np.ones(len(patients)), draws])
    truth, called = (
        pd.Index(classes).get_indexer(predictions[key]) for key in ("truth", "predicted")
    )
    probabilities = predictions[[f"p_{name}" for name in classes]].to_numpy()

    keys = ["evaluation", "repeat", "fold"]
    folds = predictions[keys].fillna({"repeat": 0, "fold": 0}).groupby(keys).indices
    values = np.array(  # folds x weightings x metrics
        [
            weighted_metrics(
                truth[rows], called[rows], probabilities[rows], weights[:, numbers[rows]]
            )
            for rows in folds.values()
        ]
    )
    is_cv = (predictions["evaluation"] == "cv").all()
    shares = np.array([1 if is_cv else len(rows) for rows in folds.values()])[:, None, None]
    means = mean_of_defined(values, axis=0, weights=shares)
    index = pd.MultiIndex.from_tuples([key[1:] for key in folds], names=keys[1:])
    per_fold = pd.DataFrame(values[:, 0], index, pd.Index(METRICS, name="metric"))
    resampled = pd.DataFrame(means[1:], columns=METRICS)
    summary = pd.DataFrame(
        {
            "value": pd.Series(means[0], METRICS),
            "sd": per_fold.std() if is_cv else np.nan,
            "ci_low": resampled.quantile(0.025),
            "ci_high": resampled.quantile(0.975),
            "n": len(predictions[["evaluation", "sample"]].drop_duplicates()),
            "n_patients": len(patients),
        }
    )
    long = per_fold.reset_index().melt(["repeat", "fold"], var_name="metric")
    return summary.rename_axis("metric").reset_index(), long
