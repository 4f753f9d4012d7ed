import numpy as np
import pytest

from leukoflow.kmers.contigs import build_contigs, reverse_complement
from leukoflow.simulate.reads import random_transcripts


def canonical(sequence):
    return min(sequence, reverse_complement(sequence))


def kmers_of(*sequences, k=31):
    return sorted({canonical(s[i : i + k]) for s in sequences for i in range(len(s) - k + 1)})


@pytest.fixture
def transcripts():
    return random_transcripts(2, np.random.default_rng(0), 300)


def test_k_mers_of_either_strand_give_back_their_transcripts(transcripts):
    contigs = build_contigs(kmers_of(*transcripts))
    assert {contig.sequence for contig in contigs} == set(map(canonical, transcripts))
    assert not any(contig.cyclic for contig in contigs)


def test_a_tandem_duplication_is_a_cycle(transcripts):
    unit = transcripts[0][90:150]
    (contig,) = build_contigs(kmers_of(unit * 3))
    assert (contig.cyclic, len(contig.members)) == (True, 60)
    assert contig.sequence in unit * 4 or reverse_complement(contig.sequence) in unit * 4

    flanked = build_contigs(kmers_of(transcripts[0][:150] + transcripts[0][90:]))
    assert sorted(contig.cyclic for contig in flanked) == [False, False, True, True]
    assert sum(len(contig.members) for contig in flanked if contig.cyclic) == 60


@pytest.mark.parametrize("k", [1, 2, 4, 5, 6])
def test_each_k_mer_is_in_one_contig_even_among_repeats_and_palindromes(transcripts, k):
    kmers = kmers_of(transcripts[0], "A" * 9, "ACGT" * 4, k=k)
    contigs = build_contigs(kmers)
    assert sorted(number for contig in contigs for number in contig.members) == [*range(len(kmers))]
    for contig in contigs:
        assert kmers_of(contig.sequence, k=k) == sorted(kmers[number] for number in contig.members)
