"""Work that is shared out among threads. Compiled code releases the GIL."""

import functools
import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from pyragym.envs.signals import Interrupter

_Task = TypeVar("_Task")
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


def map_in_order(
    function: Callable[[_Task], _Result],
    tasks: Iterable[_Task],
    workers: int,
    abort: Callable[[], None] = lambda: None,
    ahead: int | None = None,
) -> Iterator[_Result]:
    """Like `map`, on threads (kernels release the GIL), with at most `ahead` results held."""
    if workers == 1:
        yield from map(function, tasks)
        return
    pending: deque[Future[_Result]] = deque()
    pool, interrupter = ThreadPoolExecutor(workers), Interrupter()
    try:
        for task in tasks:
            pending.append(pool.submit(interrupter.run, function, task))
            if len(pending) > (ahead or 2 * workers):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        abort()
        interrupter.stop()
        pool.shutdown(cancel_futures=True)
