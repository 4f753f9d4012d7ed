"""Joining the samples' counts over a span of partitions into a piece of the cohort's matrix."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from leukoflow.kmers.keys import codes_of, find_slot, sort_by_key, with_room
from leukoflow.kmers.native import bit_length, i64, inline, kernel, u64
from leukoflow.kmers.store import SampleCounts

_BLOCK_CELLS = 1 << 21


class Span(NamedTuple):
    """The partitions from `first` up to `end`; of their keys, the `part`-th of `parts` ranges."""

    first: int
    end: int
    part: int
    parts: int


class Piece(NamedTuple):
    """Some rows of the matrix, sparse and column by column."""

    keys: np.ndarray  # of the rows
    recurrence: np.ndarray  # of the rows
    cells: np.ndarray  # ascending: sample * number of rows + row
    counts: np.ndarray  # of the cells

    def dense(self, k: int, n_samples: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The codes and the rows x samples counts, in blocks of bounded size."""
        n_rows, step = len(self.keys), max(1, _BLOCK_CELLS // n_samples)
        cursors = np.searchsorted(self.cells, np.arange(n_samples, dtype=np.uint64) * u64(n_rows))
        for first in range(0, n_rows, step):
            codes = codes_of(self.keys[first : first + step], k)
            block = np.zeros((len(codes), n_samples), np.uint32)
            _fill(block, first, n_rows, self.cells, self.counts, cursors)
            yield codes, block


def join(samples: Sequence[SampleCounts], span: Span, min_recurrence: int) -> Piece:
    """The rows of the span that enough samples have."""
    bounds = np.array([sample.bounds[span.first : span.end + 1] for sample in samples])
    bounds -= bounds[:, :1].copy()
    k, most, at = samples[0].k, bounds[:, -1].sum(), 0
    # Only the part that gets written takes memory.
    keys, counts = np.empty(most, np.uint64), np.empty(most, np.uint32)
    for sample, own in zip(samples, bounds, strict=True):
        sample.read_into(span.first, span.end, keys[at:], counts[at:])
        if span.parts > 1:
            ranges = keys[at : at + own[-1]] // u64(4**k // span.parts + 1)
            kept = np.flatnonzero(ranges == span.part)
            own[:] = np.searchsorted(kept, own)
            for column in (keys, counts):
                column[at : at + len(kept)] = column[at + kept]
        own += at
        at = own[-1]
    return Piece(*_join(keys[:at], counts[:at], bounds, k, max(1, min_recurrence)))


@kernel
def _join(
    entries: np.ndarray, counts: np.ndarray, bounds: np.ndarray, k: int, floor: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`bounds` is samples x partition boundaries. Each entry's key is replaced by its cell."""
    most = len(entries) // floor + 1
    keys, recurrence = np.empty(most, np.uint64), np.empty(most, np.uint32)
    words, values, slots = np.empty(0, np.uint64), np.empty(0, np.uint32), np.empty(0, np.uint32)
    n_rows = 0
    for part in range(bounds.shape[1] - 1):
        starts, ends = bounds[:, part], bounds[:, part + 1]
        largest = total = 0
        for sample in range(len(starts)):
            size = ends[sample] - starts[sample]
            largest, total = max(largest, size), total + size
        slots = with_room(slots, total)
        bits, n = bit_length(largest) + 1, -1
        while n < 0:
            bits += 1
            words, values = with_room(words, 1 << bits), with_room(values, 1 << bits)
            kept = recurrence[n_rows:]  # first holds each row's slot
            n = _count_samples(entries, starts, ends, floor, words, values, bits, slots, kept)
        for row in range(n_rows, n_rows + n):
            keys[row] = words[recurrence[row]]
        sort_by_key(keys[n_rows : n_rows + n], recurrence[n_rows : n_rows + n], k)
        # The table's words now become row numbers, counted from 1, with 0 for a dropped k-mer.
        words[: 1 << bits] = 0
        for row in range(n_rows, n_rows + n):
            slot = recurrence[row]
            words[slot], recurrence[row] = row + 1, values[slot]
        n_rows, seen = n_rows + n, u64(0)
        for sample in range(len(starts)):
            for i in range(starts[sample], ends[sample]):
                entries[u64(i)] = words[slots[seen]]
                seen += u64(1)
    n_cells = u64(0)
    for sample in range(len(bounds)):
        for i in range(bounds[sample, 0], bounds[sample, -1]):
            number = entries[u64(i)]
            entries[n_cells], counts[n_cells] = number + u64(sample * n_rows - 1), counts[u64(i)]
            n_cells += u64(number != 0)
    return keys[:n_rows], recurrence[:n_rows], entries[:n_cells], counts[:n_cells]


@inline
def _count_samples(
    entries: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    floor: int,
    words: np.ndarray,
    values: np.ndarray,
    bits: int,
    slots: np.ndarray,
    kept: np.ndarray,
) -> int:
    """Note each entry's slot, and the slots that reach `floor`. Returns how many, or -1 if full."""
    values[: 1 << bits] = 0
    used, seen, n_kept = 0, u64(0), u64(0)
    for sample in range(len(starts)):
        if used > 1 << (bits - 1):  # A sample fills at most a quarter.
            return -1
        for i in range(starts[sample], ends[sample]):
            key = entries[u64(i)]
            slot = find_slot(words, values, bits, key)
            before = values[slot]
            words[slot], values[slot] = key, before + 1
            slots[seen] = kept[n_kept] = slot
            used, seen = used + (before == 0), seen + u64(1)
            n_kept += u64(before + 1 == floor)
    return i64(n_kept)


@kernel
def _fill(
    block: np.ndarray,
    first: int,
    n_rows: int,
    cells: np.ndarray,
    counts: np.ndarray,
    cursors: np.ndarray,
) -> None:
    """Fill the rows from `first` on, and move each sample's cursor in `cells` past them."""
    for sample in range(block.shape[1]):
        origin, at = u64(sample * n_rows + first), u64(cursors[sample])
        while at < u64(len(cells)) and cells[at] - origin < u64(len(block)):
            block[cells[at] - origin, sample] = counts[at]
            at += u64(1)
        cursors[sample] = at
