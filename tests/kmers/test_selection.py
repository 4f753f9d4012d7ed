from dataclasses import dataclass

import numpy as np
import pytest
from scipy.stats import binom, mannwhitneyu, norm

from leukoflow.errors import InputError
from leukoflow.kmers.selection import least_samples, select_kmers
from leukoflow.kmers.thinning import thin

SEEDS = np.arange(24, dtype=np.uint64)
SETTINGS = {
    "rule": "rank",
    "max_kmers": 6000,
    "min_recurrence": 0.2,
    "min_presence": 0.7,
    "min_variation": 1,
}


@dataclass
class InMemory:
    """K-mers x samples; a k-mer's code is its row."""

    counts: np.ndarray
    depths: np.ndarray
    min_abundance: int = 4

    def rows(self, min_recurrence, share):
        codes = np.flatnonzero((self.counts > 0).sum(axis=1) >= min_recurrence)
        for block in np.array_split(codes, 7)[share[0] :: share[1]]:
            yield block.astype(np.uint64), self.counts[block]


def simulate(n_classes, seed=0, n=24):
    """With ties, zeros, and counts on either side of the floor."""
    rng = np.random.default_rng(seed)
    labels, depths = np.arange(n) % n_classes, rng.choice([1000, 1500, 2000], n)
    means = rng.lognormal(1, 1, (400, n_classes)) * (rng.random((400, n_classes)) < 0.8)
    counts = rng.poisson(means[:, labels] * depths / 1000).astype(np.uint32)
    counts[counts < 4] = 0
    sets = [np.flatnonzero(depths > 1000), np.arange(3, n), np.arange(n)]
    return InMemory(counts, depths), labels, sets


def as_dict(chosen):
    return dict(zip(chosen.codes.tolist(), chosen.scores.tolist(), strict=True))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_rank_scores_equal_scipy_on_each_training_set(n_classes):
    source, labels, sets = simulate(n_classes)
    for rows, chosen in zip(sets, select_kmers(source, labels, SEEDS, sets, SETTINGS), strict=True):
        shares = source.depths[rows].min() / source.depths
        values = thin(np.arange(400, dtype=np.uint64), source.counts, shares, SEEDS, 4)[:, rows]
        codes = np.flatnonzero((values > 0).sum(axis=1) >= np.ceil(0.2 * len(rows)))
        p_values = [
            mannwhitneyu(
                values[codes][:, own],
                values[codes][:, ~own],
                axis=1,
                use_continuity=False,
                method="asymptotic",
            ).pvalue
            for own in (labels[rows] == c for c in range(n_classes))
        ]
        scores = zip(codes.tolist(), norm.isf(np.min(p_values, axis=0) / 2), strict=True)
        assert as_dict(chosen) == pytest.approx({code: z for code, z in scores if z > 0}, abs=2e-6)


def trimmed_mean(counts):
    quartile = np.sort(counts)[3 * len(counts) // 4]
    return counts[counts < quartile].mean() if (counts < quartile).any() else quartile


@pytest.mark.parametrize(("n_classes", "min_variation"), [(2, 1), (2, 0.4), (3, 1)])
def test_the_paper_rule_equals_its_plain_definition(n_classes, min_variation):
    source, labels, sets = simulate(n_classes)
    settings = SETTINGS | {"rule": "paper", "min_variation": min_variation}

    def passes(counts, own):
        inside, outside = trimmed_mean(counts[own]), trimmed_mean(counts[~own])
        present = max((counts[own] > 0).mean(), (counts[~own] > 0).mean()) >= 0.7
        return (
            present
            and inside != outside
            and abs(inside - outside) / (inside + outside) >= min_variation
        )

    for rows, chosen in zip(sets, select_kmers(source, labels, SEEDS, sets, settings), strict=True):
        expected = {
            code
            for code, counts in enumerate(source.counts[:, rows].astype(float))
            if (counts > 0).mean() >= 0.2
            and any(passes(counts, labels[rows] == c) for c in range(n_classes))
        }
        assert len(expected) > 20
        assert set(as_dict(chosen)) == expected


@pytest.mark.parametrize("rule", ["rank", "paper"])
def test_the_cap_is_shared_equally_and_threads_do_not_matter(rule):
    source, labels, sets = simulate(2)
    every = select_kmers(source, labels, SEEDS, sets, SETTINGS | {"rule": rule})[-1]
    best = np.concatenate([every.codes[every.classes == c][:10] for c in (0, 1)])
    for threads in (1, 3):
        capped = select_kmers(
            source, labels, SEEDS, sets, SETTINGS | {"rule": rule, "max_kmers": 20}, threads
        )[-1]
        assert sorted(capped.codes) == sorted(best)
    favoured = source.counts[best[:10]]
    assert (favoured[:, labels == 0].sum(axis=1) > favoured[:, labels == 1].sum(axis=1)).all()


@pytest.mark.parametrize("rule", ["rank", "paper"])
def test_samples_outside_a_training_set_have_no_say_in_its_list(rule):
    source, labels, sets = simulate(3)
    settings = SETTINGS | {"rule": rule, "max_kmers": 60}
    before = select_kmers(source, labels, SEEDS, sets[1:], settings)
    source.counts[:, :3] = np.random.default_rng(1).integers(4, 99, (400, 3))
    source.depths[:3], labels[:3] = 700, [1, 2, 0]
    after = select_kmers(source, labels, SEEDS, sets[1:], settings)
    assert as_dict(before[0]) == as_dict(after[0])
    assert as_dict(before[1]) != as_dict(after[1])


@pytest.mark.parametrize(
    ("row", "changes", "message"),
    [
        ([9, 0, 0, 0, 0, 0, 0, 0], {}, "recurrence filter .* 8 samples: no k-mer .* in 2 or more"),
        ([9] * 8, {}, "rank filter .* of the 1 k-mers left"),
        ([9, 9, 9, 0, 0, 0, 0, 0], {"rule": "paper"}, "presence filter .*min_presence"),
        ([9, 8, 7, 6, 5, 4, 5, 6], {"rule": "paper"}, "variation filter .*min_variation"),
    ],
)
def test_the_filter_that_leaves_nothing_is_named(row, changes, message):
    source = InMemory(np.array([row], np.uint32), np.full(8, 100))
    with pytest.raises(InputError, match=message):
        select_kmers(source, np.arange(8) % 2, SEEDS[:8], [np.arange(8)], SETTINGS | changes)


def test_recurrence_is_a_share_or_a_count():
    assert [least_samples(value, 100) for value in (0, 0.07, 0.071, 1, 3)] == [1, 7, 8, 1, 3]


@pytest.mark.parametrize(
    ("count", "share"), [(9, 0.5), (40, 0.2), (40, 0.9), (90, 0.4), (10**6, 0.3), (7, 1)]
)
def test_thinning_is_binomial_and_independent_between_samples(count, share):
    codes, counts = np.arange(40_000, dtype=np.uint64), np.full((40_000, 2), count, np.uint32)
    thinned = thin(codes, counts, np.full(2, float(share)), SEEDS[:2], 1).astype(float)
    levels = np.unique(thinned)
    found = np.searchsorted(np.sort(thinned[:, 0]), levels, side="right") / len(codes)
    np.testing.assert_allclose(found, binom.cdf(levels, count, share), atol=0.012)
    assert abs(np.cov(thinned.T)[0, 1]) <= 0.02 * thinned.var()
