"""What a stage tells the user beside its result: samples lost, and things to know."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike

import pandas as pd

from leukoflow.errors import listing
from leukoflow.tsv import write_tsv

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

    def write_flow(self, path: str | PathLike[str]) -> None:
        columns = ["step", "kept", "lost", "reason", "examples"]
        write_tsv(pd.DataFrame(self.flow, columns=columns), path)

    def write_messages(self, path: str | PathLike[str]) -> None:
        write_tsv(pd.DataFrame(self.messages, columns=["level", "message"]), path)
