import numpy as np
import pytest

from leukoflow.errors import InputError
from leukoflow.kmers.codes import decode, encode
from leukoflow.kmers.lookup import look_up


@pytest.mark.parametrize("k", range(1, 32))
def test_lookups_equal_full_counts(k, awkward_reads, fastq_file, naive_counts):
    rng, sample = np.random.default_rng(k), awkward_reads(seed=k)
    expected = naive_counts(sample, k)
    absent = decode(rng.integers(4**k, size=100), k)
    codes = encode([*rng.choice(list(expected), 300), *absent, "A" * k], k)
    files = [fastq_file(sample[:100]), fastq_file(sample[100:])]
    counts, stats = look_up(files, codes, k=k, threads=1 + k % 3)
    assert counts.dtype == np.uint32
    assert counts.tolist() == [expected.get(kmer, 0) for kmer in decode(codes, k)]
    assert (stats.reads, stats.bases) == (len(sample), sum(map(len, sample)))
    assert stats.depth == sum(expected.values())


def test_no_kmers_still_give_the_depth(fastq_file):
    counts, stats = look_up([fastq_file(["A" * 40])], encode([], 31), k=31, threads=2)
    assert (len(counts), stats.depth) == (0, 10)


def test_a_cut_file_is_refused(awkward_reads, fastq_file):
    path = fastq_file(awkward_reads(seed=0))
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=f"{path.name} is truncated"):
        look_up([path], encode(["A" * 31], 31), k=31, threads=2)
