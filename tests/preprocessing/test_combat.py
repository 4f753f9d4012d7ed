import numpy as np
import pandas as pd
import pytest

from leukoflow.preprocessing.combat import ComBat


def load(reference, name):
    table = pd.read_csv(reference / f"combat_{name}.tsv", sep="\t")
    return table.drop(columns="batch").to_numpy(), table["batch"].to_numpy()


def corrected(X, batch, as_sva=False):
    return ComBat(as_sva).fit(X, batch=batch).transform(X, batch=batch)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_equals_sva(reference, dtype):
    X, batch = load(reference, "complete_input")
    expected, _ = load(reference, "complete_sva")
    assert np.abs(expected - X).max() > 1
    np.testing.assert_allclose(corrected(X.astype(dtype), batch, as_sva=True), expected, atol=1e-4)


def test_follows_sva_with_missing_values(reference):
    """With any gap sva divides the pooled variance by n - 1, not n, which widens it by 3% here."""
    X, batch = load(reference, "gaps_input")
    expected, _ = load(reference, "gaps_sva")
    found = corrected(X, batch, as_sva=True)
    assert np.array_equal(np.isnan(found), np.isnan(X))
    n = (~np.isnan(X)).sum(axis=0)
    centre = np.average(
        [np.nanmean(X[batch == name], axis=0) for name in "abc"], weights=[9, 6, 4], axis=0
    )
    widened = centre + (found - centre) * np.sqrt(n / (n - 1))
    np.testing.assert_allclose(widened[:, 1:], expected[:, 1:], atol=0.01)


def test_held_out_samples_get_the_frozen_correction():
    rng = np.random.default_rng(0)
    batch = np.tile(["a", "b"], 100)
    X = rng.normal(size=(200, 300)) + (batch == "b")[:, None] * rng.normal(2, 1, 300)
    combat = ComBat().fit(X[:150], batch=batch[:150])
    held_out = combat.transform(X[150:], batch=batch[150:])
    assert np.abs(held_out[::2].mean(axis=0) - held_out[1::2].mean(axis=0)).mean() < 0.35
    assert np.array_equal(combat.transform(X[[160]], batch=batch[[160]])[0], held_out[10])


def test_unseen_unknown_and_single_sample_batches_are_flagged_and_left_alone(reference):
    X, batch = load(reference, "complete_input")
    batch[0], batch[1] = "alone", ""
    combat = ComBat().fit(X, batch=batch)
    new = np.array(["alone", "", "unseen", "a"])
    assert combat.uncorrected(new).tolist() == [True, True, True, False]
    assert (combat.transform(X[:4], batch=new) == X[:4]).all(axis=1).tolist() == [1, 1, 1, 0]


def test_one_batch_changes_and_flags_nothing():
    X, batch = np.random.default_rng(0).normal(size=(6, 4)), np.full(6, "a")
    combat = ComBat().fit(X, batch=batch)
    assert np.array_equal(combat.transform(X, batch=batch), X)
    assert not combat.uncorrected(["b"]).any()


@pytest.mark.parametrize("seed", range(40))
def test_awkward_input_gives_no_new_nan(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (rng.integers(4, 12), rng.integers(1, 6))) * 0.1
    X[rng.random(X.shape) < 0.15] = np.nan
    X = np.hstack([X, X[:, :1]])  # equal features leave the priors without width
    assert np.array_equal(
        np.isfinite(corrected(X, rng.choice(["a", "b", "c"], len(X)))), ~np.isnan(X)
    )


def test_infinity_is_refused():
    with pytest.raises(ValueError, match="infinite"):
        ComBat().fit([[np.inf], [1], [2], [3]], batch=list("aabb"))


def test_the_default_removes_real_batch_effects_as_well_as_sva():
    rng = np.random.default_rng(0)
    batch, clean = np.repeat([0, 1, 2], 25), rng.normal(size=(75, 200))
    X = clean + rng.normal(size=(3, 200))[batch]
    ours, sva = (np.var(corrected(X, batch, flag) - clean, axis=0).mean() for flag in (False, True))
    assert ours <= sva < 0.1 * np.var(X - clean, axis=0).mean()
