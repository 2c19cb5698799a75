"""How much work a solver may do before it gives up, and the memory that all solvers share."""

import contextlib
import functools
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from pyragym.envs.errors import whole_number

_CGROUPS, _OWN_CGROUPS = "/sys/fs/cgroup", Path("/proc/self/cgroup")
_CLAIMS: list[int] = []  # in bytes, one for each solve that is under way
_RELEASED = threading.Condition()


class Limits(NamedTuple):
    nodes: int = 2_000_000_000
    memory_mb: int = 700
    is_shared: bool = False  # whether `memory_mb` is for all the threads together

    def changed(self, nodes: int | None, memory_mb: int | None) -> "Limits":
        """To the numbers that a user gave, if any."""
        limits = self._replace(nodes=self.nodes if nodes is None else nodes)
        whole_number("the node limit", limits.nodes, 1, 2**62)
        if memory_mb is None:
            return limits
        return Limits(limits.nodes, whole_number("the memory limit in MB", memory_mb, 1), True)

    @property
    def memory(self) -> int:
        """The most bytes that one solve may claim."""
        return min(self.memory_mb * 2**20, memory_budget())

    @contextlib.contextmanager
    def claim(self, size: int) -> Iterator[None]:
        """Wait until so many bytes are free, so that no result depends on the other threads."""
        budget = self.memory if self.is_shared else memory_budget()
        with _RELEASED:
            while _CLAIMS and sum(_CLAIMS) + size > budget:
                _RELEASED.wait(0.1)  # not for ever, or Ctrl-C could not reach a thread
            _CLAIMS.append(size)
        try:
            yield
        finally:
            with _RELEASED:
                _CLAIMS.remove(size)
                _RELEASED.notify_all()


# By how long one solve may take.
INSTANT_LIMITS = Limits(nodes=20_000)  # for each choice of a game
BRIEF_LIMITS = Limits(nodes=500_000, memory_mb=64)
QUICK_LIMITS = Limits(nodes=5_000_000, memory_mb=128)  # a second or so, for one deal among many
PATIENT_LIMITS = Limits(nodes=200_000_000, memory_mb=2000)  # some 15 seconds, while someone waits
DEFAULT_LIMITS = Limits()
FAIR_LIMITS = Limits(memory_mb=6000)


@functools.cache
def memory_budget() -> int:
    """Three quarters of the bytes that the machine, a container and `ulimit -v` leave us."""
    process = psutil.Process()
    used = process.memory_info()
    rooms = [limit - used.rss for limit in (psutil.virtual_memory().total, *_container_limits())]
    if hasattr(process, "rlimit") and (addresses := process.rlimit(psutil.RLIMIT_AS)[0]) >= 0:
        rooms.append(addresses - used.vms)
    return max(int(min(rooms)) * 3 // 4, 2**20)


def _container_limits() -> Iterator[int]:
    """Those of this process's control group and of the groups above it, in version 1 or 2."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controller, group = line.split(":", 2)
        for folder in (group, *Path(group).parents):
            file = "memory.limit_in_bytes" if controller else "memory.max"
            with contextlib.suppress(OSError, ValueError):  # "max" is no limit
                yield int(Path(f"{_CGROUPS}/{controller}/{folder}/{file}").read_text())
