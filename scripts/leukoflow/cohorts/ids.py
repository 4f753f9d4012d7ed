"""Sample ids: which id in one file is which in another."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from leukoflow.cohorts.labels import label_key
from leukoflow.errors import InputError

_BARCODE = re.compile(
    r"(TCGA-[A-Z0-9]{2}-[A-Z0-9]{4}|TARGET-\d\d-[A-Z0-9]{6})(?:-(\d\d)([A-Z]?(?:-.*)?))?"
)
_PRIMARY = ("01", "03", "09")  # solid tumour, blood and marrow, at diagnosis


class Barcode(NamedTuple):
    """A TCGA or TARGET barcode of a patient, a sample or an aliquot."""

    patient: str
    sample_type: str
    rest: str

    @classmethod
    def of(cls, sample: str) -> "Barcode | None":
        found = _BARCODE.fullmatch(re.sub(r"[._]", "-", sample.upper()))
        return cls(*found.groups("")) if found else None

    def fits(self, other: "Barcode") -> bool:
        """Whether one is the other, in more or less detail."""
        short, long = sorted(("".join(self), "".join(other)), key=len)
        return long.startswith(short)

    def same_tissue(self, other: "Barcode") -> bool:
        """Whether both are of one sample, if perhaps of other vials or aliquots."""
        return self[:2] == other[:2]


def is_normal(sample: str) -> bool:
    """Whether an id is the barcode of normal tissue or of a control."""
    barcode = Barcode.of(sample)
    return barcode is not None and barcode.sample_type[:1] in ("1", "2")


def default_patient(sample: str) -> str:
    barcode = Barcode.of(sample)
    return barcode.patient if barcode else sample


def preference(sample: str) -> tuple[bool, str]:
    """The order in which one of a patient's samples is chosen: primary tumours, then by id."""
    barcode = Barcode.of(sample)
    return barcode is not None and barcode.sample_type not in ("", *_PRIMARY), sample


def extract_ids(samples: Sequence[str], pattern: str | None) -> list[str]:
    """The part of each id that `id_pattern` picks, or "" where it does not match."""
    if pattern is None:
        return list(samples)
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise InputError(
            f"`id_pattern` '{pattern}' is no regular expression ({error}). Correct it."
        ) from None
    matches = map(compiled.search, samples)
    return [(found[min(compiled.groups, 1)] or "") if found else "" for found in matches]


def match_ids(rows: Sequence[str], ids: Sequence[str], pattern: str | None) -> list[list[int]]:
    """For each row of the sample table, the places of its tumour ids in a file, best first.

    Ids match as written, or else despite case and R's `make.names`, or else as barcodes. No place
    is the first of two rows: the earlier row has it.
    """

    def best_first(places: list[int]) -> list[int]:
        return sorted(places, key=lambda j: preference(ids[j]))

    names = [part or whole for part, whole in zip(extract_ids(ids, pattern), ids, strict=True)]
    free = [j for j, name in enumerate(ids) if name and not is_normal(name)]
    found: list[list[int]] = [[] for _ in rows]
    for key in (str, _unmangled):
        places = defaultdict(list)
        for j in free:
            places[key(names[j])].append(j)
        waiting = defaultdict(list)
        for i, row in enumerate(rows):
            if not found[i]:
                waiting[key(row)].append(i)
        for name, (i, *rivals) in waiting.items():
            if not rivals:
                found[i] = best_first(places.pop(name, []))
        free = [j for group in places.values() for j in group]

    by_patient = defaultdict(list)
    for j in free:
        if barcode := Barcode.of(names[j]):
            by_patient[barcode.patient].append((j, barcode))
    for joins, (i, row) in product((Barcode.fits, Barcode.same_tissue), enumerate(rows)):
        if not found[i] and (barcode := Barcode.of(row)):
            own = by_patient[barcode.patient]
            found[i] = best_first([j for j, other in own if joins(barcode, other)])
            own[:] = [(j, other) for j, other in own if j not in found[i][:1]]
    return found


def _unmangled(sample: str) -> str:
    return re.sub(r"\W", ".", re.sub(r"^x(?=[\d_])", "", label_key(sample)))
