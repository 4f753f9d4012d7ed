"""Counting the k-mers of super-k-mer records, one bin at a time in tables that fit the cache."""

import numpy as np

from leukoflow.kmers.codes import other_strand
from leukoflow.kmers.keys import MAX_COUNT, SCRAMBLE, find_slot, hash_bits, sort_by_key, with_room
from leukoflow.kmers.native import bit_length, i64, inline, kernel, low_bits, u64
from leukoflow.kmers.superkmers import BIN_BITS, BIN_SHIFT, GROUP_BITS, PARTITION_BITS, size_of

_BINS = 1 << (BIN_BITS - GROUP_BITS)  # in a group
_BINS_PER_PARTITION = 1 << (BIN_BITS - PARTITION_BITS)
_RECENT_BITS = 15
_FIRST_TABLE_BITS = 18  # A larger table is made only for a bin that proves to need it.


@kernel
def tally(records: np.ndarray, k: int, floor: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Count records of one group. Returns the keys and counts of the k-mers that reach `floor`,
    sorted by partition and key, and where each of the group's partitions ends among them.
    """
    binned, starts, windows = _sort_by_bin(records)
    # Only the part that gets written takes memory.
    keys, counts = np.empty(windows // floor, np.uint64), np.empty(windows // floor, np.uint32)
    ends = np.empty(_BINS // _BINS_PER_PARTITION, np.int64)
    recent, copies = np.empty(1 << _RECENT_BITS, np.uint32), np.empty(0, np.uint32)
    words, values, solid = np.empty(0, np.uint64), np.empty(0, np.uint32), np.empty(0, np.uint32)
    n = first = 0
    for index in range(_BINS):
        members = binned[starts[index] : starts[index + 1]]
        copies = with_room(copies, len(members))
        distinct, most = _fold_copies(members, copies, recent)
        bits, n_solid = min(bit_length(most + 64) + 1, _FIRST_TABLE_BITS), -1
        while n_solid < 0:
            words, values = with_room(words, 1 << bits), with_room(values, 1 << bits)
            solid = with_room(solid, 1 << bits)
            n_solid = _count(members[:distinct], copies, k, floor, words, values, bits, solid)
            bits += 1
        for slot in solid[:n_solid]:
            keys[n], counts[n] = (words[slot] * SCRAMBLE) & low_bits(2 * k), values[slot]
            n += 1
        if (index + 1) % _BINS_PER_PARTITION == 0:
            sort_by_key(keys[first:n], counts[first:n], k)
            ends[index // _BINS_PER_PARTITION] = first = n
    return keys[:n], counts[:n], ends


@inline
def _sort_by_bin(records: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    starts, windows = np.zeros(_BINS + 2, np.int64), 0
    for i in range(len(records)):
        starts[((records[i, 1] >> BIN_SHIFT) & u64(_BINS - 1)) + u64(2)] += 1
        windows += size_of(records[i, 1])
    for index in range(_BINS):
        starts[index + 2] += starts[index + 1]
    binned = np.empty_like(records)
    for i in range(len(records)):
        cursor = ((records[i, 1] >> BIN_SHIFT) & u64(_BINS - 1)) + u64(1)
        at = u64(starts[cursor])
        binned[at, 0], binned[at, 1] = records[i, 0], records[i, 1]
        starts[cursor] += 1
    return binned, starts, windows


@inline
def _fold_copies(records: np.ndarray, copies: np.ndarray, recent: np.ndarray) -> tuple[int, int]:
    """Move one of each record to the front and count its copies: most reads repeat others.

    `recent` remembers one record per hash. A copy that it misses only costs time.
    Returns the number of records left, and of the k-mers in them.
    """
    bits = min(bit_length(len(records)) + 2, _RECENT_BITS)
    recent[: 1 << bits] = 0
    n, windows = u64(0), 0
    for i in range(len(records)):
        low, high = records[i, 0], records[i, 1]
        records[n, 0], records[n, 1], copies[n] = low, high, 0
        slot = hash_bits(low ^ (high * SCRAMBLE), bits)
        seen = u64(recent[slot])
        new = u64((((records[seen, 0] ^ low) | (records[seen, 1] ^ high)) != 0) | (i == 0))
        at = seen + (n - seen) * new
        recent[slot] = at
        copies[at] += 1
        n += new
        windows += size_of(high) * i64(new)
    return i64(n), windows


@kernel
def _count(
    records: np.ndarray,
    copies: np.ndarray,
    k: int,
    floor: int,
    words: np.ndarray,
    values: np.ndarray,
    bits: int,
    solid: np.ndarray,
) -> int:
    """Fill the table and list the slots that reach `floor`. Returns how many, or -1 if full."""
    values[: 1 << bits] = 0
    mask, top = low_bits(2 * k), u64(2 * k - 2)
    used, n_solid = 0, u64(0)
    for i in range(len(records)):
        if used > 1 << (bits - 1):
            return -1
        low, high, weight = records[i, 0], records[i, 1], u64(copies[i])
        one = low & mask
        two = other_strand(one, k)
        rest = (low >> (2 * k)) | (high << (64 - 2 * k))
        beyond = high >> (2 * k)
        for _ in range(size_of(high)):
            code = min(one, two)
            slot = find_slot(words, values, bits, code)
            before = u64(values[slot])
            words[slot], values[slot] = code, min(before + weight, u64(MAX_COUNT))
            used += before == 0
            solid[n_solid] = slot
            n_solid += u64(u64(floor - 1) - before < weight)  # wraps round once past the floor
            base = rest & u64(3)
            one, two = (one >> 2) | (base << top), ((two << 2) | (base ^ u64(3))) & mask
            rest, beyond = (rest >> 2) | (beyond << 62), beyond >> 2
    return i64(n_solid)
