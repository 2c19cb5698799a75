"""One batch's rows, shared out among threads. Compiled code releases the GIL."""

import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

_Result = TypeVar("_Result")


@functools.cache
def _helpers(count: int) -> ThreadPoolExecutor:
    """Kept here and not in a batch, which must stay fit to pickle and copy."""
    return ThreadPoolExecutor(count, "pyragym")


if hasattr(os, "register_at_fork"):  # a forked child has the pool, but none of its threads
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def in_parts(work: Callable[[int, int], _Result], size: int, threads: int) -> list[_Result]:
    """Call `work(first, stop)` for equal parts of `range(size)`, the first on this thread."""
    if threads == 1:
        return [work(0, size)]
    own, *others = itertools.pairwise(size * part // threads for part in range(threads + 1))
    futures = [_helpers(threads - 1).submit(work, *part) for part in others]
    try:
        result = work(*own)
    finally:
        wait(futures)  # even after an error, no thread may write to the batch once we return
    return [result, *(future.result() for future in futures)]
