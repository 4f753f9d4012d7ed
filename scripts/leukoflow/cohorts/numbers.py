"""Cells as numbers, with decimal points or commas. What could be either is left as text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leukoflow.cohorts.labels import MISSING
from leukoflow.errors import InputError

_GAPS = pa.array(sorted(MISSING | {"none"}))
_COMMON_GAPS = pa.array(["", "NA"])
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_OTHER = {".": ",", ",": "."}


@dataclass(frozen=True)
class NumberStyle:
    """How a file writes numbers."""

    decimal: str = "."  # "" if that is unclear: only whole numbers are then read
    grouped: bool = False  # whether the other mark separates thousands

    @classmethod
    def of(cls, cells: Iterable[str], decimal: str | None = None) -> "NumberStyle":
        """The style that the user set, or else the one that these cells show."""
        if decimal:
            return cls(decimal, grouped=True)
        cells = [cell for cell in cells if re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", cell)]
        clear = [cell for cell in cells if not _EITHER.fullmatch(cell)]

        def shown(mark: str) -> list[str]:
            pattern = re.compile(_pattern(mark, grouped=True), re.IGNORECASE)
            return [
                cell for cell in clear if not cell.lstrip("-+").isdigit() and pattern.match(cell)
            ]

        mark, evidence = max(((mark, shown(mark)) for mark in ".,"), key=lambda pair: len(pair[1]))
        if evidence:
            return cls(mark, grouped=any(_OTHER[mark] in cell for cell in evidence))
        # Among 57 and 812, with nothing like 1234, a 1.234 may well be a thousand.
        digits = [len(cell.lstrip("-+")) for cell in clear]
        unclear = len(clear) < len(cells) and max(digits, default=0) == 3
        return cls("" if unclear else ".")

    def parse(self, cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's number or NaN, and whether it is text: neither a number nor missing."""
        if self.decimal == "." or (self.decimal and not _any(cells, ".")):
            plain = pc.replace_substring(cells, ",", ".") if self.decimal == "," else cells
            try:
                return _cast(plain, pc.is_in(plain, _COMMON_GAPS)), np.zeros(len(cells), bool)
            except pa.ArrowInvalid:
                pass
        cells = pc.utf8_lower(pc.utf8_trim(cells, " \t\n\u00a0\u200b[]"))
        cells = pc.replace_substring_regex(cells, "[\u2212\u2013\u2014]", "-")
        if self.decimal:
            cells = _one_mark(cells, self.decimal)
        other = pc.invert(pc.match_substring_regex(cells, _pattern(self.decimal, self.grouped)))
        is_text = pc.and_not(other, pc.is_in(cells, _GAPS)).to_numpy(zero_copy_only=False)
        cells = pc.replace_substring_regex(cells, f"[{_spacers(self.decimal, self.grouped)}]", "")
        return _cast(pc.replace_substring(cells, ",", "."), other), is_text


def column_numbers(column: pd.Series, path: object, decimal: str | None, remedy: str) -> np.ndarray:
    """A column of a `read_text` table as finite numbers or NaN."""
    style = NumberStyle.of(column.iloc[:5000], decimal)
    values, is_text = style.parse(pa.array(column, pa.string()))
    if (bad := np.flatnonzero(is_text | np.isinf(values))).size:
        place = f"{path}, line {column.index[bad[0]]}, column '{column.name}'"
        raise not_a_number(place, column.iloc[bad[0]], remedy)
    return values


def not_a_number(place: str, text: str, remedy: str) -> InputError:
    """The error for a cell that should have held a number."""
    if re.fullmatch(r"[-+]?\d+([.,]\d+)+", text):
        return InputError(
            f"{place}: in '{text}' it is unclear what marks decimals and what thousands. "
            "Set `decimal` to '.' or ',', and write all numbers that way."
        )
    return InputError(f"{place}: '{text}' is not a number. {remedy}")


def _one_mark(cells: pa.Array, decimal: str) -> pa.Array:
    """Mend numbers that use the other decimal mark where it cannot separate thousands."""
    mark = f"[{_OTHER[decimal]}]"
    clear = rf"^([-+]?\d+){mark}((?:\d\d?|\d{{4,}})(?:e.*)?)$|^([-+]?(?:0|\d{{4,}})){mark}(\d+)$"
    return pc.replace_substring_regex(cells, clear, rf"\1\3{decimal}\2\4")


def _spacers(decimal: str, grouped: bool) -> str:
    return " '\u00a0\u2009\u202f\u2019" + (_OTHER[decimal] if grouped else "")


def _pattern(decimal: str, grouped: bool) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{_spacers(decimal, grouped)}]\d{{3}})+)"
    number = rf"({whole}([{decimal}]\d*)?|[{decimal}]\d+)" if decimal else whole
    return rf"^[-+]?({number}(e[-+]?\d+)?|inf|infinity)$"


def _any(cells: pa.Array, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def _cast(cells: pa.Array, gaps: pa.Array) -> np.ndarray:
    numbers = pc.if_else(gaps, pa.scalar(None, cells.type), cells).cast(pa.float64())
    return numbers.to_numpy(zero_copy_only=False, writable=True)
