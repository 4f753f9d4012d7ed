"""FASTQ text to bare sequences, with every record checked."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from leukoflow.errors import InputError
from leukoflow.kmers.native import (
    find_all,
    inline,
    kernel,
    load_word,
    store_word,
    u64,
)

CHUNK = 1 << 20  # bytes of text at a time, which bounds a record's size too
_SLACK = 128  # kernels work on whole words, and so run past the end of the data
_LF, _SPACE, _AT, _PLUS = b"\n @+"
_NO_AT, _NO_PLUS, _UNEQUAL = 1, 2, 3
_FAULTS = {
    _NO_AT: "does not start with '@'",
    _NO_PLUS: "has no '+' at the start of its third line",
    _UNEQUAL: "has a sequence and a quality string of different lengths",
}
_REMEDY = "Give whole FASTQ, with four lines to a read, or BAM; copy the file again if it was cut."


def read_fastq(stream: Any, path: str) -> Iterator[tuple[np.ndarray, int]]:
    """Yield letters, in which a newline ends each read, and the number of reads in them."""
    text = np.zeros(CHUNK + _SLACK, np.uint8)
    line_ends = np.empty(CHUNK + _SLACK, np.uint32)
    held = records = lines = 0

    def refuse(fault: str) -> InputError:
        return InputError(f"{path}: record {records + 1} (line {lines + 1}) {fault}. {_REMEDY}")

    while True:
        if held == CHUNK:
            raise refuse(f"does not end within {CHUNK:,} bytes")
        size = held + stream.readinto(text[held:CHUNK].data)
        if at_end := size == held:
            text[size] = _LF  # The last line may lack its own.
            size += 1
        letters, reads, used_lines, used, fault = _parse(text, size, line_ends)
        records, lines, held = records + reads, lines + used_lines, size - used
        if fault or (at_end and held):
            raise refuse(_FAULTS.get(fault, "is cut short by the end of the file"))
        if reads:
            yield letters, reads
        if at_end:
            return
        text[:held] = text[used:size]


@kernel
def _parse(text: np.ndarray, size: int, ends: np.ndarray) -> tuple[np.ndarray, int, int, int, int]:
    """The letters of the whole records; their reads, lines and bytes; and a fault, or 0."""
    n_lines = find_all(text, size, _LF, ends)
    letters = np.empty(size // 2 + _SLACK, np.uint8)
    filled = reads = line = start = fault = 0
    while start < size:
        if line < n_lines and _length(text, start, ends[line]) == 0:
            start, line = ends[line] + 1, line + 1
            continue
        if line < n_lines and text[start] != _AT:
            fault = _NO_AT
        if fault or line + 4 > n_lines:
            break
        first = ends[line] + 1
        length = _length(text, first, ends[line + 1])
        if text[ends[line + 1] + 1] != _PLUS:
            fault = _NO_PLUS
        elif length != _length(text, ends[line + 2] + 1, ends[line + 3]):
            fault = _UNEQUAL
        if fault:
            break
        for offset in range(0, length, 16):
            store_word(letters, filled + offset, load_word(text, first + offset))
            store_word(letters, filled + offset + 8, load_word(text, first + offset + 8))
        letters[filled + length] = _LF
        filled, reads = filled + length + 1, reads + 1
        start, line = ends[line + 3] + 1, line + 4
    return letters[:filled], reads, line, start, fault


@inline
def _length(text: np.ndarray, start: int, end: int) -> int:
    """Of a line, less the carriage return or spaces that may end it."""
    while end > start and text[u64(end - 1)] <= _SPACE:
        end -= 1
    return end - start
