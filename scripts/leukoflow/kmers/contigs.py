"""Joining overlapping k-mers into contigs, for display."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

_COMPLEMENT = str.maketrans("ACGT", "TGCA")


@dataclass(frozen=True)
class Contig:
    sequence: str
    members: list[int]  # positions in the list of k-mers
    cyclic: bool  # whether its k-mers lead back to it, as those of a tandem duplication do


def build_contigs(kmers: Sequence[str]) -> list[Contig]:
    """The unbranched paths through distinct canonical k-mers, in the order of their first one."""
    owner = {
        strand: number
        for number, kmer in enumerate(kmers)
        for strand in (kmer, reverse_complement(kmer))
    }
    following = {
        strand: [after for base in "ACGT" if (after := strand[1:] + base) in owner]
        for strand in owner
    }
    on_cycle, used = _on_cycles(following), set()

    def extend(strand: str) -> list[str]:
        path = []
        while len(following[strand]) == 1:
            (strand,) = following[strand]
            # What follows its other strand is what precedes it.
            if owner[strand] in used or len(following[reverse_complement(strand)]) > 1:
                break
            used.add(owner[strand])
            path.append(strand)
        return path

    contigs = []
    for number, kmer in enumerate(kmers):
        if number not in used:
            used.add(number)
            ahead, before = extend(kmer), extend(reverse_complement(kmer))
            path = [*map(reverse_complement, reversed(before)), kmer, *ahead]
            sequence = path[0] + "".join(strand[-1] for strand in path[1:])
            sequence = min(sequence, reverse_complement(sequence))
            contigs.append(Contig(sequence, [owner[strand] for strand in path], kmer in on_cycle))
    return contigs


def reverse_complement(sequence: str) -> str:
    return sequence.translate(_COMPLEMENT)[::-1]


def _on_cycles(following: dict[str, list[str]]) -> set[str]:
    number = {strand: position for position, strand in enumerate(following)}
    pairs = [(number[strand], number[after]) for strand in following for after in following[strand]]
    edges = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(pairs)), tuple(edges)), shape=(len(number), len(number)))
    _, components = connected_components(graph, connection="strong")
    shared = np.bincount(components)[components] > 1
    return {strand for strand in following if shared[number[strand]] or strand in following[strand]}
