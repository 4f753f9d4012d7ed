"""Finding samples that are copies of each other, whatever their ids."""

import hashlib
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.kmer_samples import origins
from leukoflow.cohorts.layers import Layer
from leukoflow.cohorts.read_files import ORIGIN
from leukoflow.preprocessing.matching import find_features

Place = tuple[int, int]  # a cohort's number, and a row of it

_DISTINCTIVE = 20  # two profiles with this many different values are not equal by chance
_COMPARED = 5000  # features, at most


def find_copies(cohorts: list[Cohort]) -> Iterator[tuple[Place, Place]]:
    """Pairs that have the same reads or k-mers, or are equal in a layer's shared features."""
    yield from _equal(
        [((n, row), file) for n, own in enumerate(cohorts) for row, file in _kmer_digests(own)]
    )
    for pair in combinations_with_replacement(range(len(cohorts)), 2):
        first, second = (cohorts[number].layers for number in pair)
        for name in sorted(first.keys() & second.keys()):
            own = np.arange(len(first[name].features))[
                :: len(first[name].features) // _COMPARED + 1
            ]
            others = find_features(first[name].features[own], first[name].genes[own], second[name])
            digests = _digests(pair[0], first[name], own[others >= 0])
            if pair[0] != pair[1]:
                digests += _digests(pair[1], second[name], others[others >= 0])
            yield from _equal(digests)


def _kmer_digests(cohort: Cohort) -> Iterator[tuple[int, bytes]]:
    for row, origin in enumerate(origins(cohort.table) if ORIGIN in cohort.table else []):
        yield from ((row, str(digest).encode()) for digest in origin.get("digests", []))


def _digests(number: int, layer: Layer, columns: np.ndarray) -> list[tuple[Place, bytes]]:
    profiles = ((row, layer.values[row][columns]) for row in np.flatnonzero(layer.present).tolist())
    return [
        ((number, row), hashlib.sha256(values.tobytes()).digest())
        for row, values in profiles
        if len(np.unique(values)) >= _DISTINCTIVE
    ]


def _equal(marks: list[tuple[Place, bytes]]) -> Iterator[tuple[Place, Place]]:
    first: dict[bytes, Place] = {}
    for place, mark in marks:
        if first.setdefault(mark, place) != place:
            yield first[mark], place
