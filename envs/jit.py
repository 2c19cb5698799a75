"""The only module that calls Numba's compiler.

Numba's disk cache notices neither an edit to a callee in another file nor two closures that share
one name. So inner kernels are never cached, and each entry point is cached under a name that holds
its variant and a hash of the sources that it can reach.
"""

import contextlib
import functools
import hashlib
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

State: TypeAlias = Any  # one record of a game's STATE dtype, whose fields are attributes
States: TypeAlias = NDArray[Any]
Array: TypeAlias = NDArray[Any]
Key: TypeAlias = Any  # a uint64 that names a random stream

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and pays for no reference counts.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parent.parent


def kernel(function: _Function) -> _Function:
    """Make a function callable from compiled code."""
    return cast(_Function, register_jitable(**_OPTIONS)(function))


def inline(function: _Function) -> _Function:
    """A small kernel that is always merged into its caller."""
    return cast(_Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def entry(*variant: str) -> Callable[[_Function], _Function]:
    """Compile a function on its first call from Python, and cache it on disk where possible.

    `variant` tells apart the closures made from one definition. Call each with one set of types.
    """

    def decorate(function: _Function) -> _Function:
        name = "_".join((function.__name__, *variant)).replace("-", "_")
        digest = _source_digest(function.__module__.split(".")[1])
        function.__qualname__ = f"{name}.{digest}"
        try:
            compiled = numba.njit(cache=True, **_OPTIONS)(function)
        except RuntimeError:  # no cache folder is writable
            return cast(_Function, numba.njit(**_OPTIONS)(function))
        stem = Path(function.__code__.co_filename).stem
        _prune(Path(compiled.stats.cache_path), f"{stem}.{name}", digest)
        return cast(_Function, compiled)

    return decorate


class _CompileWatch(event.Listener):  # type: ignore[misc]
    """Says once why a first run is slow. Numba sends no event for code loaded from its cache."""

    has_spoken, seconds, _depth, _began = False, 0.0, 0, 0.0

    def on_start(self, started: Any) -> None:
        if self._depth == 0:
            self._began = time.perf_counter()
        self._depth += 1
        module = started.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("pyragym.") and not self.has_spoken:
            self.has_spoken = True
            logging.getLogger("pyragym").warning(
                "pyragym: compiling for first use; this takes seconds"
            )

    def on_end(self, _ended: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.perf_counter() - self._began


_WATCH = _CompileWatch()
event.register("numba:compile", _WATCH)


def working_clock() -> float:
    """Seconds on a clock that leaves out the time spent compiling."""
    return time.perf_counter() - _WATCH.seconds


class Direct:
    """An entry, called without Numba's check of the argument types, which costs more than a step.

    The first call fixes the types. Use it only on arrays of our own making.
    """

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled
        self.call: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        self.call = self._compiled.compile(tuple(map(numba.typeof, arguments)))
        return self.call(*arguments)


@functools.cache
def _source_digest(layer: str) -> str:
    digest = hashlib.sha256()
    for folder in sorted({"seeds", "envs", layer}):
        for path in sorted((_PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _prune(folder: Path, prefix: str, digest: str) -> None:
    for path in folder.glob(f"{prefix}.*.nb[ic]"):
        if digest not in path.name:
            with contextlib.suppress(OSError):  # another process may be pruning too
                path.unlink()


def copy_states(states: States) -> States:
    """Copy as bytes: NumPy copies records field by field, over ten times more slowly."""
    return states.view(np.uint8).copy().view(states.dtype)


def take_states(states: States, rows: Array) -> States:
    """Copy some rows, as bytes for the same reason."""
    as_bytes = states.view(np.uint8).reshape(len(states), states.itemsize)
    return as_bytes[rows].reshape(-1).view(states.dtype)
