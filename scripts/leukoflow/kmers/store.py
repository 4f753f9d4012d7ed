"""One sample's counts on disk: a block per partition, sorted by key."""

from collections.abc import Iterable
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np

from leukoflow.kmers.blockfile import BlockFile, Packed, write_blocks
from leukoflow.kmers.codes import as_codes, canonical
from leukoflow.kmers.keys import keys_of
from leukoflow.kmers.native import kernel
from leukoflow.kmers.superkmers import PARTITION_SHIFT, records_of

_KIND = b"LFCOUNTS"
_SPAN_ENTRIES = 1 << 15  # Reading this many entries takes about as long as asking for a read.


def write_counts(out: Path, partitions: Iterable[Packed], **facts: int) -> None:
    """`facts` are the attributes of `SampleCounts`, bar `solid`."""
    write_blocks(out, _KIND, {name: int(value) for name, value in facts.items()}, partitions)


def spans(sizes: np.ndarray, limit: int) -> list[tuple[int, int]]:
    """Cut the partitions into runs, each of less than `limit` entries plus its last partition."""
    labels = (np.cumsum(sizes) - sizes) // limit
    edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(sizes)]
    return list(pairwise(edges))


class SampleCounts(BlockFile):
    """The k-mers of a sample that occur at least `min_abundance` times: `solid` of them.

    `depth` counts every window of k valid bases, whether its k-mer was kept or not.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        super().__init__(path, _KIND)
        self.k: int = self.facts["k"]
        self.min_abundance: int = self.facts["min_abundance"]
        self.reads: int = self.facts["reads"]
        self.bases: int = self.facts["bases"]
        self.depth: int = self.facts["depth"]
        self.solid = int(self.bounds[-1])

    def fetch(self, codes: np.ndarray) -> np.ndarray:
        """The counts of these k-mers, 0 where absent. Reads only the parts that could hold them."""
        codes = canonical(as_codes(codes), self.k)
        partitions = (records_of(codes, self.k)[:, 1] >> PARTITION_SHIFT).astype(np.uint16)
        order = np.argsort(partitions, kind="stable")
        partitions, wanted = partitions[order], keys_of(codes[order], self.k)
        result = np.zeros(len(codes), np.uint32)
        edges = np.searchsorted(partitions, np.arange(len(self.bounds)))
        for first, end in spans(np.diff(self.bounds), _SPAN_ENTRIES):
            if edges[first] < edges[end]:
                asked = slice(edges[first], edges[end])
                bounds = self.bounds[first : end + 1] - self.bounds[first]
                result[order[asked]] = _search(
                    *self.read(first, end), bounds, partitions[asked] - first, wanted[asked]
                )
        return result


@kernel
def _search(
    keys: np.ndarray, counts: np.ndarray, bounds: np.ndarray, blocks: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    found = np.zeros(len(wanted), np.uint32)
    for i in range(len(wanted)):
        first, end = bounds[blocks[i]], bounds[blocks[i] + 1]
        at = first + np.searchsorted(keys[first:end], wanted[i])
        if at < end and keys[at] == wanted[i]:
            found[i] = counts[at]
    return found
