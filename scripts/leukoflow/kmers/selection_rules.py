"""Scoring k-mers for many training sets at once. They share one sort of each row.

Arrays end in the training sets, so that the innermost loops vectorise. A training set's score reads
its own members alone: other samples have the weight 0, and add exactly nothing.
"""

import numpy as np

from leukoflow.kmers.native import inline, kernel

_SAMPLE_BITS = 24


@kernel
def score_by_rank(
    codes: np.ndarray,
    counts: np.ndarray,
    labels: np.ndarray,
    members: np.ndarray,
    sizes: np.ndarray,
    recurrence: np.ndarray,
    top_scores: np.ndarray,
    top_codes: np.ndarray,
    passed: np.ndarray,
) -> None:
    """Offer each class its Wilcoxon z against the rest."""
    n_classes, n_sets = sizes.shape
    totals = sizes.sum(axis=0)
    values, samples = np.empty(len(labels)), np.empty(len(labels), np.int64)
    midranks, group = np.empty(n_sets), np.empty_like(sizes)
    seen, ties, mass = np.empty(n_sets), np.empty(n_sets), np.empty(n_sets)
    nonzero, rank_sums, masses = np.empty_like(sizes), np.empty_like(sizes), np.empty_like(sizes)
    for row in range(len(codes)):
        n = _sort_nonzero(counts[row], values, samples)
        seen[:], ties[:], mass[:], nonzero[:], rank_sums[:], masses[:] = 0, 0, 0, 0, 0, 0
        end = n
        while end:  # from the largest value down, a run of equal values at a time
            start, value = end - 1, values[end - 1]
            while start and values[start - 1] == value:
                start -= 1
            group[:] = 0
            for place in range(start, end):
                sample = samples[place]
                label = labels[sample]
                for t in range(n_sets):
                    group[label, t] += members[sample, t]
            for t in range(n_sets):
                size = 0.0
                for c in range(n_classes):
                    size += group[c, t]
                midranks[t] = seen[t] + (size + 1) / 2
                seen[t] += size
                ties[t] += size * size * size - size
                mass[t] += size * value
            for c in range(n_classes):
                for t in range(n_sets):
                    nonzero[c, t] += group[c, t]
                    rank_sums[c, t] += group[c, t] * midranks[t]
                    masses[c, t] += group[c, t] * value
            end = start

        for t in range(n_sets):
            if seen[t] < recurrence[t]:
                continue
            passed[0, t] += 1
            total, zeros = totals[t], totals[t] - seen[t]
            spread = total + 1 - (ties[t] + zeros**3 - zeros) / (total * (total - 1))
            differs = False
            for c in range(n_classes):
                own, rest = sizes[c, t], total - sizes[c, t]
                rank_sum = rank_sums[c, t] + (own - nonzero[c, t]) * (seen[t] + total + 1) / 2
                lead = own * (total + 1) / 2 - rank_sum
                # Of two classes, what is low in one is on the other's list already.
                if lead > 0 or (lead < 0 and n_classes > 2):
                    differs = True
                    z = abs(lead) / np.sqrt(own * rest * spread / 12)
                    if z + 1e-6 >= top_scores[t, c, 0]:
                        # Small cohorts tie often; then the larger relative difference wins.
                        inside, outside = masses[c, t] / own, (mass[t] - masses[c, t]) / rest
                        effect = abs(inside - outside) / (inside + outside + 1)
                        _offer(top_scores[t, c], top_codes[t, c], z + 1e-6 * effect, codes[row])
            passed[1, t] += differs


