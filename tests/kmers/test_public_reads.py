import gzip

import numpy as np

from leukoflow.kmers.codes import decode, encode
from leukoflow.kmers.lookup import look_up
from leukoflow.kmers.merge import stream_rows
from leukoflow.kmers.store import SampleCounts


def test_the_cell_lines_give_the_kmtricks_matrix(engine, shared_data, count_files, matrix_rows):
    folder = shared_data / "reads" / "celllines"
    paths = [
        count_files(folder / f"{name}.tiny_R1.fastq.gz", engine=engine, min_abundance=4)
        for name in (folder / "kmtricks_columns.txt").read_text().split()
    ]
    with gzip.open(folder / "kmtricks_k31_min4_rec2.txt.gz", "rt") as file:
        rows = np.array([line.split() for line in file])
    kmers = decode(encode(rows[:, 0], 31), 31).tolist()
    assert matrix_rows(paths, 2) == dict(zip(kmers, rows[:, 1:].astype(int).tolist(), strict=True))


def test_lookups_equal_full_counts_of_paired_reads(engine, shared_data, count_files):
    mates = sorted((shared_data / "reads" / "aml").glob("*_flt3_?.fastq.gz"))
    path = count_files(*mates, engine=engine)
    codes, counts = map(np.concatenate, zip(*stream_rows([path], 1), strict=True))
    found, stats = look_up(mates, codes[::7], k=31, threads=2)
    assert found.tolist() == counts[::7, 0].tolist()
    assert stats.depth == SampleCounts(path).depth == counts.sum()
