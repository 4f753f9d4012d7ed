"""Keys, which are codes scrambled one to one, and the hash table and sort that work on them.

Codes of one partition cluster, because they share minimizers. Keys are spread evenly, so they sort
in linear time and have even gaps. The multiplier is part of the file formats.
"""

from typing import Any

import numpy as np

from leukoflow.kmers.native import bit_length, inline, kernel, low_bits, u64

MAX_COUNT = 2**32 - 1
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_UNSCRAMBLE = np.uint64(pow(int(SCRAMBLE), -1, 2**64))
_SLOT_HASH = np.uint64(0xD6E8FEB86659FD93)


def keys_of(codes: np.ndarray, k: int) -> np.ndarray:
    return (codes * SCRAMBLE) & np.uint64(4**k - 1)


def codes_of(keys: np.ndarray, k: int) -> np.ndarray:
    return (keys * _UNSCRAMBLE) & np.uint64(4**k - 1)


@inline
def hash_bits(word: int, bits: int) -> int:
    return (word * _SLOT_HASH) >> u64(64 - bits)


@inline
def find_slot(words: np.ndarray, values: np.ndarray, bits: int, word: int) -> int:
    """Where the word is or belongs in a table of 2^bits slots, of which those of value 0 are free.

    A hit and a free slot take the same branch, so the processor need not guess which comes.
    """
    slot = hash_bits(word, bits)
    while min(words[slot] ^ word, u64(values[slot])):
        slot = (slot + u64(1)) & low_bits(bits)
    return slot


@inline
def with_room(array: np.ndarray, size: int) -> Any:
    """The array, or a larger one whose content is undefined."""
    return array if len(array) >= size else np.empty(size + size // 2, array.dtype)


@kernel
def sort_by_key(keys: np.ndarray, values: np.ndarray, k: int) -> None:
    """Sort both in place: deal into buckets of about one key, then finish by insertion."""
    bits = min(bit_length(len(keys)) + 1, 2 * k)
    shift = u64(2 * k - bits)
    starts = np.zeros((1 << bits) + 1, np.uint32)
    for key in keys:
        starts[(key >> shift) + u64(1)] += 1
    for bucket in range(1 << bits):
        starts[bucket + 1] += starts[bucket]
    dealt_keys, dealt_values = np.empty_like(keys), np.empty_like(values)
    for i in range(len(keys)):
        at = starts[keys[i] >> shift]
        starts[keys[i] >> shift] = at + 1
        dealt_keys[at], dealt_values[at] = keys[i], values[i]
    for i in range(len(keys)):
        key, j = dealt_keys[i], u64(i)
        while j and keys[j - u64(1)] > key:
            keys[j], values[j] = keys[j - u64(1)], values[j - u64(1)]
            j -= u64(1)
        keys[j], values[j] = key, dealt_values[i]
