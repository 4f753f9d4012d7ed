"""A matrix file's cells, before anything is known about which are samples."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leukoflow.cohorts.labels import tidy
from leukoflow.cohorts.numbers import NumberStyle
from leukoflow.cohorts.records import SEP, Record
from leukoflow.cohorts.sheet import Sheet, file_stem
from leukoflow.errors import InputError

_BLOCK_CHARACTERS = 8_000_000
_MISWRITTEN = r"^\W*\d[\d.,' ]*([eE][-+]?\d+)?\W*$"


@dataclass
class Grid:
    """Every cell as a number, and the text of those that are none or may be ids."""

    path: str
    header: list[str]
    lines: np.ndarray  # each row's line in the file
    values: np.ndarray  # float32; NaN where missing or text
    text: pd.DataFrame  # row, column, text; and bad: neither a number nor missing
    verbatim: list[int]  # the columns whose every cell is in `text`
    named_after_file: bool = False  # whether the one sample had no name of its own
    remarks: list[str] = field(default_factory=list)

    def column_text(self, column: int) -> np.ndarray:
        """The cells of a verbatim or wordy column."""
        found = self.text[self.text["column"] == column]
        cells = np.full(len(self.lines), "", dtype=object)
        cells[found["row"]] = [tidy(text) for text in found["text"]]
        return cells

    @cached_property
    def wordy(self) -> np.ndarray:
        """Whether each column holds more words than numbers."""
        words = np.bincount(words_in(self.text)["column"], minlength=len(self.header))
        wordy = words > 0
        wordy[wordy] = words[wordy] > (~np.isnan(self.values[:, wordy])).sum(axis=0)
        return wordy

    def place(self, row: int, column: int) -> str:
        return f"{self.path}, line {self.lines[row]}, column '{self.header[column]}'"

    def rename_lone_sample(self, name: str) -> None:
        """Give a sample that was named after its file its real name."""
        if self.named_after_file:
            stem = file_stem(Path(self.path))
            if stem in self.header:
                self.header[self.header.index(stem)] = name
            else:
                self.text["text"] = name  # segments, whose only text is the sample

    def save(self, directory: Path) -> None:
        facts = {name: value for name, value in vars(self).items() if name != "wordy"}
        for name in ("lines", "values"):
            np.save(directory / f"{name}.npy", facts.pop(name))
        facts.pop("text").to_parquet(directory / "text.parquet")
        (directory / "grid.json").write_text(json.dumps(facts))

    @classmethod
    def load(cls, directory: Path) -> "Grid":
        return cls(
            lines=np.load(directory / "lines.npy"),
            values=np.load(directory / "values.npy", mmap_mode="r"),
            text=pd.read_parquet(directory / "text.parquet"),
            **json.loads((directory / "grid.json").read_text()),
        )


def words_in(text: pd.DataFrame) -> pd.DataFrame:
    """The cells of `Grid.text` that are not even miswritten numbers, as `1,234` or `<0.1` are."""
    bad = text[text["bad"]]
    numeric = pc.match_substring_regex(pa.array(bad["text"], pa.string()), _MISWRITTEN)
    return bad[~numeric.to_numpy(zero_copy_only=False)]


def read_grid(sheet: Sheet, verbatim: list[int], decimal: str | None) -> Grid:
    """Parse a sheet's rows, a block at a time, at the same speed whether it is tall or wide."""
    width = len(sheet.header)
    style = NumberStyle.of((cell for row in sheet.preview for cell in row[1:500]), decimal)
    kept = np.isin(np.arange(width), verbatim)
    # Columns that hold text are parsed apart, so that the others convert in one step.
    slow = kept.copy()
    lines: list[int] = []
    blocks, texts = [], []
    for block in _blocks(sheet.rows(pad=False)):
        cells = pc.split_pattern(pa.array([record for _, record in block]), SEP).flatten()
        values = np.empty(len(cells), np.float32)
        bad = np.empty(len(cells), bool)
        for columns in (slow, ~slow):
            part = np.tile(columns, len(block))
            with np.errstate(over="ignore"):
                values[part], bad[part] = style.parse(cells.filter(part))
        slow = kept | bad.reshape(-1, width).any(axis=0)
        at = np.flatnonzero(bad | np.tile(kept, len(block)))
        found = {"row": len(lines) + at // width, "column": at % width, "bad": bad[at]}
        texts.append(pa.table({**found, "text": pc.utf8_trim_whitespace(cells.take(at))}))
        blocks.append(values.reshape(-1, width))
        lines.extend(line for line, _ in block)
    if not lines:
        raise InputError(f"{sheet.path} has a header but no values. Check that it is complete.")
    text = pa.concat_tables(texts).to_pandas()
    values = np.concatenate(blocks)
    return Grid(str(sheet.path), sheet.header, np.array(lines), values, text, verbatim)


def _blocks(records: Iterator[Record]) -> Iterator[list[Record]]:
    block, size = [], 0
    for record in records:
        block.append(record)
        size += len(record[1])
        if size > _BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block
