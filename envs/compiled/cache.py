"""Keeping compiled code on disk, so that a later process compiles nothing and runs nothing stale.

Numba's own cache needs three corrections:

- Its key holds the pickled closure, which differs in each process if it reaches an intrinsic.
- It misses an edit to a callee in another file.
- It links kernels by name, and tells two of one name apart only by per-process counters. Code that
  two processes cached could then call each other's kernels (Numba issue 10486).

So a function is named for what it closes over, and its cache file for the sources that it reaches.
"""

import contextlib
import functools
import hashlib
import numbers
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache

_PACKAGE = Path(__file__).parents[__name__.count(".") - 1]  # wherever in it this file is
_LAYERS = ("seeds", "envs", "agents", "eval", "train")  # each imports only from those before it


def uniquely_named(function: Any, argument_types: Iterable[Any]) -> FunctionType:
    """A copy of a kernel, under a name that only the same machine code can have."""
    code, closure = function.__code__, function.__closure__
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    copy.__qualname__ = f"{function.__qualname__}.{_digest([*_parts(function), *argument_types])}"
    return copy


def cache_on_disk(dispatcher: Any) -> None:
    """Cache an entry, unless it reaches code from outside the package or no folder is writable."""
    function = dispatcher.py_func
    parts = list(_parts(function))
    # Processes that save at once can swap data files, so those for other processors stay apart.
    machine = dispatcher.targetctx.codegen().magic_tuple(), numba.config.BOUNDSCHECK
    variant = _digest([*parts, machine])
    function.__qualname__ = f"{function.__name__}.{variant}"
    modules = {part.__module__ for part in parts if isinstance(part, FunctionType)}
    modules |= {part.__name__ for part in parts if isinstance(part, ModuleType)}
    layer = _highest_layer(modules)
    if layer is None:
        return
    sources = _digest_of_sources(layer)
    function.__qualname__ = f"{function.__name__}.{layer}.{sources}.{variant}"
    try:
        dispatcher._cache = _CacheByName(function)
    except RuntimeError:  # no cache folder is writable
        return
    prefix = f"{Path(function.__code__.co_filename).stem}.{function.__name__}.{layer}"
    _prune(Path(dispatcher.stats.cache_path), prefix, sources)


class _CacheByName(FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so none of its failures may stop the program."""

    def _index_key(self, signature: Any, _codegen: Any) -> Any:
        """The file's name stands for the code, the closure and the processor."""
        return signature

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            loaded = super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()  # or saving would trip over the same file
            return None
        # Two processes that save at once, for other types, can take the same data file.
        return loaded if loaded and loaded.signature.args == signature else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


def _parts(function: Any) -> Iterator[Any]:
    """A function, and all that it takes from the factory that made it."""
    yield function
    for cell in function.__closure__ or ():
        value = cell.cell_contents
        if isinstance(value, FunctionType):
            yield from _parts(value)
        elif isinstance(value, ModuleType | numbers.Number | str | np.dtype):
            yield value
        else:
            raise TypeError(
                f"{function.__qualname__} closes over a {type(value).__name__}, which has no name "
                "that is the same in every process; pass it as an argument"
            )


def _name(part: Any) -> str:
    if isinstance(part, FunctionType):
        return f"{part.__module__}.{part.__code__.co_qualname}"
    return part.__name__ if isinstance(part, ModuleType) else str(part)


def _digest(parts: Iterable[Any]) -> str:
    return hashlib.sha256(repr([_name(part) for part in parts]).encode()).hexdigest()[:12]


def _highest_layer(modules: Iterable[str]) -> str | None:
    """None if any of the modules is in no layer."""
    layers = {".".join(module.split(".")[:2]) for module in modules}
    if not layers <= {f"pyragym.{layer}" for layer in _LAYERS}:
        return None
    return max((layer.removeprefix("pyragym.") for layer in layers), key=_LAYERS.index)


@functools.cache
def _digest_of_sources(highest_layer: str) -> str:
    digest = hashlib.sha256()
    for layer in _LAYERS[: _LAYERS.index(highest_layer) + 1]:
        for path in sorted((_PACKAGE / layer).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _prune(folder: Path, prefix: str, sources: str) -> None:
    for path in folder.glob(f"{prefix}.*.nb[ic]"):
        if sources not in path.name:
            with contextlib.suppress(OSError):  # another process may be pruning too
                path.unlink()
