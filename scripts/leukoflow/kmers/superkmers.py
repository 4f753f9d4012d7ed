"""Reads cut into super-k-mers: runs of k-mers that share a minimizer, and so a bin.

A k-mer's minimizer is the least hash of its canonical m-mers, which is the same on both strands.
A run of about ten k-mers fits a record of two words: up to 53 bases from the lowest bit up, then
6 bits for the number of k-mers and 16 for the bin. The leading bits of the bin are the k-mer's
partition in a counts file, so m and both hashes are part of that format.
"""

import numpy as np

from leukoflow.kmers.codes import base_of, is_base, spell
from leukoflow.kmers.native import (
    find_all,
    i64,
    inline,
    kernel,
    load_word,
    low_bits,
    swap_bytes,
    u32,
    u64,
)

BIN_BITS, PARTITION_BITS, GROUP_BITS = 16, 12, 8
BIN_SHIFT, PARTITION_SHIFT, GROUP_SHIFT = 64 - BIN_BITS, 64 - PARTITION_BITS, 64 - GROUP_BITS
PARTITIONS, GROUPS = 1 << PARTITION_BITS, 1 << GROUP_BITS
MAX_BASES = 53
_SIZE_SHIFT = 2 * MAX_BASES - 64
_BLOCK = 2048  # k-mers at a time, so that the working arrays stay in the first-level cache
_ROOM = _BLOCK + 192


def records_of(codes: np.ndarray, k: int) -> np.ndarray:
    """A record for each k-mer, in order."""
    records = np.empty((len(codes), 2), np.uint64)
    cut_reads(spell(codes, k).ravel(), k, records)
    return records


@inline
def size_of(high: int) -> int:
    """The number of k-mers in a record, from its second word."""
    return i64((high >> _SIZE_SHIFT) & u64(63))


@kernel
def cut_reads(letters: np.ndarray, k: int, records: np.ndarray) -> tuple[int, int]:
    """Fill `records`, which has room for one per k-mer. Returns how many, and their k-mers.

    All but the last step are plain loops over a block, which the compiler vectorises.
    """
    bases, valid, spare = _bytes(), _bytes(), _bytes()
    forward, reverse, packed_forward, packed_reverse = _bytes(), _bytes(), _bytes(), _bytes()
    hashes, other = np.zeros(_ROOM, np.uint32), np.zeros(_ROOM, np.uint32)
    edges = np.empty(_ROOM, np.uint32)
    m, words = min(12, k // 2 + 1), records.reshape(-1)
    n_records = depth = 0
    for start in range(0, len(letters) - k + 1, _BLOCK):
        block = letters[start : start + _BLOCK + k - 1]
        for i in range(len(block)):
            bases[i], valid[i] = base_of(block[i]), is_base(block[i])
        _spell_fours(bases, forward, reverse)
        _every_fourth(forward, packed_forward)
        _every_fourth(reverse, packed_reverse)
        _hash_mmers(forward, reverse, _sliding_min(valid, spare, m), m, hashes, other)
        minimizers = _sliding_min(hashes, other, k - m + 1)
        n_edges = _find_edges(minimizers, len(block) - k + 1, spare, edges)
        for edge in range(n_edges - 1):
            first, end = i64(edges[edge]), i64(edges[edge + 1])
            minimizer = minimizers[u64(first)]
            if minimizer:
                depth += end - first
                while first < end:  # more than once only in repeats
                    size = min(end - first, MAX_BASES - k + 1)
                    low, high = _smaller_strand(packed_forward, packed_reverse, first, size + k - 1)
                    label = (u64(u32(minimizer * u32(0x85EBCA6B)) >> 16) << 6) | u64(size)
                    words[u64(2 * n_records)] = low
                    words[u64(2 * n_records + 1)] = high | (label << _SIZE_SHIFT)
                    n_records, first = n_records + 1, first + size
    return n_records, depth


@inline
def _bytes() -> np.ndarray:
    return np.zeros(_ROOM, np.uint8)


@inline
def _spell_fours(bases: np.ndarray, forward: np.ndarray, reverse: np.ndarray) -> None:
    """The 4-mer at each position, on both strands."""
    for i in range(_BLOCK + 64):
        a, b, c, d = bases[i], bases[i + 1], bases[i + 2], bases[i + 3]
        forward[i] = (a << 6) | (b << 4) | (c << 2) | d
        reverse[i] = ~((d << 6) | (c << 4) | (b << 2) | a)


@inline
def _every_fourth(fours: np.ndarray, packed: np.ndarray) -> None:
    words = fours.view(np.uint32)
    for i in range(_BLOCK // 4 + 32):
        packed[i] = words[i]


@inline
def _hash_mmers(
    forward: np.ndarray,
    reverse: np.ndarray,
    valid: np.ndarray,
    m: int,
    hashes: np.ndarray,
    other: np.ndarray,
) -> None:
    """An m-mer with a letter other than a base gets 0, and so does every k-mer around it.

    Joined into one loop, these would be computed in 64-bit lanes, at half the speed.
    """
    for i in range(_BLOCK + 32):
        hashes[i] = (forward[i] << 16) | (forward[i + 4] << 8) | forward[i + 8]
        other[i] = (reverse[i + 8] << 16) | (reverse[i + 4] << 8) | reverse[i]
    if m < 12:
        for i in range(_BLOCK + 32):
            hashes[i], other[i] = hashes[i] >> (24 - 2 * m), other[i] & low_bits(2 * m)
    for i in range(_BLOCK + 32):
        # The offset ranks poly-A late; otherwise it would draw every k-mer near it into one bin.
        mixed = min(hashes[i], other[i]) * u32(0x9E3779B1) + u32(0xF0000000)
        hashes[i] = u32(mixed | u32(1)) if valid[i] else u32(0)


@inline
def _sliding_min(values: np.ndarray, spare: np.ndarray, width: int) -> np.ndarray:
    """The least of `width` values from each position on, by doubling. Overwrites both arrays."""
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        for i in range(_BLOCK + 64):
            spare[i] = min(values[i], values[u64(i + step)])
        values, spare, covered = spare, values, covered + step
    return values


@inline
def _find_edges(minimizers: np.ndarray, n: int, changes: np.ndarray, edges: np.ndarray) -> int:
    """Where each run of equal minimizers starts, and then n."""
    for i in range(n):
        changes[i + 1] = minimizers[i] != minimizers[i + 1]
    changes[0] = changes[n] = 1
    return find_all(changes, n + 1, 1, edges)


@inline
def _smaller_strand(
    forward: np.ndarray, reverse: np.ndarray, first: int, length: int
) -> tuple[int, int]:
    """Two words of bases, spelled alike whichever strand was read, so that copies are equal."""
    at, skip = first >> 2, 2 * (first & 3)
    low, high = _shift_down(load_word(reverse, at), load_word(reverse, at + 8), skip)
    other_low, other_high = _shift_down(
        swap_bytes(load_word(forward, at + 8)),
        swap_bytes(load_word(forward, at)),
        128 - 2 * length - skip,
    )
    low_mask, high_mask = ~u64(0) >> max(0, 64 - 2 * length), low_bits(max(0, 2 * length - 64))
    low, other_low = low & low_mask, other_low & low_mask
    swap = u64(0) - u64(other_low < low)
    return min(low, other_low), (high ^ ((high ^ other_high) & swap)) & high_mask


@inline
def _shift_down(low: int, high: int, by: int) -> tuple[int, int]:
    if by >= 64:
        low, high = high, u64(0)
    by &= 63
    return (low >> by) | ((high << 1) << (63 - by)), high >> by
