"""Result tables: TSV files whose text stays text when a spreadsheet opens them."""

import re
from os import PathLike

import pandas as pd

# A cell that a spreadsheet would run. A bare signed number, such as the karyotype -7, is harmless.
_FORMULA = r"'*(?:[=@\t\r]|[+-](?![\d.]*$))"
_TEXT_COLUMNS = (
    *("group", "method", "other", "evaluation", "metric", "setting", "layer", "feature", "gene"),
    *("sample", "patient", "truth", "predicted", "positive", "flags", "class"),
    *("step", "reason", "examples", "level", "message"),
)


def protect(cell: object) -> object:
    """Put an apostrophe before text that would start a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell


def restore(cell: object) -> object:
    """Undo `protect`."""
    return cell[1:] if isinstance(cell, str) and re.match(f"'{_FORMULA}", cell) else cell


def write_tsv(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a result table, with numbers to eight significant digits and gaps left empty."""
    text = {name: table[name].map(protect) for name in table.select_dtypes(exclude="number")}
    table.assign(**text).rename(columns=protect).to_csv(
        path, sep="\t", index=False, float_format="%.8g", lineterminator="\n"
    )


def read_tsv(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a table of `write_tsv`. Names stay text, even `007` or `NA`; empty text is ''."""
    as_text = dict.fromkeys(_TEXT_COLUMNS, restore)
    table = pd.read_csv(path, sep="\t", converters=as_text, keep_default_na=False, na_values=[""])
    gaps = {name: "" for name in _TEXT_COLUMNS if name in table}
    return table.fillna(gaps).rename(columns=restore)
