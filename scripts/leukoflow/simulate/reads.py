"""Simulated RNA-seq reads: random transcripts, read from both strands with substitution errors."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from isal import igzip
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

_LETTERS = np.frombuffer(b"ACGT", np.uint8)
_BATCH = 50_000
_NAME, _DIGITS = b"@simulated.", 10
# Three Phred scores in four are 41, and the rest fall away from it. A file then takes about 0.8
# bytes a base, as real ones do.
_QUALITIES = (33 + 41 + 3 * np.log(np.minimum(np.arange(1, 257) / 64, 1))).astype(np.uint8)


def random_transcripts(
    n: int, rng: np.random.Generator, median_length: int = 1500, min_length: int = 200
) -> list[str]:
    """Random sequences with log-normal lengths."""
    lengths = np.maximum(rng.lognormal(np.log(median_length), 0.5, n), min_length).astype(int)
    return [_LETTERS[rng.integers(4, size=size)].tobytes().decode() for size in lengths]


def write_reads(
    path: str | PathLike[str],
    transcripts: Sequence[str],
    abundances: ArrayLike,
    n_reads: int,
    read_length: int,
    error_rate: float,
    rng: np.random.Generator,
) -> None:
    """Write gzipped FASTQ. `abundances` are relative numbers of molecules, so a k-mer's expected
    count is proportional to its transcript's. A transcript shorter than a read yields none.
    """
    lengths = np.array([len(transcript) for transcript in transcripts])
    places = np.maximum(lengths - read_length + 1, 0)
    weights, offsets = np.asarray(abundances, float) * places, np.cumsum(lengths) - lengths
    letters = np.frombuffer("".join(transcripts).upper().encode(), np.uint8)
    if not np.isin(letters, _LETTERS).all():
        raise ValueError("Transcripts may hold only A, C, G and T.")
    windows = sliding_window_view(np.searchsorted(_LETTERS, letters).astype(np.uint8), read_length)
    with (
        Path(path).open("wb") as file,
        igzip.IGzipFile("", "wb", compresslevel=2, fileobj=file, mtime=0) as stream,
    ):
        for first in range(0, n_reads, _BATCH):
            n = min(_BATCH, n_reads - first)
            sources = rng.choice(len(weights), n, p=weights / weights.sum())
            reads = windows[offsets[sources] + rng.integers(places[sources])]
            flipped = rng.random(n) < 0.5
            reads[flipped] = 3 - reads[flipped, ::-1]
            errors = rng.integers(reads.size, size=rng.binomial(reads.size, error_rate))
            reads.flat[errors] ^= rng.integers(1, 4, len(errors), np.uint8)
            stream.write(_as_fastq(reads, first, rng))


def _as_fastq(reads: np.ndarray, first: int, rng: np.random.Generator) -> bytes:
    def column(text: bytes) -> np.ndarray:
        return np.broadcast_to(np.frombuffer(text, np.uint8), (len(reads), len(text)))

    numbers = np.arange(first, first + len(reads))[:, None] // 10 ** np.arange(_DIGITS)[::-1]
    names = (numbers % 10 + ord("0")).astype(np.uint8)
    qualities = _QUALITIES[rng.integers(256, size=reads.shape, dtype=np.uint8)]
    fields = [column(_NAME), names, column(b"\n"), _LETTERS[reads], column(b"\n+\n"), qualities]
    return np.hstack([*fields, column(b"\n")]).tobytes()