@kernel
def score_by_paper(
    codes: np.ndarray,
    counts: np.ndarray,
    labels: np.ndarray,
    members: np.ndarray,
    sizes: np.ndarray,
    recurrence: np.ndarray,
    top_scores: np.ndarray,
    top_codes: np.ndarray,
    passed: np.ndarray,
    min_presence: float,
    min_variation: float,
) -> None:
    """Offer each class the k-mers that pass the presence and variation filters, on raw counts."""
    n_classes, n_sets = sizes.shape
    totals = sizes.sum(axis=0)
    values, samples = np.empty(len(labels)), np.empty(len(labels), np.int64)
    sides = np.empty((2, len(labels)))  # a class's non-zero counts, and the rest's
    seen, nonzero = np.empty(n_sets), np.empty_like(sizes)
    for row in range(len(codes)):
        n = _sort_nonzero(counts[row], values, samples)
        seen[:], nonzero[:] = 0, 0
        for sample in samples[:n]:
            label = labels[sample]
            for t in range(n_sets):
                seen[t] += members[sample, t]
                nonzero[label, t] += members[sample, t]

        for t in range(n_sets):
            if seen[t] < recurrence[t]:
                continue
            present = varies = False
            for c in range(n_classes):
                own, rest = sizes[c, t], totals[t] - sizes[c, t]
                own_share, rest_share = nonzero[c, t] / own, (seen[t] - nonzero[c, t]) / rest
                if max(own_share, rest_share) < min_presence:
                    continue
                present, n_own, n_rest = True, 0, 0
                for place in range(n):
                    sides[0, n_own] = sides[1, n_rest] = values[place]
                    member, is_own = members[samples[place], t] > 0, labels[samples[place]] == c
                    n_own += member & is_own
                    n_rest += member & (not is_own)
                inside = _trimmed_mean(sides[0, :n_own], int(own))
                outside = _trimmed_mean(sides[1, :n_rest], int(rest))
                if inside > outside or (inside < outside and n_classes > 2):
                    gap = abs(inside - outside)
                    if gap / (inside + outside) >= min_variation:
                        varies = True
                        # Most that pass have a variation of 1; then presence and level decide.
                        score = gap / (inside + outside) + 1e-4 * abs(own_share - rest_share)
                        score += 1e-9 * np.log1p(gap)
                        _offer(top_scores[t, c], top_codes[t, c], score, codes[row])
            passed[0, t] += 1
            passed[1, t] += present
            passed[2, t] += varies


@inline
def _sort_nonzero(counts: np.ndarray, values: np.ndarray, samples: np.ndarray) -> int:
    """List the non-zero counts, ascending, with their samples; return how many."""
    n = 0
    for sample in range(len(counts)):
        samples[n] = np.int64(counts[sample]) << _SAMPLE_BITS | sample
        n += counts[sample] > 0
    samples[:n].sort()
    for place in range(n):
        values[place] = samples[place] >> _SAMPLE_BITS
        samples[place] &= (1 << _SAMPLE_BITS) - 1
    return n


@inline
def _trimmed_mean(nonzero: np.ndarray, size: int) -> float:
    """The mean of a class's counts below its third quartile, from its sorted non-zero ones."""
    zeros = size - len(nonzero)
    quartile = 3 * size // 4 - zeros
    if quartile < 0:
        return 0.0
    kept, total = 0, 0.0
    while nonzero[kept] < nonzero[quartile]:
        total += nonzero[kept]
        kept += 1
    # Where no count is below the quartile, most are equal to it.
    return total / (kept + zeros) if kept + zeros else nonzero[quartile]


@inline
def _offer(scores: np.ndarray, codes: np.ndarray, score: float, code: int) -> None:
    """Keep the best in a heap whose root is the worst. Of equal scores the larger code wins."""
    if (score, code) <= (scores[0], codes[0]):
        return
    at = 0
    while 2 * at + 1 < len(scores):
        child, other = 2 * at + 1, min(2 * at + 2, len(scores) - 1)
        if (scores[other], codes[other]) < (scores[child], codes[child]):
            child = other
        if (score, code) <= (scores[child], codes[child]):
            break
        scores[at], codes[at] = scores[child], codes[child]
        at = child
    scores[at], codes[at] = score, code
