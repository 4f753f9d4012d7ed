"""When two pieces of typed text mean the same, and when they mean nothing."""

import re
import unicodedata
from collections import Counter

import pandas as pd

_MISSING = (
    "|.|?|-|--|---|'--|na|n/a|n.a.|#n/a|#na|<na>|nan|null|nd|n.d.|missing|unknown|not available"
    "|not applicable|not reported|not evaluated|not done|#value!|#div/0!|#num!|#ref!"
)
MISSING = frozenset(_MISSING.split("|"))
# YAML reads all of these as booleans, so a config cannot tell them apart.
_BOOLEANS = {"true": "yes", "on": "yes", "false": "no", "off": "no"}
_LOOKALIKES = {
    **dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad")),
    **dict.fromkeys(map(ord, "\u2010\u2012\u2013\u2014\u2212"), "-"),
    **dict.fromkeys(map(ord, "\u2018\u2019"), "'"),
}


def tidy(text: str) -> str:
    """Text without stray spaces, invisible characters or typographic variants."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return " ".join(text.split())


def label_key(value: object) -> str:
    """The form in which labels, config values and column names are compared."""
    key = "" if value is None else tidy(str(value)).casefold()
    if re.fullmatch(r"-?\d+\.\d+", key):
        return key.rstrip("0").rstrip(".")
    return _BOOLEANS.get(key, key)


def name_key(name: object) -> str:
    """A column name as lower-case words: `OS.time`, `OS time` and `osTime` give `os_time`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", tidy(str(name))).casefold()
    return re.sub(r"[\W_]+", "_", words).strip("_")


def is_missing(text: str) -> bool:
    """Whether the text is a spelling of "missing", bare or in brackets as GDC writes it."""
    return tidy(text).casefold().strip("[]") in MISSING


def blank_missing(column: pd.Series) -> pd.Series:
    """The column with "" for missing. Beside `+`, a `-` is a result."""
    values = set(column)
    gaps = {value for value in values if is_missing(value)} - ({"-"} if "+" in values else set())
    return column.mask(column.isin(gaps), "")


def unify_spellings(column: pd.Series) -> pd.Series:
    """Give values with the same `label_key` their commonest spelling; ties go by alphabet."""
    column = column.map(tidy)
    counts = Counter(column)
    chosen: dict[str, str] = {}
    for spelling in sorted(counts, key=lambda text: (-counts[text], text)):
        chosen.setdefault(label_key(spelling), spelling)
    return column.map({spelling: chosen[label_key(spelling)] for spelling in counts})
