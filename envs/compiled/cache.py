"""Keeping compiled code on disk, so that a later process compiles nothing and runs nothing stale.

Numba's own cache needs three corrections:

- Its key holds the pickled closure, which differs in each process if it reaches an intrinsic.
- It misses an edit to a callee in another file.
- It links kernels by name, and tells two of one name apart only by per-process counters. Code that
  two processes cached could then call each other's kernels (Numba issue 10486).

So a function is named for what it closes over, and its cache file for the sources that it reaches:
whole folders of ours, and each function and constant of a plug-in's.
"""

import contextlib
import enum
import functools
import hashlib
import numbers
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache

_PACKAGE = Path(__file__).parents[__name__.count(".") - 1]  # wherever in it this file is
_LAYERS = ("seeds", "envs", "agents", "eval", "train")  # each imports only from those before it
_KIT_LAYER = "agents"  # the highest that a plug-in can call


def uniquely_named(function: Any, argument_types: Iterable[Any]) -> FunctionType:
    """A copy of a kernel, under a name that only the same machine code can have."""
    code, closure = function.__code__, function.__closure__
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    parts = [*_parts(function), *_outside_code(function, set()), *argument_types]
    copy.__qualname__ = f"{function.__qualname__}.{_digest(parts)}"
    return copy


def cache_on_disk(dispatcher: Any) -> None:
    """Cache an entry, unless it reaches code from app/, or no folder is writable."""
    function = dispatcher.py_func
    parts = list(_parts(function))
    # Processes that save at once can swap data files, so those for other processors stay apart.
    machine = dispatcher.targetctx.codegen().magic_tuple(), numba.config.BOUNDSCHECK
    variant = _digest([*parts, machine])
    function.__qualname__ = f"{function.__name__}.{variant}"
    modules = {part.__module__ or "" for part in parts if isinstance(part, FunctionType)}
    modules |= {part.__name__ for part in parts if isinstance(part, ModuleType)}
    layers = {name.split(".")[1] for name in modules if name.startswith("pyragym.")}
    if not layers <= set(_LAYERS):
        return
    plug_in = [*_outside_code(function, set())]
    layer = max(layers | ({_KIT_LAYER} if plug_in else set()), key=_LAYERS.index)
    sources = _digest_of_sources(layer)
    if plug_in:  # so that an edit to it prunes only the files that it outdates
        layer, sources = f"{layer}+{variant}", _digest([sources, *plug_in])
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


def _outside_code(value: Any, met: set[int]) -> Iterator[str]:
    """The bytecode and the constants that a kernel reaches outside this package."""
    if isinstance(value, FunctionType) and id(value) not in met:
        met.add(id(value))
        reached = [cell.cell_contents for cell in value.__closure__ or ()]
        if (value.__module__ or "").startswith("pyragym."):
            reached = [each for each in reached if isinstance(each, FunctionType)]
        else:
            reached += [value.__code__, *_globals_of(value)]
        yield from _outside_code(tuple(reached), met)
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()}{value.co_names}"
        yield from _outside_code(value.co_consts, met)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    elif isinstance(value, tuple):
        for each in value:
            yield from _outside_code(each, met)
    elif isinstance(value, numbers.Number | np.generic | str | np.dtype | enum.Enum):
        yield repr(value)


def _globals_of(function: FunctionType) -> list[Any]:
    """With those that it reads from a module, as in `rules.LIMIT`."""
    code = function.__code__
    names = [name for each in (code, *code.co_consts) for name in getattr(each, "co_names", ())]
    found = [function.__globals__.get(name) for name in names]
    for module in found:  # which grows as it goes
        if isinstance(module, ModuleType):
            inner = (vars(module).get(name) for name in names)
            found += [each for each in inner if not any(each is old for old in found)]
    return found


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
