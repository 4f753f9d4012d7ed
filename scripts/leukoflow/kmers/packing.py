"""Ascending keys and their counts as bytes.

An entry is a tag byte, the gap from the last key, and the count if it is large. The tag's low three
bits give the gap's length less one. Its high five are the count if below 28, else 27 plus the
count's length. Gaps wrap round at 2^64, so keys that start over cost only a longer entry.
"""

import numpy as np

from leukoflow.kmers.native import bit_length, i64, kernel, load_word, low_bits, store_word, u64

SLACK = 16  # bytes that must follow packed data, since it is read and written in whole words
_LARGE = 28


@kernel
def pack(keys: np.ndarray, counts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pack the blocks that end at `ends`, each on its own. Returns bytes and the ends in them."""
    data, byte_ends = np.empty(13 * len(keys) + SLACK, np.uint8), np.empty_like(ends)
    at = first = 0
    for block in range(len(ends)):
        last = u64(0)
        for i in range(first, ends[block]):
            gap, count = keys[u64(i)] - last, i64(counts[u64(i)])
            last = keys[u64(i)]
            gap_bytes = (bit_length(gap | u64(1)) + 7) >> 3
            count_bytes = ((bit_length(count) + 7) >> 3) * (count >= _LARGE)
            data[u64(at)] = (min(count, _LARGE - 1) + count_bytes) << 3 | (gap_bytes - 1)
            store_word(data, at + 1, gap)
            store_word(data, at + 1 + gap_bytes, count)
            at += 1 + gap_bytes + count_bytes
        byte_ends[block], first = at, ends[block]
    return data[:at], byte_ends


@kernel
def unpack(data: np.ndarray, ends: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> None:
    """Fill `keys` and `counts` from consecutive blocks, which end at the entries `ends`."""
    at = first = 0
    for end in ends:
        key = u64(0)
        for i in range(first, end):
            tag = i64(data[u64(at)])
            gap_bytes, small = (tag & 7) + 1, tag >> 3
            count_bytes = max(0, small - (_LARGE - 1))
            key += load_word(data, at + 1) & (~u64(0) >> (64 - 8 * gap_bytes))
            large = load_word(data, at + 1 + gap_bytes) & low_bits(8 * count_bytes)
            keys[u64(i)], counts[u64(i)] = key, max(large, u64(small) * u64(small < _LARGE))
            at += 1 + gap_bytes + count_bytes
        first = end
