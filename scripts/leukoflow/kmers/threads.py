"""Work spread over threads, with its results in order and few of them waiting."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

LOG_SECONDS = 30


def map_in_order(
    function: Callable[[Item], Result], items: Sequence[Item], threads: int, activity: str
) -> Generator[Result, None, None]:
    """Like `map`. Logs the progress of `activity` if it takes long."""
    pending: deque[Future[Result]] = deque()
    logged_at = time.monotonic()
    with ThreadPoolExecutor(threads) as pool:
        for done, item in enumerate(items):
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
            if time.monotonic() > logged_at + LOG_SECONDS:
                logged_at = time.monotonic()
                logger.info("%s: %d%% done.", activity, 100 * done // len(items))
        while pending:
            yield pending.popleft().result()
