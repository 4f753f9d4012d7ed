"""Finding the table in a file: its header, below any titles and comments, and its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from leukoflow.cohorts.labels import is_missing, tidy
from leukoflow.cohorts.records import COMMENT, SEP, Record, read_records
from leukoflow.cohorts.vocabulary import IDENTIFIER, means
from leukoflow.errors import InputError

_NUMBER = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)
_FILLED = re.compile(rf"[^\s{SEP}]")


@dataclass
class Sheet:
    """A table that is being read. Its rows can be taken once."""

    path: Path
    header: list[str]
    preview: list[list[str]]  # the first rows
    records: Iterator[Record]
    headed: bool = True  # otherwise the header is blank
    short_lines: list[int] = field(default_factory=list)

    def rows(self, pad: bool) -> Iterator[Record]:
        """The records, each as wide as the header. Short ones are padded, or else refused."""
        width, repeated_header = len(self.header), SEP.join(self.header)
        for line, record in self.records:
            cells = record.count(SEP) + 1
            if record == repeated_header or _is_remark(record, cells == width):
                continue
            if cells > width:
                record, *extra = record.rsplit(SEP, cells - width)
                if _FILLED.search("".join(extra)):
                    raise self._ragged(line, cells, "Quote text that holds the separator")
            elif cells < width:
                if not pad and cells == 1:  # a footnote
                    continue
                if any(self.header[cells:]) or not self.headed:
                    if not pad:
                        raise self._ragged(line, cells, "If the file was cut short, fetch it again")
                    self.short_lines.append(line)
                record += SEP * (width - cells)
            yield line, record

    def _ragged(self, line: int, cells: int, remedy: str) -> InputError:
        return InputError(
            f"{self.path}, line {line}: the row has {cells} cells, but the table has "
            f"{len(self.header)} columns. {remedy}; otherwise mend the row."
        )


def open_sheet(path: str | Path, sheet: str | None = None, headed: bool = True) -> Sheet:
    """Open a table. One with just ids and numbers in two columns is seen to have no header."""
    path = Path(path)
    records = (record for record in read_records(path, sheet) if _FILLED.search(record[1]))
    comments, head = _read_head(records)
    if not head:
        raise InputError(f"{path} holds no table. Check that it is the right file, and complete.")
    rows = [[cell.strip() for cell in text.split(SEP)] for _, text in head]
    used = _used_columns(rows)
    start = _first_row(rows, used, headed)
    # A table need not start in a spreadsheet's first column.
    margin = min(len(text) - len(text.lstrip(SEP)) for _, text in head[start:])
    rows = [row[margin:] for row in rows]

    first, below = rows[start], rows[start + 1 :]
    commented = _commented_header(comments, len(used))
    if headed and commented and start == 0 and _is_data(first, below):
        header = commented
    elif headed and not _is_lone_value(first):
        header, start = _with_row_names(first, below), start + 1
    else:
        header, headed = [""] * max(len(first), used[-1] + 1 - margin), False
    header = [tidy(name) for name in header]
    # GDC's Biotab files have two more header rows, the last of which holds data element ids.
    if len(rows) > start + 1 and rows[start + 1][0].startswith("CDE_ID:"):
        start += 2
    body = ((line, text.removeprefix(SEP * margin)) for line, text in chain(head[start:], records))
    return Sheet(path, header, rows[start:], body, headed)


def file_stem(path: Path) -> str:
    """The name of a sample that has a file to itself."""
    endings = (
        r"(\.(gz|txt|tsv|csv|tab|xlsx?|parquet|seg|cns|htseq|counts|rna_seq|methylation_array"
        r"|augmented_star_gene_counts|sesame|level3betas))+$"
    )
    return re.sub(endings, "", path.name, flags=re.IGNORECASE) or path.name


def _read_head(records: Iterator[Record]) -> tuple[list[str], list[Record]]:
    """The comments at the top, and enough of what follows to see the layout."""
    comments: list[str] = []
    head: list[Record] = []
    size = 0
    for record in records:
        if not head and record[1].startswith(COMMENT):
            comments.append(record[1])
        elif not _is_remark(record[1], True):
            head.append(record)
            size += record[1].count(SEP)
        if len(head) >= 200 or (len(head) >= 12 and size > 100_000):
            break
    return comments, head


def _is_remark(record: str, fits: bool) -> bool:
    """Whether a record is a comment, and not a row whose id starts like one."""
    return record.startswith(COMMENT) and not (fits and _FILLED.search(record.partition(SEP)[2]))


def _used_columns(rows: list[list[str]]) -> list[int]:
    """The columns that most rows fill."""
    body = rows[len(rows) // 4 :][-20:]
    columns = range(max(map(len, body)))
    filled = [sum(j < len(row) and row[j] != "" for row in body) for j in columns]
    most = max(filled)
    return [j for j in columns if 2 * filled[j] >= most]


def _first_row(rows: list[list[str]], used: list[int], headed: bool) -> int:
    """The first row that is no title: it spans the table, or half of it with data below."""
    for i, row in enumerate(rows):
        filled = sum(map(bool, row))
        if all(j < len(row) and row[j] for j in used[1:]):
            if len(used) > 1 or filled >= sum(map(bool, rows[min(i + 1, len(rows) - 1)])):
                return i
        elif filled > 1 and (
            not headed
            or (
                2 * filled > len(used)
                and i + 1 < len(rows)
                and _is_data(rows[i + 1], rows[i + 2 :])
            )
        ):
            return i
    return 0


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row has a number, or a value that recurs in its column. Headers seldom do."""
    return any(
        _NUMBER.fullmatch(cell) or (cell and any(other[j : j + 1] == [cell] for other in below))
        for j, cell in enumerate(row)
    )


def _is_lone_value(row: list[str]) -> bool:
    value = len(row) == 2 and (_NUMBER.fullmatch(row[1]) or is_missing(row[1]))
    return bool(value) and not means(IDENTIFIER, row[0])


def _commented_header(comments: list[str], width: int) -> list[str]:
    """The last comment's cells, if there are enough to be a header such as Xena's `#id`."""
    cells = comments[-1].removeprefix("#").split(SEP) if comments else []
    return cells if sum(map(bool, cells)) >= max(width, 2) else []


def _with_row_names(header: list[str], below: list[list[str]]) -> list[str]:
    """Mend the header of R's `write.table`, which has no cell above the row names."""
    # A spreadsheet saves such a header with an empty cell at its end.
    padded = header[-1] == "" and not means(IDENTIFIER, header[0])
    names = header[:-1] if padded else header
    longer = sum(len(row) > len(names) and row[len(names)] != "" for row in below)
    return ["", *names] if longer > 0.8 * len(below) else header
