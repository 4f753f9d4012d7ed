from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from leukoflow.cohorts.cohort import Cohort
from leukoflow.config.registry import resolve_method
from leukoflow.evaluation.identity import Source
from leukoflow.evaluation.plan import Plan
from leukoflow.evaluation.training_set import build_training_set
from leukoflow.notes import Notes
from leukoflow.simulate.omics import simulate_layers

ROOT = Path(__file__).resolve().parents[1]
LABELS = np.array(["Good", "Mid", "Poor"])


@pytest.fixture(scope="session")
def shared_data():
    """The public data sets, which are not part of the repository."""
    path = ROOT.parent / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the public test data is not in ../shared/data")
    return path


@pytest.fixture(scope="session")
def reference():
    """Other programs' outputs for simulated input, and the scripts that make them."""
    return ROOT / "tests" / "reference"


@pytest.fixture(scope="session")
def make_source():
    """Build a simulated cohort in memory. `changes` replace columns of its sample table."""

    def make(name="cohort", n=60, seed=0, study=None, **changes):
        X, labels = simulate_layers(n, {"a": 120, "b": 80}, seed)
        ids = [f"{name}-{number}" for number in range(n)]
        table = pd.DataFrame({"sample": ids, "patient": ids, "label": LABELS[labels]})
        return Source(name, Cohort(table.assign(**changes), X.layers), f"{name}.tsv", study)

    return make


@pytest.fixture(scope="session")
def make_plan():
    """Run the plan stage on cohorts in memory, and return the plan, the training set and notes."""

    def make(*sources, tests=(), cv=None, seed=1, **changes):
        settings = {"name": "risk", "label": "label", "layers": ["a", "b"], "features": "all"}
        settings["classes"] = [["other", ["Good", "Mid"]], ["poor", ["Poor"]]]
        notes = Notes()
        training, task = build_training_set(settings | changes, list(sources), list(tests), notes)
        defaults = {"outer": 3, "inner": 3, "repeats": 1, "folds": None, "use_all_folds": False}
        return Plan.make(training.table, task, defaults | (cv or {}), seed, "risk"), training, notes

    return make


@pytest.fixture(scope="session")
def method_settings():
    """A job's settings for a selector, with a small grid."""
    cca = {"shrinkage": [0.5], "n_components": [2, 5]}
    counts = {"n_features": [5, 20]}
    grids = {
        "ccars": cca | counts | {"top_loadings": [100], "rfe_step": [0.5]},
        "cca": cca | counts,
        "rfe": counts | {"rfe_step": [0.5]},
        "pca": counts,
        "lasso": counts,
        "none": {},
    }

    def make(selector):
        spec = resolve_method({"selector": selector, "grid": grids[selector]}, ["a", "b"])
        return {"method": spec, "preprocess": {"max_features": 100}, "simulated": True}

    return make
