"""The built-in engine: exact canonical counts of one sample, in bounded memory.

The reads are cut into super-k-mers, which are spilled in groups; then each group is counted.
"""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from leukoflow.errors import InputError
from leukoflow.kmers.blockfile import Packed
from leukoflow.kmers.keys import MAX_COUNT
from leukoflow.kmers.reads import Consumer, consume_reads
from leukoflow.kmers.spill import RECORD_BYTES, Spill
from leukoflow.kmers.store import SampleCounts, write_counts
from leukoflow.kmers.superkmers import GROUP_SHIFT, GROUPS, PARTITION_SHIFT, PARTITIONS, cut_reads
from leukoflow.kmers.tally import tally
from leukoflow.kmers.threads import map_in_order

logger = logging.getLogger(__name__)

_BASE_MB = 350  # Python, Numba and its compiler, with room for the caller's own imports
_THREAD_MB = 50  # the least that a thread can work in


@dataclass(frozen=True)
class Budget:
    """How memory is spent. None of it changes the result."""

    threads: int
    page: int  # records that each thread holds per group before it writes them
    batch: int  # records that each thread counts at once

    @classmethod
    def of(cls, files: Sequence[str], min_abundance: int, threads: int, mem_mb: int) -> "Budget":
        if min_abundance < 1:
            raise InputError(f"min_abundance is {min_abundance}. Choose 1 or more.")
        if mem_mb < (least := _BASE_MB + _THREAD_MB):
            raise InputError(f"mem_mb is {mem_mb}. Counting k-mers needs at least {least}.")
        threads = max(1, min(threads, (mem_mb - _BASE_MB) // _THREAD_MB))
        share = (mem_mb - _BASE_MB) * 10**6 // threads
        # Large pages suit the disk, but a small sample should not pay for touching their memory.
        size = sum(path.stat().st_size for path in map(Path, files) if path.is_file())
        page_bytes = min(max(size >> 12, 1 << 12), 1 << 19, share // 8 // GROUPS)
        # A record is held twice, and at worst all of its k-mers are kept, sorted and packed.
        record_bytes = 3 * RECORD_BYTES + 400 // min_abundance
        return cls(
            threads,
            page=page_bytes // 4096 * 4096 // RECORD_BYTES,
            batch=share // 2 // record_bytes,
        )


@contextmanager
def spilling(budget: Budget, out: Path, scratch: str | None) -> Iterator[Spill]:
    """A spill by group. A disk that fails meanwhile is reported as something to mend."""
    try:
        with closing(Spill(GROUPS, GROUP_SHIFT, budget.page, scratch)) as spill:
            yield spill
    except OSError as error:
        raise InputError(
            f"Cannot write {out}, or the scratch files in {scratch or tempfile.gettempdir()} "
            f"({error}). Free some space, or choose another folder; scratch takes about 1.3 bytes "
            "per base."
        ) from None


def count_sample(
    files: Sequence[str],
    out: Path,
    *,
    k: int,
    min_abundance: int,
    threads: int,
    mem_mb: int,
    scratch: str | None,
) -> None:
    """Count the k-mers of all the files together, and store those that reach `min_abundance`."""
    budget = Budget.of(files, min_abundance, threads, mem_mb)
    with spilling(budget, out, scratch) as spill:
        stats = consume_reads(files, k, [_cutter(spill, k) for _ in range(budget.threads)])

        def count_group(group: int) -> list[Packed]:
            if spill.size(group) > budget.batch:
                return list(_count_large_group(spill, group, k, min_abundance, budget, scratch))
            (records,) = spill.read(group, budget.batch)
            return [Packed.of(*tally(records, k, min_abundance))]

        groups = map_in_order(count_group, range(GROUPS), budget.threads, "Counting")
        with closing(groups):
            partitions = chain.from_iterable(groups)
            write_counts(out, partitions, k=k, min_abundance=min_abundance, **vars(stats))
    logger.info("Kept %d distinct k-mers.", SampleCounts(out).solid)


def _cutter(spill: Spill, k: int) -> Consumer:
    writer, records = spill.writer(), np.empty((0, 2), np.uint64)

    def cut(letters: np.ndarray) -> int:
        nonlocal records
        if len(records) < len(letters):
            records = np.empty((2 * len(letters), 2), np.uint64)
        n, depth = cut_reads(letters, k, records)
        writer.add(records[:n])
        return depth

    return cut


def _count_large_group(
    spill: Spill, group: int, k: int, floor: int, budget: Budget, scratch: str | None
) -> Iterator[Packed]:
    """Spill the group again, by partition, and count each of those."""
    with closing(Spill(PARTITIONS // GROUPS, PARTITION_SHIFT, budget.page, scratch)) as parts:
        writer = parts.writer()
        for records in spill.read(group, budget.page):
            writer.add(records)
        for part in range(parts.buckets):
            if parts.size(part) > budget.batch:
                yield Packed.of(*_add_up(parts.read(part, budget.batch // floor), k, floor))
            else:
                (records,) = parts.read(part, budget.batch)
                yield Packed.of(*tally(records, k, floor)[:2])


def _add_up(batches: Iterator[np.ndarray], k: int, floor: int) -> tuple[np.ndarray, np.ndarray]:
    """Count a partition batch by batch, as one with a very common k-mer needs."""
    keys, totals = np.empty(0, np.uint64), np.empty(0, np.uint64)
    for records in batches:
        new_keys, counts, _ = tally(records, k, 1)
        keys = np.concatenate([keys, new_keys])
        order = np.argsort(keys, kind="stable")  # merges the two sorted runs
        keys, totals = keys[order], np.concatenate([totals, counts])[order]
        firsts = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))
        keys, totals = keys[firsts], np.add.reduceat(totals, firsts)
    solid = totals >= floor
    return keys[solid], np.minimum(totals[solid], MAX_COUNT).astype(np.uint32)
