"""The decorators that compile a function: `kernel` and `inline` inside, `entry` from Python."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.extending import _Intrinsic
from numpy.typing import NDArray

from pyragym.envs.compiled.cache import cache_on_disk
from pyragym.envs.compiled.linking import link_calls
from pyragym.envs.errors import UserError

if numba.config.DISABLE_JIT:
    raise UserError("unset NUMBA_DISABLE_JIT; to debug a game, use pyragym.kit.Uncompiled")

States: TypeAlias = NDArray[Any]  # records of one game's `State`, a row a game
Array: TypeAlias = NDArray[Any]
Key: TypeAlias = Any  # a uint64 that names a random stream

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and pays for no reference counts.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINE_OPTIONS = _OPTIONS | {"forceinline": True}


def kernel(function: _Function) -> _Function:
    """Make a function callable from compiled code."""
    link_calls(function, lambda *_types: function, _OPTIONS)
    return function


def inline(function: _Function) -> _Function:
    """A small kernel that is always merged into its caller."""
    link_calls(function, lambda *_types: function, _INLINE_OPTIONS)
    return function


class _AlsoInPython(_Intrinsic):  # type: ignore[misc]
    def __call__(self, *arguments: Any) -> Any:
        return self.plain(*arguments)


def compiled_as(emitter: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """Compiled code calls this Numba intrinsic in its place. Python runs the function itself."""

    def decorate(function: _Function) -> _Function:
        both = _AlsoInPython(function.__name__, emitter, prefer_literal=True)
        both._register()
        both.plain, both.__doc__ = function, function.__doc__
        return cast(_Function, both)

    return decorate


def is_kernel(function: object) -> bool:
    return hasattr(function, "link")


def by_field(name: str, with_it: _Function, without_it: _Function) -> _Function:
    """One inline kernel of a state from two, chosen when it compiles by the state's fields."""

    def chosen(state: Any) -> Any:
        return (with_it if name in state.dtype.fields else without_it)(state)

    link_calls(
        chosen, lambda state: with_it if name in state.fields else without_it, _INLINE_OPTIONS
    )
    return cast(_Function, chosen)


def entry(function: _Function) -> _Function:
    """Compile a function on its first call from Python, and cache it on disk where possible."""
    compiled = numba.njit(**_OPTIONS)(function)
    cache_on_disk(compiled)
    return cast(_Function, compiled)


class _CompileWatch(event.Listener):  # type: ignore[misc]
    """Says once why a first run is slow. Numba sends no event for code loaded from its cache."""

    has_spoken, seconds, depth, _began = False, 0.0, 0, 0.0

    def on_start(self, started: Any) -> None:
        if self.depth == 0:
            self._began = time.perf_counter()
        self.depth += 1
        module = started.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("pyragym.") and not self.has_spoken:
            self.has_spoken = True
            logging.getLogger("pyragym").warning(
                "pyragym: compiling for first use; this takes seconds"
            )

    def on_end(self, _ended: Any) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.seconds += time.perf_counter() - self._began


_WATCH = _CompileWatch()
event.register("numba:compile", _WATCH)


def working_clock() -> float:
    """Seconds on a clock that leaves out the time spent compiling."""
    return time.perf_counter() - _WATCH.seconds


def is_compiling() -> bool:
    """Whether any thread is, at this moment."""
    return _WATCH.depth > 0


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


def copy_states(states: States) -> States:
    """Copy as bytes: NumPy copies records field by field, over ten times more slowly."""
    return states.view(np.uint8).copy().view(states.dtype)


def take_states(states: States, rows: Array) -> States:
    """Copy some rows, as bytes for the same reason."""
    as_bytes = states.view(np.uint8).reshape(len(states), states.itemsize)
    return as_bytes[rows].reshape(-1).view(states.dtype)
