"""The container of counts and merged counts: packed blocks, an index and a few facts.

Its parts: 8 bytes that name the kind, a 4-byte version, the blocks, a zlib stream that holds a line
of JSON and the index, and that stream's length in 8 bytes. The index has a row per block boundary.
Its checksum runs on from block to block, so any span of blocks is checked in one call.
"""

import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from isal.isal_zlib import crc32

from leukoflow.errors import InputError
from leukoflow.kmers.packing import SLACK, pack, unpack

FORMAT_VERSION = 1
_HEAD, _TAIL = struct.Struct("<8sI"), struct.Struct("<Q")
_INDEX = np.dtype([("offset", "<i8"), ("entries", "<i8"), ("crc", "<u4")])


class Packed(NamedTuple):
    """Consecutive blocks: their bytes, and where each ends in bytes and in entries."""

    data: np.ndarray
    byte_ends: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, counts: np.ndarray, ends: np.ndarray | None = None) -> "Packed":
        ends = np.array([len(keys)]) if ends is None else ends
        data, byte_ends = pack(keys, counts, ends)
        return cls(data, byte_ends, ends)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write under another name, so that a failure or a kill leaves nothing that looks finished."""
    partial = Path(f"{path}.partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_blocks(path: Path, kind: bytes, facts: dict[str, Any], runs: Iterable[Packed]) -> None:
    index = [(_HEAD.size, 0, 0)]
    with replacing(path) as file:
        file.write(_HEAD.pack(kind, FORMAT_VERSION))
        for run in runs:
            (offset, entries, crc), start, data = index[-1], 0, run.data.data
            for byte_end, end in zip(run.byte_ends.tolist(), run.ends.tolist(), strict=True):
                crc, start = crc32(data[start:byte_end], crc), byte_end
                index.append((offset + byte_end, entries + end, crc))
            file.write(data)
        header = json.dumps(facts, sort_keys=True).encode() + b"\n"
        footer = zlib.compress(header + np.array(index, _INDEX).tobytes(), 1)
        file.write(footer + _TAIL.pack(len(footer)))


class BlockFile:
    """Opens the file anew for each read, so any number can be in use at once, by any thread."""

    def __init__(self, path: str | os.PathLike[str], kind: bytes) -> None:
        self.path = Path(path)
        try:
            with self.path.open("rb") as file:
                found, version = _HEAD.unpack(file.read(_HEAD.size))
                if found != kind:
                    raise ValueError("it is another kind of file")
                if version <= FORMAT_VERSION:
                    tail_at = file.seek(-_TAIL.size, os.SEEK_END)
                    (length,) = _TAIL.unpack(file.read())
                    footer_at = file.seek(tail_at - length)
                    header, _, index = zlib.decompress(file.read(length)).partition(b"\n")
                    self.facts: dict[str, Any] = json.loads(header)
                    self._index = np.frombuffer(index, _INDEX)
                    if self._index["offset"][-1] != footer_at:
                        raise ValueError("its size does not match its index")
        except (OSError, ValueError, OverflowError, struct.error, zlib.error) as error:
            raise self._damaged(error) from None
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} has k-mer format {version}, but this leukoflow reads up to "
                f"{FORMAT_VERSION}. Upgrade leukoflow."
            )
        self.bounds = self._index["entries"]  # of the blocks, counted in entries

    def read(self, first: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        """The keys and counts of the blocks from `first` up to `end`."""
        size = self.bounds[end] - self.bounds[first]
        keys, counts = np.empty(size, np.uint64), np.empty(size, np.uint32)
        self.read_into(first, end, keys, counts)
        return keys, counts

    def read_into(self, first: int, end: int, keys: np.ndarray, counts: np.ndarray) -> None:
        offset, entries, crc = self._index[first].item()
        end_offset, _, end_crc = self._index[end].item()
        data = np.empty(end_offset - offset + SLACK, np.uint8)
        with self.path.open("rb") as file:
            file.seek(offset)
            size = file.readinto(data[:-SLACK].data)
        if crc32(data[:size].data, crc) != end_crc:
            raise self._damaged("it does not match its checksum")
        unpack(data, self.bounds[first + 1 : end + 1] - entries, keys, counts)

    def _damaged(self, reason: object) -> InputError:
        return InputError(
            f"{self.path} is not a whole file of leukoflow's k-mer counts ({reason}). "
            "Delete it and run the workflow again."
        )
