"""Calling one kernel from another, and leaving all optimisation to the entry.

Numba would optimise each kernel together with all that it calls, and turn the lot into machine code
that never runs. A kernel six calls deep would be compiled seven times.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from pyragym.envs.compiled.cache import uniquely_named


class _Link:
    """A closure is pickled by value, with its attributes. This one then links the copy too."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return link_calls, self._arguments


def link_calls(
    function: Callable[..., Any], body_for: Callable[..., Any], options: dict[str, Any]
) -> _Link:
    """Compile a call of `function` as one of `body_for(*argument_types)`."""
    parameters = inspect.signature(function)

    @functools.cache
    def lowered(*argument_types: Any) -> Any:
        body = uniquely_named(body_for(*argument_types), argument_types)
        return _lower(body, argument_types, options)

    def signature(*arguments: Any, **keywords: Any) -> Any:
        return lowered(*parameters.bind(*arguments, **keywords).args).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = lowered(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, arguments)

    signature.pysig = parameters  # type: ignore[attr-defined]
    function.link = link = _Link(function, body_for, options)  # type: ignore[attr-defined]
    type_callable(function)(lambda _context: signature)
    lower_builtin(function, types.VarArg(types.Any))(call)
    return link


def _lower(function: Any, argument_types: tuple[Any, ...], options: dict[str, Any]) -> Any:
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(
        flags, options | {"nopython": True, "no_cpython_wrapper": True}
    )
    flags.no_compile = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _ForLinkingOnly(target.codegen(), function.__qualname__)
    return compiler.compile_extra(
        typing, target, function, argument_types, None, flags, {}, library
    )


class _ForLinkingOnly(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """The entry that links this one will."""

    def _finalize_final_module(self) -> None:
        """Without machine code."""
        self._finalize_dynamic_globals()
        self._finalized = True
