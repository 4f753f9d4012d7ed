import gzip
import logging
import resource
import shutil

import numpy as np
import pytest

from leukoflow.errors import InputError
from leukoflow.kmers import count, kmtricks, reads, tally
from leukoflow.kmers.codes import encode
from leukoflow.kmers.store import SampleCounts
from leukoflow.kmers.superkmers import records_of
from leukoflow.simulate.reads import random_transcripts, write_reads


@pytest.fixture
def squeeze(monkeypatch):
    """Shrink the budget until a small sample takes the paths that a huge one does."""

    def apply(page, batch):
        monkeypatch.setattr(count.Budget, "of", lambda *_: count.Budget(3, page, batch))

    return apply


@pytest.mark.parametrize("k", range(1, 32))
def test_spilled_counts_equal_a_naive_counter(
    k, squeeze, awkward_reads, fastq_file, count_files, naive_counts, stored_counts
):
    squeeze(page=4, batch=10_000)
    sample, floor = awkward_reads(seed=k), 1 + k % 4
    path = count_files(fastq_file(sample[:100]), fastq_file(sample[100:]), k=k, min_abundance=floor)
    expected, counts = naive_counts(sample, k, floor), SampleCounts(path)
    assert stored_counts(path) == expected
    assert counts.fetch(encode(expected, k)).tolist() == list(expected.values())
    assert (counts.k, counts.min_abundance, counts.solid) == (k, floor, len(expected))
    assert (counts.reads, counts.bases) == (len(sample), sum(map(len, sample)))
    assert counts.depth == sum(naive_counts(sample, k).values())


@pytest.mark.parametrize("k", [5, 31])
def test_the_bytes_depend_on_neither_threads_nor_memory_nor_order(
    k, squeeze, awkward_reads, fastq_file, count_files
):
    sample = awkward_reads(seed=1, n=600)
    roomy = count_files(fastq_file(sample), k=k, min_abundance=3, threads=1)
    squeeze(page=2, batch=24)
    files = [fastq_file(sample[start::5]) for start in range(5)]
    assert count_files(*files, k=k, min_abundance=3).read_bytes() == roomy.read_bytes()


def test_a_kmer_that_occurs_ten_million_times(squeeze, fastq_file, count_files, stored_counts):
    squeeze(page=1024, batch=100_000)
    path = count_files(fastq_file(["A" * 1030, "T" * 1030] * 5000), min_abundance=4)
    assert stored_counts(path) == {"A" * 31: 10**7}


def test_a_bin_with_more_kmers_than_the_first_table():
    codes = np.unique(np.random.default_rng(0).integers(4**31, size=150_000, dtype=np.uint64))
    records = records_of(np.concatenate([codes, codes[::2]]), 31)
    records[:, 1] &= np.uint64(2**48 - 1)  # all in bin 0
    keys, counts, _ = tally.tally(records, 31, 2)
    assert counts.tolist() == [2] * len(codes[::2])
    assert (keys[1:] > keys[:-1]).all()


def test_simulated_reads_over_several_chunks(tmp_path, count_files, naive_counts, stored_counts):
    rng, path = np.random.default_rng(0), tmp_path / "reads.fq.gz"
    write_reads(path, random_transcripts(5, rng), [1, 2, 4, 8, 99], 25_000, 40, 0.01, rng)
    sample = gzip.decompress(path.read_bytes()).decode().splitlines()[1::4]
    assert stored_counts(count_files(path, min_abundance=2)) == naive_counts(sample, 31, 2)


def test_a_sample_may_keep_no_kmer(engine, fastq_file, count_files):
    path = count_files(fastq_file(["ACGGTCATTGCA" * 3]), engine=engine, min_abundance=9)
    counts = SampleCounts(path)
    assert (counts.solid, counts.depth) == (0, 6)
    assert counts.fetch(np.arange(3)).tolist() == [0, 0, 0]


@pytest.mark.parametrize(("k", "floor"), [(8, 3), (11, 1), (20, 2), (31, 1)])
def test_either_engine_writes_the_same_bytes_from_any_path(
    engine, k, floor, tmp_path, awkward_reads, fastq_file, count_files
):
    plain = fastq_file(awkward_reads(seed=k))
    scratch = tmp_path / "scr\u00e4tch + [1]"
    scratch.mkdir()
    odd = shutil.copy(plain, tmp_path / "p\u00e4tient @1; a,b ! 2")
    found = count_files(odd, engine=engine, k=k, min_abundance=floor, scratch=str(scratch))
    assert found.read_bytes() == count_files(plain, k=k, min_abundance=floor).read_bytes()
    assert not list(scratch.iterdir())


def test_a_missing_kmtricks_is_explained(monkeypatch, tmp_path, fastq_file, count_files):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"kmtricks is not on PATH.*engine: builtin"):
        count_files(fastq_file(["A" * 40]), engine=kmtricks)


@pytest.mark.parametrize("setting", [{"k": 0}, {"k": 32}, {"min_abundance": 0}, {"mem_mb": 100}])
def test_an_impossible_setting_is_named(setting, fastq_file, count_files):
    ((name, value),) = setting.items()
    with pytest.raises(InputError, match=f"{name} is {value}"):
        count_files(fastq_file(["A" * 40]), **setting)


@pytest.mark.parametrize("page", [2, 4096], ids=["scratch", "output"])
def test_a_full_disk_leaves_nothing(
    page, squeeze, tmp_path, awkward_reads, fastq_file, count_files
):
    squeeze(page, batch=10_000)
    path = fastq_file(awkward_reads(seed=0))
    count_files(path).unlink()  # compiles the kernels, which are written to disk too
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(InputError, match="Free some space"):
            count_files(path, scratch=str(tmp_path))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path]


def test_progress_is_logged(monkeypatch, caplog, fastq_file, count_files):
    monkeypatch.setattr(reads, "LOG_SECONDS", -1)
    monkeypatch.setattr("leukoflow.kmers.threads.LOG_SECONDS", -1)
    with caplog.at_level(logging.INFO, "leukoflow"):
        count_files(fastq_file(["A" * 40] * 3))
    assert {"Read 3 reads so far.", "Counting: 50% done."} <= set(caplog.messages)
