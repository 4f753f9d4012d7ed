"""What every job needs: a log, and errors that read as messages."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from leukoflow.errors import InputError


@contextmanager
def logged(path: str) -> Iterator[logging.Logger]:
    """Log to `path`; warnings and errors reach the terminal too. Bad input shows no traceback."""
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    terminal.setFormatter(logging.Formatter("%(levelname)s: %(message)s"))
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(message)s",
        handlers=[logging.FileHandler(path, "w", encoding="utf-8"), terminal],
    )
    logging.captureWarnings(True)
    logger = logging.getLogger("leukoflow")
    logger.setLevel(logging.INFO)
    start = time.perf_counter()
    try:
        yield logger
    except InputError as error:
        logger.error("%s", error)
        sys.exit(1)
    except Exception:
        logger.exception("The job failed.")
        sys.exit(1)
    logger.info("Done in %.1f s.", time.perf_counter() - start)
