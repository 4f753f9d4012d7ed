"""Counting only chosen k-mers in a sample's reads, as a test cohort needs."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from leukoflow.kmers.codes import as_codes, base_of, canonical, check_k, is_base, other_strand
from leukoflow.kmers.keys import MAX_COUNT, SCRAMBLE, find_slot
from leukoflow.kmers.native import bit_length, inline, kernel, low_bits, u32, u64
from leukoflow.kmers.reads import ReadStats, consume_reads

_BLOCK = 4096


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
def _sieve_bits(code: int, shift: int) -> tuple[int, int]:
    """A word of the sieve, and the two bits in it that stand for the code."""
    mixed = u64(code * SCRAMBLE)
    one, two = (mixed >> 26) & u64(63), (mixed >> 32) & u64(63)
    return mixed >> shift, (u64(1) << one) | (u64(1) << two)


@kernel
def _index(codes: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A Bloom filter of both strands, a table that numbers the k-mers from 1, and their numbers."""
    bits = bit_length(len(codes) + 64) + 1
    sieve = np.zeros(1 << (bits - 2), np.uint64)
    words, numbers = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.uint32)
    positions = np.empty(len(codes), np.uint32)
    for i, code in enumerate(codes):
        slot = find_slot(words, numbers, bits, code)
        if not numbers[slot]:
            words[slot], numbers[slot] = code, i + 1
        positions[i] = numbers[slot]
        for strand in (code, other_strand(code, k)):
            word, marks = _sieve_bits(strand, 66 - bits)
            sieve[word] |= marks
    return sieve, words, numbers, positions


@kernel
def _scan(
    sieve: np.ndarray,
    words: np.ndarray,
    numbers: np.ndarray,
    counts: np.ndarray,
    k: int,
    letters: np.ndarray,
) -> int:
    """Add to `counts`, and return the number of k-mers in the letters."""
    bits, mask = bit_length(len(words)) - 1, low_bits(2 * k)
    bases, passed = np.empty(_BLOCK, np.uint8), np.empty(_BLOCK, np.uint64)
    code, run, depth = u64(0), 0, 0
    for start in range(0, len(letters), _BLOCK):
        block, n = letters[start : start + _BLOCK], u64(0)
        for i in range(len(block)):
            bases[i] = base_of(block[i]) if is_base(block[i]) else 4
        for i in range(len(block)):
            if bases[i] == 4:
                run = 0
                continue
            code, run = ((code << 2) | bases[i]) & mask, run + 1
            if run >= k:
                word, marks = _sieve_bits(code, 66 - bits)
                passed[n] = code
                n += u64(sieve[word] & marks == marks)
                depth += 1
        for found in passed[:n]:
            slot = find_slot(words, numbers, bits, min(found, other_strand(found, k)))
            counts[numbers[slot]] += u32(1)  # Place 0 takes the filter's false alarms.
    return depth
