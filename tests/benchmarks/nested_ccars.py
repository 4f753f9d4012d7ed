"""Time nested CCARS at the paper's size beside a plain cca-zoo and scikit-learn version.

Both run the default grid on the same simulated data and splits, in CPU time. leukoflow runs
all five outer folds; the plain version runs the first. Exits 1 if a target is missed.
"""

import argparse
import resource
import sys
import time

import numpy as np
import pandas as pd
from plain_ccars import KEYS, outer_fold
from threadpoolctl import threadpool_limits

from leukoflow.cohorts.layers import Layer, Layers
from leukoflow.config.registry import resolve_method
from leukoflow.evaluation.plan import Plan
from leukoflow.evaluation.task import Classification
from leukoflow.methods.method import build_method, grid_keys
from leukoflow.simulate.omics import simulate_layers

N_SAMPLES = 173
SIZES = {"cnv": 20_000, "methylation": 50_000, "rna": 18_500}
LEAST_RATIO, MOST_GB = 20, 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rfe-kernel", choices=["rbf", "linear"], default="rbf")
    parser.add_argument("--no-peer", action="store_true", help="time leukoflow alone")
    arguments = parser.parse_args()

    X, labels = simulate_layers(N_SAMPLES, SIZES, seed=1)
    # Without batches, since scikit-learn has no ComBat to compare with.
    X = Layers.of(**{name: Layer.of(layer.values) for name, layer in X.layers.items()})
    y = (labels == 2).astype(int)
    table = pd.DataFrame({"patient": X.patients, "truth": y.astype(str)})
    cv = {"outer": 5, "inner": 5, "repeats": 1, "folds": None}
    folds = list(Plan.make(table, Classification(["0", "1"], {}), cv, 1, "").outer_splits(1))
    spec = resolve_method(
        {"selector": "ccars", "grid": {"rfe_kernel": arguments.rfe_kernel}}, [*SIZES]
    )

    seconds, inner_scores = [], []
    for number, (train, test), inner in folds:
        start = time.process_time()
        method = build_method(spec, {"max_features": None}).set_params(cv=inner)
        method.fit(X[train], y[train]).predict_proba(X[test])
        seconds.append(time.process_time() - start)
        inner_scores.append(by_candidate(method, spec))
        print(f"leukoflow, outer fold {number}: {seconds[-1]:.1f} s", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in kB
    print(f"leukoflow: {len(inner_scores[0])} candidates, {sum(seconds):.1f} s, peak {peak:.2f} GB")
    if arguments.no_peer:
        return peak > MOST_GB

    grid = {key: entry["values"] for step in spec["steps"] for key, entry in step["grid"].items()}
    views = [layer.values.astype(float) for layer in X.layers.values()]
    _, split, inner = folds[0]
    start = time.process_time()
    with threadpool_limits(1):
        plain_scores, _ = outer_fold(views, y, *split, inner, grid)
    plain_seconds = time.process_time() - start
    gaps = np.abs([inner_scores[0][key] - value for key, value in plain_scores.items()])
    ratio = plain_seconds / np.mean(seconds)
    print(f"plain, outer fold 1: {plain_seconds:.1f} s")
    print(f"inner AUCs differ by {gaps.mean():.5f} on average, and {gaps.max():.5f} at most")
    print(f"leukoflow is {ratio:.1f} times as fast")
    return ratio < LEAST_RATIO or peak > MOST_GB or gaps.mean() > 0.005


def by_candidate(method, spec):
    names = grid_keys(spec)
    parameters = map(method.search_.parameters, method.search_.candidates())
    keys = [tuple(each[names[key]] for key in KEYS) for each in parameters]
    return dict(zip(keys, method.inner_scores_, strict=True))


if __name__ == "__main__":
    sys.exit(int(main()))
