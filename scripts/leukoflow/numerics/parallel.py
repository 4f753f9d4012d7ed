"""Running folds side by side, with results that do not depend on how many run at once."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def on_one_thread(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call with BLAS on one thread: its sums round differently when they are split."""
    with _libraries().limit(limits=1):
        return function(*arguments)


def map_folds(
    function: Callable[..., Result], folds: Iterable[tuple[Any, ...]], n_jobs: int
) -> list[Result]:
    """Call `function` on each fold's arguments, in processes: the small fits hold the GIL."""
    return Parallel(n_jobs)(delayed(on_one_thread)(function, *fold) for fold in folds)
