"""Thinning k-mer counts to a common depth, as if fewer reads had been sequenced.

Scaling is not enough, even with the abundance floor scaled too: a shallow sample's counts are
noisier, so they cross any floor more often, and a classifier can read depth from that.
"""

import numpy as np

from leukoflow.kmers.native import inline, kernel, u64

_NORMAL_FROM = 30  # expected successes, from which a binomial is drawn as a normal


@kernel
def thin(
    codes: np.ndarray, counts: np.ndarray, shares: np.ndarray, seeds: np.ndarray, min_abundance: int
) -> np.ndarray:
    """Keep each occurrence with its sample's share as chance; then apply the abundance floor.

    `counts` is k-mers x samples. A draw depends on the k-mer, the sample and the share alone.
    """
    thinned = np.zeros(counts.shape, np.uint32)
    # Whichever of keeping and losing is rarer takes fewer steps to draw.
    chances = np.maximum(np.minimum(shares, 1 - shares), 0)
    log_misses, odds = np.log1p(-chances), chances / (1 - chances)
    for row in range(len(codes)):
        for sample in range(len(shares)):
            count = np.int64(counts[row, sample])
            if count >= min_abundance:
                noise = _mix(_mix(codes[row]) + seeds[sample])
                rare = _binomial(count, chances[sample], log_misses[sample], odds[sample], noise)
                kept = rare if shares[sample] < 0.5 else count - rare
                thinned[row, sample] = kept if kept >= min_abundance else 0
    return thinned


@inline
def _binomial(n: int, chance: float, log_miss: float, odds: float, noise: int) -> int:
    if n * chance >= _NORMAL_FROM:
        normal = np.sqrt(-2 * np.log(_uniform(noise))) * np.cos(2 * np.pi * _uniform(_mix(noise)))
        return min(max(round(n * chance + normal * np.sqrt(n * chance * (1 - chance))), 0), n)
    drawn, mass, left = 0, np.exp(n * log_miss), _uniform(noise)
    while left > mass > 0:
        left -= mass
        mass *= odds * (n - drawn) / (drawn + 1)
        drawn += 1
    return min(drawn, n)


@inline
def _mix(word: int) -> int:
    """The finaliser of SplitMix64."""
    word = (word ^ (word >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> u64(27))) * u64(0x94D049BB133111EB)
    return word ^ (word >> u64(31))


@inline
def _uniform(word: int) -> float:
    return ((word >> u64(12)) + 0.5) / 2**52
