import gzip
from pathlib import Path

import numpy as np
import pytest

from leukoflow.errors import InputError
from leukoflow.kmers.codes import decode, encode
from leukoflow.kmers.merge import write_matrix
from leukoflow.kmers.store import SampleCounts

# Written by format 1 from the simulated reads beside them. Never make them again.
FORMAT_1 = Path(__file__).parent / "format1"


@pytest.fixture(scope="module")
def old_reads():
    return (FORMAT_1 / "simulated.fq").read_text().splitlines()[1::4]


@pytest.mark.parametrize("k", [15, 31])
def test_counts_of_format_1_still_open_and_merge_with_new_ones(
    k, old_reads, naive_counts, count_files, matrix_rows
):
    path, expected = FORMAT_1 / f"k{k}.counts", naive_counts(old_reads, k, 2)
    old = SampleCounts(path)
    assert (old.k, old.min_abundance, old.reads, old.bases) == (k, 2, 100, 5000)
    assert (old.depth, old.solid) == (100 * (51 - k), len(expected))
    assert old.fetch(encode(expected, k)).tolist() == list(expected.values())
    new = count_files(FORMAT_1 / "simulated.fq", k=k, min_abundance=2)
    assert matrix_rows([path, new], 2) == {kmer: [n, n] for kmer, n in expected.items()}


def test_merged_counts_of_format_1_still_open(tmp_path, old_reads, naive_counts):
    write_matrix(FORMAT_1 / "k31_twice.merged", ["a", "b"], out := tmp_path / "matrix.tsv.gz")
    rows = gzip.decompress(out.read_bytes()).decode().splitlines()[1:]
    expected = naive_counts(old_reads, 31, 2)
    assert sorted(rows) == sorted(f"{kmer}\t{n}\t{n}" for kmer, n in expected.items())


def test_fetch_takes_absent_and_repeated_kmers_in_any_order(
    monkeypatch, awkward_reads, fastq_file, count_files, naive_counts
):
    monkeypatch.setattr("leukoflow.kmers.store._SPAN_ENTRIES", 50)
    sample = awkward_reads(seed=0)
    counts = SampleCounts(count_files(fastq_file(sample), min_abundance=3))
    expected = naive_counts(sample, 31, 3)
    for n in (0, 5, 20_000):
        asked = np.random.default_rng(n).choice(encode(naive_counts(sample, 31), 31), n)
        found = counts.fetch(asked)
        assert found.dtype == np.uint32
        assert found.tolist() == [expected.get(kmer, 0) for kmer in decode(asked, 31)]


@pytest.mark.parametrize("place", [0, 100, -200, -3])
@pytest.mark.parametrize("damage", ["cut", "flipped", "dropped"])
def test_a_damaged_file_is_refused(place, damage, tmp_path, stored_counts):
    data = (FORMAT_1 / "k31.counts").read_bytes()
    rest = {"cut": b"", "dropped": data[place + 1 :]}
    rest["flipped"] = bytes([data[place] ^ 1]) + rest["dropped"]
    (path := tmp_path / "bad.counts").write_bytes(data[:place] + rest[damage])
    with pytest.raises(InputError, match=r"bad\.counts is not a whole file"):
        stored_counts(path)


def test_a_newer_file_is_refused(tmp_path):
    data = (FORMAT_1 / "k31.counts").read_bytes()
    (path := tmp_path / "new.counts").write_bytes(data[:8] + b"\x63" + data[9:])
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        SampleCounts(path)
