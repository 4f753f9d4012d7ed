import csv
import gzip
import resource
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from leukoflow.errors import InputError
from leukoflow.kmers import join, merge
from leukoflow.kmers.codes import decode, encode


@pytest.fixture
def cohort(monkeypatch, awkward_reads, fastq_file, count_files, naive_counts):
    """Five samples, one of them empty, joined in many small pieces; and their true matrix."""
    monkeypatch.setattr(merge, "_SPAN_ENTRIES", 500)
    monkeypatch.setattr(merge, "_SAMPLE_ENTRIES", 1)
    monkeypatch.setattr(merge, "_MOST_ENTRIES", 500)
    monkeypatch.setattr(join, "_BLOCK_CELLS", 200)

    def make(k, min_recurrence):
        samples = [awkward_reads(seed, 100) for seed in range(4)]
        samples.insert(2, ["ACGGTCATTGCAGGATCCATTGACCAGTAGG"[:k]])
        paths = [count_files(fastq_file(reads), k=k, min_abundance=2) for reads in samples]
        columns = [naive_counts(reads, k, 2) for reads in samples]
        rows = {kmer: [c.get(kmer, 0) for c in columns] for kmer in set().union(*columns)}
        return paths, {a: b for a, b in rows.items() if np.count_nonzero(b) >= min_recurrence}

    return make


@pytest.mark.parametrize("k", [4, 31])
@pytest.mark.parametrize("min_recurrence", [0, 1, 2, 4, 5, 6])
def test_streamed_rows_equal_a_naive_merge(k, min_recurrence, cohort, matrix_rows):
    paths, expected = cohort(k, min_recurrence)
    assert matrix_rows(paths, min_recurrence) == expected


def test_shares_are_disjoint_and_blocks_are_bounded(cohort, matrix_rows):
    paths, expected = cohort(31, 2)
    shares = [matrix_rows(paths, 2, (i, 3)) for i in range(3)]
    assert all(shares)
    assert sorted(row for share in shares for row in share.items()) == sorted(expected.items())
    assert max(block.size for _, block in merge.stream_rows(paths, 2)) == 200


@pytest.mark.parametrize("min_recurrence", [2, 6])
def test_the_written_matrix_holds_the_merged_rows(min_recurrence, tmp_path, cohort):
    paths, expected = cohort(31, min_recurrence)
    ids, merged = ["a", "007", "p\u00e4tient 1", 'q"uote', "t\tab"], tmp_path / "merged"
    assert merge.merge_samples(paths, merged, min_recurrence, threads=3) == len(expected)
    merge.merge_samples(paths, tmp_path / "again", min_recurrence, threads=1)
    assert merged.read_bytes() == (tmp_path / "again").read_bytes()
    merge.write_matrix(merged, ids, tmp_path / "matrix.tsv.gz")
    with gzip.open(tmp_path / "matrix.tsv.gz", "rt", encoding="utf-8") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert header == ["kmer", *ids]
    assert sorted(rows) == sorted([kmer, *map(str, row)] for kmer, row in expected.items())


def test_samples_with_nothing_in_common(fastq_file, count_files, matrix_rows):
    """The table is sized by the largest sample, and so has to grow."""
    kmers = decode(np.random.default_rng(0).integers(4**31, size=12 * 5000), 31)
    paths = [count_files(fastq_file(own)) for own in kmers.reshape(12, -1)]
    rows = matrix_rows(paths)
    columns = [rows[kmer].index(1) for kmer in decode(encode(kmers, 31), 31)]
    assert columns == np.repeat(range(12), 5000).tolist()


def test_more_samples_than_open_files(awkward_reads, fastq_file, count_files, matrix_rows):
    path = count_files(fastq_file(awkward_reads(seed=0, n=20)), min_abundance=2)
    expected = {kmer: row * 450 for kmer, row in matrix_rows([path]).items()}
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(lambda _: matrix_rows([path] * 450, 450), range(4)))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert results == [expected] * 4


def test_samples_of_different_k_are_refused(fastq_file, count_files):
    paths = [count_files(fastq_file(["A" * 40]), k=k) for k in (21, 31)]
    with pytest.raises(InputError, match=r"k=31, but .* k=21"):
        next(merge.stream_rows(paths, 1))
