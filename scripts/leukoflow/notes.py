"""What a stage tells the user beside its result: samples lost, and things to know."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import pandas as pd

from leukoflow.errors import listing
from leukoflow.tsv import read_tsv, write_tsv

logger = logging.getLogger(__name__)


@dataclass
class Notes:
    """The flow of samples through a stage, and its messages. Both reach the log and the report."""

    flow: list[tuple[str, int, int, str, str]] = field(default_factory=list)
    messages: list[tuple[str, str]] = field(default_factory=list)

    def count(self, step: str, kept: int, lost: Sequence[object] = (), reason: str = "") -> None:
        """Record that `step` kept so many samples, and lost the named ones for `reason`."""
        reason = reason if len(lost) else ""
        self.flow.append((step, kept, len(lost), reason, listing(lost)))
        logger.info("%s: %d kept, %d lost %s", step, kept, len(lost), reason)

    def info(self, message: str) -> None:
        """Record a decision that was made for the user."""
        self.messages.append(("info", message))
        logger.info(message)

    def warn(self, message: str) -> None:
        """Record something that may change how far a result can be trusted."""
        self.messages.append(("warning", message))
        logger.warning(message)

    def save(self, summary: str | PathLike[str], messages: str | PathLike[str]) -> None:
        columns = ["step", "kept", "lost", "reason", "examples"]
        write_tsv(pd.DataFrame(self.flow, columns=columns), summary)
        write_tsv(pd.DataFrame(self.messages, columns=["level", "message"]), messages)

    @classmethod
    def load(cls, summaries: list[str], messages: list[str]) -> "Notes":
        """Join saved notes. What two stages both said is said once."""

        def rows(paths: list[str]) -> list[Any]:
            every = (row for path in paths for row in read_tsv(path).itertuples(index=False))
            return list(dict.fromkeys(every))

        return cls(rows(summaries), rows(messages))
