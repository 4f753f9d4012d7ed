"""K-mers as integers: two bits a base (A=0, C=1, G=2, T=3), the first base highest.

A code is canonical when it is the smaller of its two strands.
"""

from collections.abc import Iterable

import numpy as np

from leukoflow.errors import InputError, listing
from leukoflow.kmers.native import inline, kernel, low_bits, swap_bytes, u8, u64

MAX_K = 31
_ALPHABET = np.frombuffer(b"ACGT", np.uint8)


def check_k(k: int) -> None:
    if not 1 <= k <= MAX_K:
        raise InputError(f"k is {k}. Choose a k from 1 to {MAX_K}.")


def encode(strings: Iterable[str], k: int) -> np.ndarray:
    """The canonical codes of k-mers written in either case."""
    check_k(k)
    text = np.asarray(strings if isinstance(strings, np.ndarray) else list(strings), dtype=str)
    letters = text.astype(f"U{k}").view(np.uint32).reshape(len(text), k)
    codes, valid = _encode(np.minimum(letters, 255).astype(np.uint8))
    if (bad := ~valid | (np.strings.str_len(text) != k)).any():
        raise ValueError(f"Not {k} letters of A, C, G and T: {listing(text[bad])}.")
    return canonical(codes, k)


def decode(codes: np.ndarray, k: int) -> np.ndarray:
    """The k-mers as strings."""
    return spell(as_codes(codes), k)[:, :k].astype(np.uint32).view(f"U{k}").ravel()


def as_codes(codes: np.ndarray) -> np.ndarray:
    """A copy in the one array type that the kernels are compiled for."""
    return np.array(codes, dtype=np.uint64)


@inline
def base_of(letter: int) -> int:
    """Bits 1 to 3 of the ASCII letter tell A, C, G and T apart, in either case."""
    return u8(((letter >> 1) ^ (letter >> 2)) & 3)


@inline
def is_base(letter: int) -> bool:
    upper = u8(letter & 0xDF)
    return (upper == 65) | (upper == 67) | (upper == 71) | (upper == 84)


@inline
def other_strand(code: int, k: int) -> int:
    """The reverse complement of up to 32 bases."""
    word = swap_bytes(~code)
    nibbles, pairs = u64(0x0F0F0F0F0F0F0F0F), u64(0x3333333333333333)
    word = ((word >> 4) & nibbles) | ((word & nibbles) << 4)
    word = ((word >> 2) & pairs) | ((word & pairs) << 2)
    return word >> (64 - 2 * k)


@kernel
def canonical(codes: np.ndarray, k: int) -> np.ndarray:
    result = np.empty_like(codes)
    for i in range(len(codes)):
        result[i] = min(codes[i] & low_bits(2 * k), other_strand(codes[i], k))
    return result


@kernel
def spell(codes: np.ndarray, k: int) -> np.ndarray:
    """A row of ASCII letters for each code, ending in a newline."""
    letters = np.empty((len(codes), k + 1), np.uint8)
    for i in range(len(codes)):
        for j in range(k):
            letters[i, j] = _ALPHABET[(codes[i] >> (2 * (k - 1 - j))) & u64(3)]
        letters[i, k] = 10
    return letters


@kernel
def _encode(letters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes, valid = np.zeros(len(letters), np.uint64), np.ones(len(letters), np.bool_)
    for i in range(len(letters)):
        for letter in letters[i]:
            codes[i] = (codes[i] << 2) | base_of(letter)
            valid[i] &= is_base(letter)
    return codes, valid
