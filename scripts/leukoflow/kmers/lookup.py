"""Counting only chosen k-mers in a sample's reads, as a test cohort needs.

Any k-mer of a read covers one of the shorter seeds that start at regular steps along it. Only
those seeds are tested, in a Bloom filter; the k-mers around one that passes are then looked up.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from leukoflow.kmers.codes import as_codes, base_of, canonical, check_k, is_base, other_strand
from leukoflow.kmers.keys import MAX_COUNT, SCRAMBLE, find_slot
from leukoflow.kmers.native import (
    bit_length,
    find_all,
    inline,
    kernel,
    load_word,
    low_bits,
    u32,
    u64,
)
from leukoflow.kmers.reads import ReadStats, consume_reads


def look_up(
    files: Sequence[str], codes: np.ndarray, *, k: int, threads: int
) -> tuple[np.ndarray, ReadStats]:
    """The raw count of each k-mer in all the files together, with no abundance floor."""
    check_k(k)
    sieve, words, numbers, positions = _index(canonical(as_codes(codes), k), k)
    counts = np.zeros((threads, len(positions) + 1), np.uint64)
    consumers = [partial(_scan, sieve, words, numbers, own, k) for own in counts]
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
def _index(codes: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A Bloom filter of seeds, a table that numbers the k-mers from 1, and their numbers."""
    bits, (stride, seed_mask) = bit_length(len(codes) + 64) + 2, _seeds(k)
    bloom, positions = np.zeros(1 << bits, np.uint64), np.empty(len(codes), np.uint32)
    words, numbers = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.uint32)
    for i, code in enumerate(codes):
        slot = find_slot(words, numbers, bits, code)
        if not numbers[slot]:
            words[slot], numbers[slot] = code, i + 1
        positions[i] = numbers[slot]
        for strand in (code, other_strand(code, k)):
            for offset in range(stride):
                word, marks = _marks((strand >> (2 * offset)) & seed_mask, bits)
                bloom[word] |= marks
    return bloom, words, numbers, positions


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
    bits, (stride, seed_mask) = bit_length(len(words)) - 1, _seeds(k)
    packed, breaks = _pack(letters)
    passed = np.empty((len(letters) // stride + len(breaks) + 1, 2), np.uint32)
    n, start, depth = u64(0), 0, 0
    for end in breaks:
        last = end - k
        if last >= start:
            depth += last - start + 1
            # A seed serves the k-mers that start up to a stride before it.
            for first in range(start, last + 1, stride):
                seed = _bases_at(packed, first + stride - 1) & seed_mask
                word, marks = _marks(seed, bits)
                passed[n, 0], passed[n, 1] = first, min(first + stride, last + 1)
                n += u64(bloom[word] & marks == marks)
        start = end + 1
    for i in range(n):
        for first in range(passed[i, 0], passed[i, 1]):
            code = _bases_at(packed, first) & low_bits(2 * k)
            slot = find_slot(words, numbers, bits, min(code, other_strand(code, k)))
            counts[numbers[slot]] += u32(1)  # Place 0 takes the k-mers that nobody asked for.
    return depth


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
