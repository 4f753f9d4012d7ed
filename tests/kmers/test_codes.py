import numpy as np
import pytest

from leukoflow.kmers.codes import decode, encode
from leukoflow.kmers.packing import SLACK, pack, unpack


def test_the_first_base_is_highest_and_the_smaller_strand_wins():
    assert encode(["ACG", "CGT", "aac", "TTT", "GCA"], 3).tolist() == [6, 6, 1, 0, 36]


@pytest.mark.parametrize("k", [1, 2, 16, 31])
def test_canonical_kmers_survive_the_round_trip(k, naive_counts, awkward_reads):
    kmers = sorted(naive_counts(awkward_reads(k, 20), k))
    codes = encode(kmers, k)
    assert codes.dtype == np.uint64
    assert codes.tolist() == sorted(codes.tolist())
    assert decode(codes, k).tolist() == kmers


def test_no_kmers_give_no_codes():
    assert decode(encode([], 31), 31).shape == (0,)


@pytest.mark.parametrize("bad", ["ACN", "AC", "ACGT", "", "AC\u0141"])
def test_a_bad_kmer_is_named(bad):
    with pytest.raises(ValueError, match=f"'{bad}'"):
        encode(["ACG", bad], 3)


def test_packing_keeps_gaps_and_counts_of_every_size():
    sizes = [2**bits + step for bits in range(1, 64) for step in (-1, 0)]
    counts = [0, 27, 28, 29, *(size for size in sizes if size < 2**32)]
    keys = np.cumsum(np.repeat(np.array([0, *sizes], np.uint64), len(counts)))
    counts = np.resize(np.array(counts, np.uint32), len(keys))
    ends = np.array([0, 100, 100, len(keys)])
    data, _ = pack(keys, counts, ends)
    found = np.empty_like(keys), np.empty_like(counts)
    unpack(np.pad(data, (0, SLACK)), ends, *found)
    assert found[0].tolist() == keys.tolist()
    assert found[1].tolist() == counts.tolist()
