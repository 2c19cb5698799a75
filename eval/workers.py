"""Running one function over many tasks: on threads, on local processes, or on a Ray cluster.

Threads drive all three. With processes or Ray, each thread hands its task to a worker and waits.
A task must be a pure function of its arguments, so one whose worker dies is simply run again.
"""

import contextlib
import functools
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import cloudpickle

from pyragym.agents.core.agent import Agent
from pyragym.envs.engine.threads import map_in_order
from pyragym.envs.errors import UserError, import_extra, whole_number
from pyragym.eval.variables import variable_set

ATTEMPTS = 3
_WATCH_SECONDS = 0.25
_RAY_STATISTICS = "RAY_USAGE_STATS_ENABLED"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class WorkerDied(OSError):
    """The same task has lost its worker every time."""

    def __init__(self) -> None:
        super().__init__(f"a task lost its worker {ATTEMPTS} times; is memory short?")


def usable_cores() -> int:
    """Unlike `os.cpu_count`, this heeds the process's affinity and a container's limit."""
    import loky

    return int(loky.cpu_count())


def count_workers(workers: int | None, agents: Sequence[Agent] = ()) -> int:
    """As many as were asked for, or one a core. Just one if they would share an unsafe agent."""
    wanted = usable_cores() if workers is None else whole_number("workers", workers, 1, 1024)
    return wanted if all(agent.thread_safe for agent in agents) else 1


class Threads:
    """Calls the function in this process."""

    def __init__(self, function: Callable[[Any], Any], count: int) -> None:
        self.function, self.count = function, count

    def __call__(self, task: Any) -> Any:
        return self.function(task)

    def close(self) -> None:
        """Stop any work that is under way."""

    def map(
        self, tasks: Iterable[Any], around: Callable[[Any], Any] | None = None, ahead: int = 0
    ) -> Iterator[Any]:
        """Results in order. `around` runs here in place of each task, and should call `self`."""
        with contextlib.closing(self):
            yield from map_in_order(around or self, tasks, self.count, self.close, ahead)


class Processes(Threads):
    """Each thread has a process to itself, so one death costs only one task."""

    def __init__(self, function: Callable[[Any], Any], count: int) -> None:
        super().__init__(function, count)
        self._payload = cloudpickle.dumps(function)
        self._executors: dict[int, Any] = {}
        self._lock, self._is_closed = threading.Lock(), False

    def __call__(self, task: Any) -> Any:
        # Unlike multiprocessing, loky does not run the caller's script again in each worker.
        import loky

        for _ in range(ATTEMPTS):
            with self._lock:
                if self._is_closed:
                    break
                thread = threading.get_ident()
                if thread not in self._executors:
                    self._executors[thread] = loky.ProcessPoolExecutor(
                        1, initializer=_exit_with, initargs=(os.getpid(),), env=_ONE_THREAD
                    )
                future = self._executors[thread].submit(_run, self._payload, task)
            try:
                return future.result()
            except loky.process_executor.TerminatedWorkerError:
                with self._lock:
                    self._executors.pop(thread, None)
                logging.getLogger("pyragym").warning(
                    "pyragym: a worker died; trying its task again"
                )
        raise WorkerDied

    def close(self) -> None:
        with self._lock:
            self._is_closed, executors = True, list(self._executors.values())
            self._executors.clear()
        for executor in executors:
            executor.shutdown(kill_workers=True)


class RayCluster(Threads):
    """Workers need pyragym installed, and no disk in common: all else travels through Ray."""

    def __init__(self, function: Callable[[Any], Any], count: int | None, address: str) -> None:
        self._ray = ray = import_extra("ray", "ray")
        try:
            payload = cloudpickle.dumps(function)
        except Exception as error:
            raise UserError(f"an agent cannot be sent to other machines: {error!r}") from error
        self._has_connected = not ray.is_initialized()
        if self._has_connected:
            try:
                with variable_set(_RAY_STATISTICS, os.environ.get(_RAY_STATISTICS, "0")):
                    ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (ConnectionError, ValueError, RuntimeError) as error:
                raise UserError(f"cannot reach a Ray cluster at {address!r}: {error}") from error
        super().__init__(function, count or max(int(ray.cluster_resources().get("CPU", 1)), 1))
        self._payload, self._running = ray.put(payload), set[Any]()
        self._remote = ray.remote(num_cpus=1, max_retries=ATTEMPTS - 1)(_run)
        self._is_closed = False

    def __call__(self, task: Any) -> Any:
        if self._is_closed:
            raise WorkerDied
        errors, result = self._ray.exceptions, self._remote.remote(self._payload, task)
        self._running.add(result)
        try:
            return self._ray.get(result)
        except errors.RayTaskError as error:
            raise error.cause from None
        except errors.RayError as error:
            raise WorkerDied from error
        finally:
            self._running.discard(result)

    def map(
        self, tasks: Iterable[Any], around: Callable[[Any], Any] | None = None, ahead: int = 0
    ) -> Iterator[Any]:
        try:
            with contextlib.redirect_stdout(sys.stderr):  # Ray prints its warnings among results
                yield from super().map(tasks, around, ahead)
        finally:
            if self._has_connected:
                self._ray.shutdown()

    def close(self) -> None:
        self._is_closed = True
        for result in list(self._running):
            self._ray.cancel(result, force=True)


def _exit_with(parent_id: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for that itself."""
    import psutil

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run(payload: bytes, task: Any) -> Any:
    with contextlib.redirect_stdout(sys.stderr):  # the caller may be printing JSON
        return _unpickle(payload)(task)


_unpickle = functools.lru_cache(1)(cloudpickle.loads)
