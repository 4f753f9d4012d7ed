"""Records sorted into buckets on disk, through one page of memory per bucket and thread."""

import os
import tempfile
from array import array
from collections.abc import Iterator
from threading import Lock

import numpy as np

from leukoflow.kmers.native import i64, kernel, prefetch, u64

RECORD_BYTES = 16


class Spill:
    """Buckets of records, chosen by the bits of the second word from `shift` up.

    The file has no name, so the system takes it back however the process ends.
    """

    def __init__(self, buckets: int, shift: int, page: int, scratch: str | None) -> None:
        self.buckets, self.shift, self.page = buckets, shift, page
        self._file = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115
        self._lock = Lock()
        self._offsets = [array("q") for _ in range(buckets)]
        self._writers: list[SpillWriter] = []

    def close(self) -> None:
        self._file.close()

    def writer(self) -> "SpillWriter":
        """One for each thread."""
        self._writers.append(SpillWriter(self))
        return self._writers[-1]

    def append(self, bucket: int, page: np.ndarray) -> None:
        with self._lock:
            self._offsets[bucket].append(self._file.tell())
            self._file.write(page.data)
            self._file.flush()

    def size(self, bucket: int) -> int:
        held = sum(int(writer.filled[bucket]) for writer in self._writers)
        return len(self._offsets[bucket]) * self.page + held

    def read(self, bucket: int, limit: int) -> Iterator[np.ndarray]:
        """The bucket's records, at most `limit` (or a page) at a time, in one reused array."""
        buffer = np.empty((min(self.size(bucket), max(limit, self.page)), 2), np.uint64)
        held = [writer.pages[bucket, : writer.filled[bucket]] for writer in self._writers]
        n = 0
        pieces: list[int | np.ndarray] = [*self._offsets[bucket], *held]
        for piece in pieces:
            size = self.page if isinstance(piece, int) else len(piece)
            if n + size > len(buffer):
                yield buffer[:n]
                n = 0
            if isinstance(piece, int):
                os.preadv(self._file.fileno(), [buffer[n : n + size].data], piece)
            else:
                buffer[n : n + size] = piece
            n += size
        yield buffer[:n]


class SpillWriter:
    def __init__(self, spill: Spill) -> None:
        self.pages = np.empty((spill.buckets, spill.page, 2), np.uint64)
        self.filled = np.zeros(spill.buckets, np.int64)
        self._spill = spill

    def add(self, records: np.ndarray) -> None:
        while len(records):
            taken, full = _distribute(records, self._spill.shift, self.pages, self.filled)
            if full >= 0:
                self._spill.append(full, self.pages[full])
                self.filled[full] = 0
            records = records[taken:]


@kernel
def _distribute(
    records: np.ndarray, shift: int, pages: np.ndarray, filled: np.ndarray
) -> tuple[int, int]:
    """Copy records until a page is full. Returns how many, and that page's bucket or -1."""
    for i in range(len(records)):
        bucket = (records[i, 1] >> shift) & u64(len(pages) - 1)
        at = filled[bucket]
        pages[bucket, u64(at), 0], pages[bucket, u64(at), 1] = records[i, 0], records[i, 1]
        filled[bucket] = at + 1
        prefetch(pages, 2 * (bucket * pages.shape[1] + at + 8))
        if at + 1 == pages.shape[1]:
            return i + 1, i64(bucket)
    return len(records), -1
