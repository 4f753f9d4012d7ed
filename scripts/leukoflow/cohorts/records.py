"""Any supported file as a stream of records: a line number, and cells joined by `SEP`.

A record stays one string so that a large matrix can be split by Arrow, many rows at once.
"""

import csv
import datetime
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from leukoflow.errors import InputError, listing

SEP = "\x1f"
COMMENT = ("#", "!", "^")  # the last two are GEO's
Record = tuple[int, str]
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")


def read_records(path: Path, sheet: str | None = None) -> Iterator[Record]:
    """The records of a text, Excel or parquet file, gzipped or not."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _WORKBOOKS:
        return _workbook_records(path, sheet)
    return _parquet_records(path) if suffix in (".parquet", ".pq") else _text_records(path)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a text file, whatever their line ends."""
    with _opened(path) as binary, io.TextIOWrapper(binary, encoding="utf-8-sig") as text:
        for line in text:
            if "\0" in line:
                raise UnicodeError
            yield line


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as binary:
            yield binary
    except UnicodeError:
        raise InputError(
            f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel: 'CSV UTF-8') or as .xlsx; "
            "if it is gzipped, end its name in .gz."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile, CalamineError, pa.ArrowException) as error:
        raise InputError(
            f"{path} is cut short, damaged, or not what its name says ({error}). "
            "Download or save it again."
        ) from None
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror or error}). Check the path and the file."
        ) from None


def _text_records(path: Path) -> Iterator[Record]:
    delimiter = _delimiter(path)
    lines = read_lines(path)
    number = 1
    for line in lines:
        text = line.rstrip("\n")
        if delimiter == " ":
            text = text.strip()
        if '"' not in text or text.startswith(COMMENT):
            yield (
                number,
                SEP.join(text.split()) if delimiter == " " else text.replace(delimiter, SEP),
            )
            number += 1
            continue
        source = chain([text + "\n"], lines)
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            if reader.line_num > 1 or text.count('"') % 2:
                raise InputError(
                    f"{path}, line {number}: a quotation mark is never closed. Close or remove it."
                ) from None
            # Text follows a closing quote, which is harmless.
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        yield number, SEP.join(cells)
        number += reader.line_num


def _delimiter(path: Path) -> str:
    """The separator that cuts most of the first lines into equally many cells."""
    lines: list[str] = []
    for line in read_lines(path):
        if line.strip() and not line.startswith(COMMENT):
            lines.append(re.sub(r'"[^"]*"', "x", line))
        if len(lines) == 40:
            break
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"

    def agreement(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return max(counts.values(), default=0)

    # A tie goes to the semicolon, as the commas are then decimal.
    best = max(";,|\t", key=agreement)
    spaced = all(len(line.split()) > 1 for line in lines)
    return " " if spaced and 2 * sum(best in line for line in lines) < len(lines) else best


def _workbook_records(path: Path, sheet: str | None) -> Iterator[Record]:
    with _opened(path) as binary:
        book = CalamineWorkbook.from_filelike(binary)
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(
                f"{path} has no sheet '{sheet}'. Set `sheet` to one of {listing(book.sheet_names)}."
            )
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = shown if sheet is None else [sheet]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
        # A cover sheet of notes has a single column.
        chosen = max(sheets, key=lambda found: min(found.width, 2))
        rows = chosen.to_python(skip_empty_area=False)
        # A cell that is merged down a column, as a patient's often is, holds for each row.
        for (top, left), (bottom, _) in chosen.merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        for number, row in enumerate(rows, 1):
            yield number, SEP.join(map(_cell_text, row))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def _parquet_records(path: Path) -> Iterator[Record]:
    with _opened(path) as binary:
        table = pq.ParquetFile(binary).read()
        # pandas stores its index, which holds the ids, last.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        names = table.column_names
        order = sorted(range(len(names)), key=lambda column: names[column] not in index)
        yield 1, SEP.join(re.sub(r"__index_level_\d+__", "", names[column]) for column in order)
        columns = [table.column(column) for column in order]
        step = max(200, 2_000_000 // max(len(columns), 1))
        for start in range(0, len(table), step):
            cells = [column.slice(start, step).cast(pa.string()) for column in columns]
            joined = pc.binary_join_element_wise(*cells, SEP, null_handling="replace")
            yield from enumerate(joined.to_pylist(), start + 2)
