"""One pass over a cohort's k-mers that gives every training set a list of its own."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from leukoflow.errors import InputError
from leukoflow.kmers.selection_rules import score_by_paper, score_by_rank
from leukoflow.kmers.thinning import thin
from leukoflow.kmers.threads import LOG_SECONDS, map_in_order

logger = logging.getLogger(__name__)


class Counts(Protocol):
    """K-mer counts of some samples, too many to hold in memory."""

    k: int
    min_abundance: int
    depths: np.ndarray

    def rows(
        self, min_recurrence: int, share: tuple[int, int]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks of codes and their k-mers x samples counts: the i-th of n shares of all."""

    def fetch(self, codes: np.ndarray) -> np.ndarray:
        """Samples x k-mers."""


@dataclass(frozen=True)
class KmerList:
    """A training set's k-mers, best first, each with the class that chose it and its score."""

    codes: np.ndarray
    classes: np.ndarray
    scores: np.ndarray


def least_samples(min_recurrence: float, n_samples: int) -> int:
    """`min_recurrence` as a number of samples: it is a share if below 1."""
    needed = min_recurrence * n_samples if min_recurrence < 1 else min_recurrence
    return max(math.ceil(round(needed, 9)), 1)  # 0.07 x 100 is not quite 7


class _Tally:
    """The best k-mers so far of some training sets that read the same counts."""

    def __init__(
        self, labels: np.ndarray, sets: list[np.ndarray], settings: dict[str, Any]
    ) -> None:
        members = np.zeros((len(labels), len(sets)))
        for column, rows in enumerate(sets):
            members[rows, column] = 1
        sizes = np.eye(labels.max() + 1)[labels].T @ members
        recurrence = np.array(
            [least_samples(settings["min_recurrence"], len(rows)) for rows in sets]
        )
        self.design = labels.astype(np.int64), members, sizes, recurrence
        shape = len(sets), len(sizes), max(1, settings["max_kmers"] // len(sizes))
        self.scores, self.codes = np.full(shape, -np.inf), np.zeros(shape, np.uint64)
        self.passed = np.zeros((3, len(sets)), np.int64)  # how many k-mers each filter let through
        self.settings = settings

    def add(self, codes: np.ndarray, counts: np.ndarray) -> None:
        arguments = codes, counts, *self.design, self.scores, self.codes, self.passed
        if self.settings["rule"] == "rank":
            score_by_rank(*arguments)
        else:
            limits = (float(self.settings[key]) for key in ("min_presence", "min_variation"))
            score_by_paper(*arguments, *limits)


def select_kmers(
    counts: Counts,
    labels: np.ndarray,
    seeds: np.ndarray,
    training_sets: list[np.ndarray],
    settings: dict[str, Any],
    threads: int = 1,
) -> list[KmerList]:
    """A list for each training set (sample numbers), which no other sample has any say in.

    `seeds` are the samples' for thinning. `settings` are `kmer_selection`'s, and `min_recurrence`.
    """
    # The rank rule thins to a set's least depth. Few samples are the shallowest of any set.
    by_depth = defaultdict(list)
    for number, rows in enumerate(training_sets):
        by_depth[counts.depths[rows].min() if settings["rule"] == "rank" else 0].append(number)
    needed = [least_samples(settings["min_recurrence"], len(rows)) for rows in training_sets]

    def scan(part: int) -> list[_Tally]:
        groups = ([training_sets[number] for number in own] for own in by_depth.values())
        tallies = [_Tally(labels, group, settings) for group in groups]
        done, logged_at = 0, time.monotonic()
        for codes, block in counts.rows(min(needed), (part, threads)):
            for depth, tally in zip(by_depth, tallies, strict=True):
                shares = depth / counts.depths
                tally.add(
                    codes,
                    thin(codes, block, shares, seeds, counts.min_abundance) if depth else block,
                )
            done += len(codes)
            if time.monotonic() > logged_at + LOG_SECONDS:
                logged_at = time.monotonic()
                logger.info("Thread %d of %d has scored %d k-mers.", part + 1, threads, done)
        return tallies

    lists = {}
    per_thread = map_in_order(scan, range(threads), threads, "Selecting")
    for numbers, *parts in zip(by_depth.values(), *per_thread, strict=True):
        for column, number in enumerate(numbers):
            funnel = np.sum([part.passed[:, column] for part in parts], axis=0)
            size = len(training_sets[number])
            _check_funnel(funnel, size, needed[number], counts.min_abundance, settings)
            scores = np.hstack([part.scores[column] for part in parts])
            codes = np.hstack([part.codes[column] for part in parts])
            lists[number] = _best(scores, codes, scores.shape[1] // threads)
    return [lists[number] for number in range(len(training_sets))]


def _best(scores: np.ndarray, codes: np.ndarray, per_class: int) -> KmerList:
    """From classes x candidates. A k-mer that two classes chose goes to the higher score."""
    top = np.lexsort((codes, scores))[:, -per_class:]
    classes = np.repeat(np.arange(len(top)), per_class)
    scores, codes = (np.take_along_axis(array, top, axis=1).ravel() for array in (scores, codes))
    order = np.lexsort((codes, scores))[::-1]
    order = order[np.isfinite(scores[order])]
    order = order[np.sort(np.unique(codes[order], return_index=True)[1])]
    return KmerList(codes[order], classes[order], scores[order])


def _check_funnel(
    funnel: np.ndarray, size: int, recurrence: int, min_abundance: int, settings: dict[str, Any]
) -> None:
    """Say which filter removed the last k-mers of a training set."""
    floor = ", at the least depth," if settings["rule"] == "rank" else ""
    filters = [
        (
            "recurrence",
            f"occurs at least {min_abundance} times{floor} in {recurrence} or more samples",
            "Lower `kmers.min_recurrence` or `kmers.min_abundance`, or leave out shallow samples",
        )
    ]
    if settings["rule"] == "rank":
        filters.append(("rank", "differs between the classes", "Check that the reads differ"))
    else:
        remedy = "Lower `kmer_selection.{}`, or use `rule: rank`"
        presence, variation = settings["min_presence"], settings["min_variation"]
        filters += [
            ("presence", f"is in {presence:.0%} of a class", remedy.format("min_presence")),
            ("variation", f"has a variation of {variation}", remedy.format("min_variation")),
        ]
    for position, (name, demand, remedy) in enumerate(filters):
        if not funnel[position]:
            tried = f"of the {funnel[position - 1]:,} k-mers left, none" if position else "no k-mer"
            raise InputError(
                f"The {name} filter leaves no k-mer in a training set of {size} samples: {tried} "
                f"{demand}. {remedy}."
            )
