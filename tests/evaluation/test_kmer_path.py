"""Selection and cross-validation together, on simulated k-mer counts."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.layers import KmerLists, Layer
from leukoflow.cohorts.read_files import ORIGIN
from leukoflow.config.registry import resolve_method
from leukoflow.errors import InputError
from leukoflow.evaluation.crossval import cross_validate, fit_final
from leukoflow.evaluation.estimates import estimate
from leukoflow.evaluation.kmer_layers import review_depths, select_for_plan
from leukoflow.evaluation.kmer_store import with_selected_kmers
from leukoflow.evaluation.plan import Plan
from leukoflow.evaluation.task import Classification
from leukoflow.notes import Notes
from leukoflow.prediction.scoring import score
from leukoflow.preprocessing.normalise import Normaliser

N = 48
TRUTH = np.array(["other", "poor"])[np.arange(N) % 2]
METHOD = {"method": resolve_method("svm", ["kmers"]), "preprocess": {}, "simulated": True}
RULE = {
    "rule": "rank",
    "max_kmers": 400,
    "min_recurrence": 0.05,
    "min_presence": 0.7,
    "min_variation": 1,
}


@dataclass
class Simulated:
    counts: np.ndarray
    depths: np.ndarray
    k: int = 15
    min_abundance: int = 4

    @classmethod
    def draw(cls, seed, depth_ratio=1, fold_change=1):
        """Skewed expression, much of it near the floor, with Poisson and biological variation."""
        rng = np.random.default_rng(seed)
        relative = rng.uniform(1, 1.2, N) * np.where(TRUTH == "poor", depth_ratio, 1)
        means = rng.lognormal(0.5, 1.5, (20_000, 1)) * rng.lognormal(0, 0.3, (20_000, N))
        means[:300, TRUTH == "poor"] *= fold_change
        counts = rng.poisson(means * relative).astype(np.uint32)
        return cls(counts * (counts >= 4), counts.sum(axis=0))

    def rows(self, min_recurrence, share):
        yield (
            np.arange(len(self.counts), dtype=np.uint64) << 2,
            self.counts,
        )  # ending in A: canonical

    def fetch(self, codes):
        return self.counts[codes >> 2].T


@pytest.fixture
def select(tmp_path):
    def run(counts, seed=1, **rule):
        table = pd.DataFrame({"sample": [f"s{n}" for n in range(N)], "truth": TRUTH, "cohort": "c"})
        table["patient"] = table["sample"]
        training = Cohort(table, {"kmers": Layer.of(np.empty((N, 0)), "kmers")})
        cv = {"outer": 4, "inner": 3, "repeats": 1, "folds": None}
        plan = Plan.make(table, Classification(["other", "poor"], {}), cv, seed, "")
        select_for_plan(RULE | rule, plan, training, counts, tmp_path, threads=1)
        return plan, with_selected_kmers(training, tmp_path)

    return run


def auc(plan, training):
    predictions = cross_validate(METHOD, plan, training, 1)["predictions"]
    return estimate(predictions, plan.task.classes)[0].set_index("metric")["value"]["roc_auc"]


def test_planted_k_mers_predict(select):
    assert auc(*select(Simulated.draw(0, fold_change=2))) > 0.95


def test_random_labels_score_at_chance_and_the_union_of_lists_would_not(select):
    assert np.mean(
        [auc(*select(Simulated.draw(seed), seed)) for seed in range(10)]
    ) == pytest.approx(0.5, abs=0.1)
    plan, training = select(Simulated.draw(0))
    layer = training.layers["kmers"]
    everything = dict.fromkeys(layer.lists.columns, np.arange(len(layer.features)))
    training.layers["kmers"] = replace(layer, lists=replace(layer.lists, columns=everything))
    assert auc(plan, training) > 0.9


def test_depth_alone_scores_at_chance_by_default_but_not_by_the_paper_s_rule(select):
    draws = [Simulated.draw(seed, depth_ratio=2) for seed in range(10)]
    assert np.mean([auc(*select(counts)) for counts in draws]) == pytest.approx(0.5, abs=0.1)
    plan, training = select(draws[0], rule="paper")
    assert auc(plan, training) > 0.95
    notes = Notes()
    review_depths(training, draws[0].depths, "paper", notes)
    assert "depth differs by class" in notes.messages[0][1]
    training.table[ORIGIN] = '{"column": 0, "summed": true}'
    with pytest.raises(InputError, match="Give each sample's total as the layer's `depth`"):
        review_depths(training, draws[0].depths, "rank", notes)


def test_a_training_set_outside_the_plan_gets_no_list(select):
    _, training = select(Simulated.draw(0))
    with pytest.raises(ValueError, match="not in the plan"):
        training.layers["kmers"].for_training(training.data.samples[1:])


def test_counts_are_thinned_to_the_least_training_depth_and_floored():
    counts = [[3, 4, 8000], [3, 4, 16_000]]
    layer = Layer.of(counts, "kmers", depth=[100, 200], features=["AAC", "AAG", "ACC"])
    fitted = Normaliser.fit(replace(layer, lists=KmerLists({}, 4, normalised=True)))
    np.testing.assert_allclose(
        2 ** fitted.transform(layer) - 1, [[0, 4, 8000], [0, 0, 8000]], rtol=0.03
    )
    raw = Normaliser.fit(replace(layer, lists=KmerLists({}, 4, normalised=False)))
    assert raw.transform(layer).tolist() == [[0, 4, 8000], [0, 4, 16_000]]


def test_a_shallower_sample_is_flagged(select):
    plan, training = select(Simulated.draw(0, fold_change=2))
    model, X = fit_final(METHOD, plan, training), training.data[np.arange(2)]
    X.layers["kmers"].depth[1] *= 0.8
    flags = score(model.classifier, model.classes, X)["flags"]
    assert ["shallower than any" in flag for flag in flags] == [False, True]
