"""The stored counts of many samples, as selection reads them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from filecmp import cmp
from itertools import combinations
from os import PathLike

import numpy as np

from leukoflow.errors import InputError
from leukoflow.kmers.merge import stream_rows
from leukoflow.kmers.store import SampleCounts


class CohortCounts:
    def __init__(self, paths: Sequence[str | PathLike[str]], k: int, min_abundance: int) -> None:
        self.paths = paths
        self.samples = [SampleCounts(path) for path in paths]
        self.k, self.min_abundance = k, min_abundance
        for sample in self.samples:
            # Snakemake keeps an old output whose input has gone.
            if (sample.k, sample.min_abundance) != (k, min_abundance):
                raise InputError(
                    f"{sample.path} was counted with k {sample.k} and min_abundance "
                    f"{sample.min_abundance}, and its reads are gone. Restore either."
                )
        self.depths = np.array([sample.depth for sample in self.samples])

    def rows(
        self, min_recurrence: int, share: tuple[int, int]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return stream_rows(self.paths, min_recurrence, share)

    def fetch(self, codes: np.ndarray) -> np.ndarray:
        return np.stack([sample.fetch(codes) for sample in self.samples])

    def copies(self) -> list[tuple[int, int]]:
        """Pairs of samples whose counts are identical, so that their reads are the same."""
        alike = defaultdict(list)
        for number, sample in enumerate(self.samples):
            alike[sample.depth, sample.solid].append(number)
        pairs = (pair for numbers in alike.values() for pair in combinations(numbers, 2))
        return [(a, b) for a, b in pairs if cmp(self.paths[a], self.paths[b], shallow=False)]
