"""The cohort's matrix of k-mers by samples: streamed, stored, or written as text."""

import csv
import io
import logging
from collections.abc import Iterator, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np
from isal import igzip

from leukoflow.errors import InputError
from leukoflow.kmers.blockfile import BlockFile, Packed, replacing, write_blocks
from leukoflow.kmers.codes import spell
from leukoflow.kmers.join import Piece, Span, join
from leukoflow.kmers.native import kernel, u32, u64
from leukoflow.kmers.store import SampleCounts, spans
from leukoflow.kmers.threads import map_in_order

logger = logging.getLogger(__name__)

Paths = Sequence[str | PathLike[str]]

_KIND = b"LFMERGED"
_SPAN_ENTRIES = 1 << 18  # joined at a time, or more where there are many files to open
_SAMPLE_ENTRIES = 1 << 13
_MOST_ENTRIES = 1 << 24  # A span with more is read once for each range of its keys.
_TAB, _LF, _ZERO = b"\t\n0"


def stream_rows(
    paths: Paths, min_recurrence: int, share: tuple[int, int] = (0, 1)
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield codes and their rows x samples counts, for k-mers of at least `min_recurrence` samples.

    `share=(i, n)` yields the i-th of n disjoint parts, of which some are empty in a tiny cohort.
    """
    samples, plan = _plan(paths)
    for span in plan[share[0] :: share[1]]:
        yield from join(samples, span, min_recurrence).dense(samples[0].k, len(samples))


def merge_samples(paths: Paths, out: Path, min_recurrence: int, threads: int) -> int:
    """Store the rows that `stream_rows` yields, and return their number."""
    samples, plan = _plan(paths)

    def merge_span(span: Span) -> tuple[Packed, Packed]:
        piece = join(samples, span, min_recurrence)
        return Packed.of(piece.keys, piece.recurrence), Packed.of(piece.cells, piece.counts)

    facts = {"k": samples[0].k, "samples": len(samples), "min_recurrence": int(min_recurrence)}
    pieces = map_in_order(merge_span, plan, threads, "Merging")
    write_blocks(out, _KIND, facts, chain.from_iterable(pieces))
    rows = int(np.diff(BlockFile(out, _KIND).bounds)[::2].sum())
    logger.info("%d k-mers are in at least %d of %d samples.", rows, min_recurrence, len(samples))
    return rows


def write_matrix(merged: Path, sample_ids: Sequence[str], out: Path) -> None:
    """Write merged counts as gzipped TSV: `kmer`, then a column per sample."""
    source = BlockFile(merged, _KIND)
    k, n_samples = source.facts["k"], source.facts["samples"]
    if len(sample_ids) != n_samples:
        raise ValueError(f"{merged} has {n_samples} samples, not {len(sample_ids)}.")

    def compress_piece(block: int) -> list[bytes]:
        piece = Piece(*source.read(block, block + 1), *source.read(block + 1, block + 2))
        texts = (_as_text(spell(codes, k), counts) for codes, counts in piece.dense(k, n_samples))
        return [igzip.compress(text.data, 1, mtime=0) for text in texts]

    header = io.StringIO()
    csv.writer(header, delimiter="\t", lineterminator="\n").writerow(["kmer", *sample_ids])
    with replacing(out) as file:
        file.write(igzip.compress(header.getvalue().encode(), 1, mtime=0))
        blocks = range(0, len(source.bounds) - 1, 2)
        for members in map_in_order(compress_piece, blocks, 1, "Writing the matrix"):
            file.writelines(members)


def _plan(paths: Paths) -> tuple[list[SampleCounts], list[Span]]:
    """Open the samples, and cut the partitions into the spans that are joined at once."""
    samples = [SampleCounts(path) for path in paths]
    if not samples:
        raise InputError("There are no samples to merge. Give at least one sample reads.")
    for sample in samples:
        if sample.k != samples[0].k:
            raise InputError(
                f"{sample.path} was counted with k={sample.k}, but {samples[0].path} with "
                f"k={samples[0].k}. Count them again with one k."
            )
    sizes = np.diff(sum(sample.bounds for sample in samples))
    plan = []
    for first, end in spans(sizes, max(_SPAN_ENTRIES, _SAMPLE_ENTRIES * len(samples))):
        parts = int(sizes[first:end].sum()) // _MOST_ENTRIES + 1
        plan += [Span(first, end, part, parts) for part in range(parts)]
    return samples, plan


@kernel
def _as_text(letters: np.ndarray, counts: np.ndarray) -> np.ndarray:
    text, at = np.empty(letters.size + 11 * counts.size, np.uint8), 0
    for row in range(len(counts)):
        for column in range(letters.shape[1] - 1):
            text[u64(at + column)] = letters[row, column]
        at += letters.shape[1] - 1
        for sample in range(counts.shape[1]):
            count, digits, limit = counts[row, sample], 1, 10
            while count >= limit:
                digits, limit = digits + 1, limit * 10
            text[u64(at)] = _TAB
            for place in range(at + digits, at, -1):
                text[u64(place)], count = _ZERO + count % u32(10), u32(count // u32(10))
            at += digits + 1
        text[u64(at)] = _LF
        at += 1
    return text[:at]
