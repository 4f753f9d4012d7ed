"""A ready-made k-mer matrix: parsed once into compressed blocks, and never held whole."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterator
from itertools import dropwhile
from operator import not_
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from leukoflow.cohorts.kmer_samples import MATRIX_FACTS
from leukoflow.cohorts.tables import read_names
from leukoflow.errors import InputError, listing
from leukoflow.kmers.codes import MAX_K, decode, encode
from leukoflow.kmers.keys import MAX_COUNT, SCRAMBLE
from leukoflow.kmers.native import u64

logger = logging.getLogger(__name__)

_BLOCKS = "counts.arrow"
_BLOCK_BYTES = 1 << 24
_KMER_ROW = re.compile(r' *"?((?!tag\b)[ACGTacgt]+)"? *?([\t;, ]) *"?\d')  # `tag` is a header's
_ID_COLUMN = re.compile(r"#?(k-?mers?|tag|id|seq(uence)?|feature)?", re.IGNORECASE)


def parse_matrix(settings: dict[str, Any], out: Path) -> None:
    """Read a k-mer per row and a count per sample, as kmtricks writes them or with a header."""
    path = settings["path"]
    out.mkdir(parents=True, exist_ok=True)
    try:
        layout = _layout(path, settings["sample_names"])
        k, names = layout.k, layout.names
        totals, least = np.zeros(len(names)), np.inf
        digests = np.zeros(len(names), np.uint64)  # the same for a column in any row order
        schema = pa.schema([("code", pa.uint64()), ("counts", pa.list_(pa.uint32(), len(names)))])
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with pa.ipc.new_file(out / _BLOCKS, schema, options=options) as writer:
            for codes, counts in _blocks(path, layout):
                totals += counts.sum(axis=0, dtype=np.uint64)
                digests += (codes * u64(SCRAMBLE) ^ codes >> u64(29)) @ counts
                least = min(least, counts.min(where=counts > 0, initial=MAX_COUNT))
                rows = pa.FixedSizeListArray.from_arrays(counts.ravel(), len(names))
                writer.write_batch(pa.record_batch([codes, rows], schema=schema))
    except (OSError, UnicodeError, pa.ArrowInvalid) as error:
        raise InputError(
            f"{path} cannot be read as a k-mer matrix: {error}. It must be whole, in UTF-8, with a "
            "k-mer and then a count for each sample on every line."
        ) from None
    facts = {"k": k, "samples": names, "totals": totals.tolist(), "least_count": int(least)}
    facts |= {"digests": digests.tolist(), "path": path}
    (out / MATRIX_FACTS).write_text(json.dumps(facts))


class _Layout(NamedTuple):
    k: int
    separator: str
    first_line: int  # of counts
    names: list[str]
    padding: int  # empty columns at the end


def _layout(path: str, names_file: str | None) -> _Layout:
    above = []
    with io.TextIOWrapper(pa.input_stream(path), encoding="utf-8-sig") as file:
        for number, line in zip(range(1, 101), file, strict=False):
            if (row := _KMER_ROW.match(line)) and len(row[1]) <= MAX_K:
                first, kmer, separator = number, row[1], row[2]
                break
            above.append(line)
        else:
            raise InputError(
                f"{path} has no line that starts with a k-mer of up to {MAX_K} bases and a count. "
                "For counts of named features, such as contigs or genes, set `kind: counts`."
            )
    rows = csv.reader([*above, line], delimiter=separator, skipinitialspace=True)
    *headers, cells = ([cell.strip() for cell in row] for row in rows)
    width = len(_unpadded(cells)) - 1
    padding = len(cells) - width - 1
    # R leaves the first column without a name. A title or a row of units has too few names.
    named = (
        row[len(row) > width or bool(_ID_COLUMN.fullmatch(row[0])) :]
        for row in filter(None, map(_unpadded, headers))
    )
    distinct = [row for row in named if len(set(row) - {""}) == width] or [[]]
    names = read_names(names_file) if names_file else distinct[-1]
    if len(names) != width:
        raise InputError(
            f"{path}, line {first}: {width} counts, but {names_file or 'the header'} names "
            f"{len(names)} samples. Give a header, or name the columns in `sample_names`."
        )
    return _Layout(len(kmer), separator, first, names, padding)


def _unpadded(cells: list[str]) -> list[str]:
    """Without the empty cells that trailing separators leave."""
    return list(dropwhile(not_, reversed(cells)))[::-1]


def _blocks(path: str, layout: _Layout) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    k, separator, first_line, names, padding = layout
    columns = [f"column {number}" for number in range(len(names) + padding + 1)]
    reader = arrow_csv.open_csv(
        pa.input_stream(path),
        arrow_csv.ReadOptions(
            use_threads=False,
            block_size=_BLOCK_BYTES,
            skip_rows=first_line - 1,
            column_names=columns,
        ),
        arrow_csv.ParseOptions(delimiter=separator),
        arrow_csv.ConvertOptions(
            include_columns=columns[: len(names) + 1],
            column_types=dict.fromkeys(columns, pa.float64()) | {columns[0]: pa.string()},
        ),
    )
    for number, batch in enumerate(reader, 1):
        kmers = np.strings.strip(batch[0].to_numpy(zero_copy_only=False).astype(str))
        counts = batch.drop_columns(columns[0]).to_tensor(null_to_nan=True).to_numpy()
        filled = (kmers != "") | ~np.isnan(counts).all(axis=1)
        kmers, counts = kmers[filled], counts[filled]
        if (wrong := ~((counts >= 0) & (counts <= MAX_COUNT) & (counts == counts.round()))).any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(
                f"{path}, row {kmers[row]}, sample '{names[column]}': {counts[row, column]:g} is "
                "not a count. Give raw whole counts, with 0 for none."
            )
        try:
            codes = encode(kmers, k)
        except ValueError as error:
            raise InputError(f"{path}: {error} Remove or correct those rows.") from None
        yield codes, counts.astype(np.uint32)
        if not number % 100:
            logger.info("Read %d MB of %s.", number * _BLOCK_BYTES >> 20, path)


class MatrixCounts:
    """Some columns of a parsed matrix, as selection reads them."""

    def __init__(
        self, directory: Path, columns: list[int], depths: np.ndarray, min_abundance: int
    ) -> None:
        facts = json.loads((directory / MATRIX_FACTS).read_text())
        self.path, self.columns, self.depths, self.k = (
            directory / _BLOCKS,
            columns,
            depths,
            facts["k"],
        )
        self.source: str = facts["path"]
        # A higher floor that was applied already encodes depth just as ours would.
        self.min_abundance: int = max(min_abundance, facts["least_count"])

    def rows(
        self, min_recurrence: int, share: tuple[int, int] = (0, 1)
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        with pa.OSFile(str(self.path)) as file:
            reader = pa.ipc.open_file(file)
            for number in range(share[0], reader.num_record_batches, share[1]):
                codes, cells = reader.get_batch(number).columns
                counts = cells.values.to_numpy().reshape(len(codes), cells.type.list_size)
                counts = counts.take(self.columns, axis=1)
                counts *= counts >= self.min_abundance
                recurrent = np.count_nonzero(counts, axis=1) >= min_recurrence
                yield codes.to_numpy()[recurrent], counts[recurrent]

    def fetch(self, codes: np.ndarray) -> np.ndarray:
        """Samples x k-mers, with 0 for a k-mer that has no row. `n_found` counts the others."""
        wanted, places = np.unique(codes, return_inverse=True)
        found, n_rows = np.zeros((len(wanted), len(self.columns)), np.uint32), np.zeros(len(wanted))
        for own, counts in self.rows(0):
            at = np.minimum(np.searchsorted(wanted, own), len(wanted) - 1)
            hit = wanted[at] == own
            found[at[hit]] = counts[hit]
            np.add.at(n_rows, at[hit], 1)
        if (twice := wanted[n_rows > 1]).size:
            raise InputError(
                f"{self.source} has several rows for {listing(decode(twice, self.k), 2)}, or for "
                "their other strand. Count canonical k-mers, so that each has one row."
            )
        self.n_found = np.count_nonzero(n_rows)
        return found[places].T
