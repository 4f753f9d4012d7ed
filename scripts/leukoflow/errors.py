"""The error for anything that a user can mend."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy; no traceback is shown."""


def listing(items: Iterable[object], limit: int = 5) -> str:
    """Quote the first few items for a message, and count the rest."""
    names = [f"'{item}'" for item in items]
    rest = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest
