"""Counting only chosen k-mers in a sample's reads, as a test cohort needs.

Any k-mer of a read covers one of the shorter seeds that start at regular steps along it. Only
those seeds are tested, in a Bloom filter; the k-mers around one that passes are then looked up.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from leukoflow.kmers.codes import as_codes, base_of, canonical, check_k, is_base, other_strand
from leukoflow.kmers.keys import MAX_COUNT, SCRAMBLE, find_slot, hash_bits
from leukoflow.kmers.native import (
    bit_length,
    find_all,
    inline,
    kernel,
    load_word,
    low_bits,
    prefetch,
    u32,
    u64,
)
from leukoflow.kmers.reads import ReadStats, consume_reads

_AHEAD = 32
_BLOCK = 1 << 15  # letters; with many more, the lists go back to the system and are faulted in anew


def look_up(
    files: Sequence[str], codes: np.ndarray, *, k: int, threads: int
) -> tuple[np.ndarray, ReadStats]:
    """The raw count of each k-mer in all the files together, with no abundance floor."""
    check_k(k)
    # Made by NumPy, which asks the system for huge pages; they speed up random access.
    bloom, words = np.zeros((2, 4 << (len(codes) + 64).bit_length()), np.uint64)
    numbers = np.zeros(len(words), np.uint32)
    positions = _index(bloom, words, numbers, canonical(as_codes(codes), k), k)
    counts = np.zeros((threads, len(positions) + 1), np.uint64)
    consumers = [partial(_scan, bloom, words, numbers, own, k) for own in counts]
    stats = consume_reads(files, k, consumers)
    return np.minimum(counts.sum(axis=0)[positions], MAX_COUNT).astype(np.uint32), stats


@inline
def _seeds(k: int) -> tuple[int, int]:
    """The distance between seeds, and the mask of a seed's bases."""
    stride = k // 4 + 1
    return stride, low_bits(2 * (k - stride + 1))


@inline
def _marks(seed: int, bits: int) -> tuple[int, int]:
    """A word of the Bloom filter, and the two bits in it that stand for the seed."""
    mixed = u64(seed * SCRAMBLE)
    one, two = (mixed >> 26) & u64(63), (mixed >> 32) & u64(63)
    return mixed >> (64 - bits), (u64(1) << one) | (u64(1) << two)


@kernel
def _index(
    bloom: np.ndarray, words: np.ndarray, numbers: np.ndarray, codes: np.ndarray, k: int
) -> np.ndarray:
    """Fill the Bloom filter, and a table that numbers the k-mers from 1. Returns their numbers."""
    bits, (stride, seed_mask) = bit_length(len(words)) - 1, _seeds(k)
    positions = np.empty(len(codes), np.uint32)
    for i, code in enumerate(codes):
        slot = find_slot(words, numbers, bits, code)
        if not numbers[slot]:
            words[slot], numbers[slot] = code, i + 1
        positions[i] = numbers[slot]
        for strand in (code, other_strand(code, k)):
            for offset in range(stride):
                word, marks = _marks((strand >> (2 * offset)) & seed_mask, bits)
                bloom[word] |= marks
    return positions


@kernel
def _scan(
    bloom: np.ndarray,
    words: np.ndarray,
    numbers: np.ndarray,
    counts: np.ndarray,
    k: int,
    letters: np.ndarray,
) -> int:
    """Add to `counts`, and return the number of k-mers in the letters."""
    start = depth = 0
    while start < len(letters):
        end = min(start + _BLOCK, len(letters))
        while is_base(letters[end - 1]):
            end += 1
        depth += _scan_block(bloom, words, numbers, counts, k, letters[start:end])
        start = end
    return depth


@inline
def _scan_block(
    bloom: np.ndarray,
    words: np.ndarray,
    numbers: np.ndarray,
    counts: np.ndarray,
    k: int,
    letters: np.ndarray,
) -> int:
    """Each step lists its work first, so that the next can fetch memory ahead of need."""
    bits = bit_length(len(words)) - 1
    packed, breaks = _pack(letters)
    seeds, covered, depth = _list_seeds(packed, breaks, k)
    codes, n = np.empty(depth, np.uint64), 0
    for i in range(len(seeds)):
        prefetch(bloom, _marks(seeds[min(i + _AHEAD, len(seeds) - 1)], bits)[0])
        word, marks = _marks(seeds[i], bits)
        if bloom[word] & marks == marks:
            for first in range(covered[i, 0], covered[i, 1]):
                code = _bases_at(packed, first) & low_bits(2 * k)
                codes[u64(n)] = min(code, other_strand(code, k))
                n += 1
    for i in range(n):
        later = hash_bits(codes[min(i + _AHEAD, n - 1)], bits)
        prefetch(words, later)
        prefetch(numbers, later)
        # Place 0 takes the k-mers that nobody asked for.
        counts[numbers[find_slot(words, numbers, bits, codes[i])]] += u32(1)
    return depth


@inline
def _list_seeds(
    packed: np.ndarray, breaks: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """The seeds, where the k-mers that each stands for start, and the number of k-mers."""
    stride, seed_mask = _seeds(k)
    most = 4 * len(packed) // stride + len(breaks)
    seeds, covered = np.empty(most, np.uint64), np.empty((most, 2), np.uint32)
    n = start = depth = 0
    for end in breaks:
        stop = end - k + 1
        for first in range(start, stop, stride):
            seeds[u64(n)] = _bases_at(packed, first + stride - 1) & seed_mask
            covered[u64(n), 0], covered[u64(n), 1] = first, min(first + stride, stop)
            n += 1
        depth, start = depth + max(0, stop - start), end + 1
    return seeds[:n], covered, depth


@inline
def _pack(letters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The complements of the letters at four to a byte, and where a letter is not a base."""
    size = len(letters) // 4 * 4 + 128
    bases, valid = np.zeros(size, np.uint8), np.empty(size, np.uint8)
    for i in range(len(letters)):
        bases[i], valid[i] = base_of(letters[i]) ^ 3, is_base(letters[i])
    fours, packed = bases.view(np.uint32), np.empty(size // 4, np.uint8)
    for i in range(len(packed)):
        packed[i] = fours[i] | (fours[i] >> 6) | (fours[i] >> 12) | (fours[i] >> 18)
    breaks = np.empty(size, np.uint32)
    return packed, breaks[: find_all(valid, len(letters), 0, breaks)]


@inline
def _bases_at(packed: np.ndarray, at: int) -> int:
    """32 bases from `at` on, the first lowest: the low bits are the other strand's code."""
    skip = 2 * (at & 3)
    return (load_word(packed, at >> 2) >> skip) | (load_word(packed, (at >> 2) + 1) << (8 - skip))
