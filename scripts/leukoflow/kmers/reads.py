"""A sample's FASTQ and BAM files, read once and handed to threads in chunks."""

import logging
import os
import time
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import LifoQueue
from threading import Event, Lock
from typing import Any

import numpy as np
from isal import isal_zlib
from xopen import xopen

from leukoflow.errors import InputError, listing
from leukoflow.kmers.codes import check_k
from leukoflow.kmers.fastq import CHUNK, read_fastq
from leukoflow.kmers.threads import LOG_SECONDS

logger = logging.getLogger(__name__)

Chunk = tuple[np.ndarray, int]
# Takes letters in which a newline ends each read, and returns how many k-mers they hold.
Consumer = Callable[[np.ndarray], int]

_SECONDARY_OR_SUPPLEMENTARY = 0x900
_CODEC_ERRORS: tuple[Any, ...] = (isal_zlib.error, zlib.error)


@dataclass
class ReadStats:
    reads: int = 0
    bases: int = 0
    depth: int = 0  # windows of k valid bases, before any filter


def consume_reads(files: Sequence[str], k: int, consumers: Sequence[Consumer]) -> ReadStats:
    """Give each chunk of reads to one of the consumers, each of which runs in its own thread.

    A thread takes a file, decompresses a chunk and puts the file back before it consumes the
    chunk. So mates are decompressed side by side, and no more files are open than threads run.
    """
    check_k(k)
    if not files:
        raise InputError("A sample has no file of reads. Give it a FASTQ or BAM file.")
    for path in files:
        if Path(path).is_dir() or not os.access(path, os.R_OK):
            raise InputError(f"{path} cannot be opened. Check the path and its permissions.")
    sources = [_read_file(str(path)) for path in files]
    idle: LifoQueue[Iterator[Chunk] | None] = LifoQueue()
    for source in reversed(sources):
        idle.put(source)
    stats, lock, stop = ReadStats(), Lock(), Event()
    unfinished, logged_at = len(sources), time.monotonic()

    def work(consume: Consumer) -> None:
        nonlocal unfinished, logged_at
        try:
            while (source := idle.get()) and not stop.is_set():
                if (chunk := next(source, None)) is None:
                    with lock:
                        unfinished -= 1
                        if unfinished:
                            continue
                    return
                idle.put(source)
                letters, reads = chunk
                depth = consume(letters)
                with lock:
                    stats.reads += reads
                    stats.bases += len(letters) - reads
                    stats.depth += depth
                    if time.monotonic() > logged_at + LOG_SECONDS:
                        logged_at = time.monotonic()
                        logger.info("Read %d reads so far.", stats.reads)
        finally:
            stop.set()
            idle.put(None)  # wakes the next thread that waits for a file

    try:
        with ThreadPoolExecutor(len(consumers)) as pool:
            try:
                list(pool.map(work, consumers))
            finally:
                stop.set()
    finally:
        for source in sources:
            source.close()
    if not stats.depth:
        raise InputError(
            f"{listing(files)}: none of the {stats.reads:,} reads has {k} bases of A, C, G and T "
            "in a row. Lower k, or leave the sample out."
        )
    logger.info("Read %d reads, with %d bases and %d k-mers.", *vars(stats).values())
    return stats


def _read_file(path: str) -> Generator[Chunk, None, None]:
    reads = 0
    try:
        with xopen(path, "rb", threads=0) as stream:
            is_bam = stream.peek(4).startswith(b"BAM\1")  # type: ignore[attr-defined]
            for chunk in _read_bam(path) if is_bam else read_fastq(stream, path):
                reads += chunk[1]
                yield chunk
    except InputError:
        raise
    except (OSError, EOFError, ValueError, *_CODEC_ERRORS) as error:
        raise InputError(
            f"{path} is truncated or corrupt somewhere after record {reads:,} ({error}). "
            "Copy or download it again, and compare its checksum."
        ) from None
    if not reads:
        raise InputError(f"{path} holds no reads. Replace it, or take it off the sample sheet.")


def _read_bam(path: str) -> Iterator[Chunk]:
    """Each read once, mapped or not. Its strand does not matter to canonical k-mers."""
    import pysam

    def join(sequences: list[str]) -> Chunk:
        text = bytearray("\n".join([*sequences, ""]), "ascii")
        return np.frombuffer(text, np.uint8), len(sequences)

    sequences, size = [], 0
    with pysam.AlignmentFile(path, "rb", check_sq=False) as alignments:
        for alignment in alignments.fetch(until_eof=True):
            if not alignment.flag & _SECONDARY_OR_SUPPLEMENTARY:
                sequences.append(alignment.query_sequence or "")
                size += len(sequences[-1]) + 1
                if size >= CHUNK // 2:
                    yield join(sequences)
                    sequences, size = [], 0
    if sequences:
        yield join(sequences)
