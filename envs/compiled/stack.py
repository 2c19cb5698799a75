"""Memory for kernels, which cannot allocate: scratch on the stack, and copies of records."""

import copy
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from pyragym.envs.compiled.jit import compiled_as

_VECTOR_BYTES, _CACHE_LINE = 32, 64

_Record = TypeVar("_Record")


def aligned_zeros(size: int) -> NDArray[np.float32]:
    """For Python: floats that start on a cache line, so that few vectors straddle two."""
    buffer = np.zeros(size + _CACHE_LINE // 4, np.float32)
    skip = -buffer.ctypes.data % _CACHE_LINE // 4
    return buffer[skip : skip + size]


def _stack_array(size: Any, dtype: Any, zeroed: bool) -> Any:
    if not isinstance(size, types.IntegerLiteral):
        raise TypingError("the size of a scratch must be a number or a global, with no dot in it")
    array_type = types.Array(dtype.dtype, 1, "C")

    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        item = context.get_data_type(array_type.dtype)
        item_size, length = context.get_abi_sizeof(item), size.literal_value
        data = cgutils.alloca_once(builder, item, size=length)
        if zeroed:
            cgutils.memset(builder, data, cgutils.intp_t(item_size * length), 0)
        array = context.make_array(array_type)(context, builder)
        shape, strides = [cgutils.intp_t(length)], [cgutils.intp_t(item_size)]
        populate_array(array, data, shape, strides, item_size, meminfo=None)
        return array._getvalue()

    return array_type(size, dtype), emit


def _scratch(_typing: Any, size: Any, dtype: Any) -> Any:
    return _stack_array(size, dtype, zeroed=True)


def _raw_scratch(_typing: Any, size: Any, dtype: Any) -> Any:
    return _stack_array(size, dtype, zeroed=False)


def _copy_of(_typing: Any, state: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        room = cgutils.alloca_once(builder, context.get_data_type(state))
        room.align = 8
        cgutils.raw_memcpy(builder, room, args[0], cgutils.intp_t(state.size), 1)
        return room

    return state(state), emit


def _overwrite(_typing: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


def _overwrite_front(_typing: Any, target: Any, source: Any, field: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        # In vectors, since `memcpy` is slow to start.
        size = target.offset(field.literal_value)
        for first in range(0, size, _VECTOR_BYTES):
            kind = ir.VectorType(cgutils.int8_t, min(_VECTOR_BYTES, size - first))
            to, at = (cgutils.pointer_add(builder, r, first, kind.as_pointer()) for r in args[:2])
            builder.store(builder.load(at, align=1), to, align=1)
        return context.get_dummy_value()

    is_fit = target == source and isinstance(field, types.StringLiteral)
    return (types.none(target, source, field), emit) if is_fit else None


def _clear_from(_typing: Any, state: Any, field: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        offset = state.offset(field.literal_value)
        first = cgutils.pointer_add(builder, args[0], offset, cgutils.voidptr_t)
        cgutils.memset(builder, first, cgutils.intp_t(state.size - offset), 0)
        return context.get_dummy_value()

    return (types.none(state, field), emit) if isinstance(field, types.StringLiteral) else None


def _prefetch(_typing: Any, state: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        flag, start = cgutils.int32_t, builder.bitcast(args[0], cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [start.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        for offset in range(0, size.literal_value, _CACHE_LINE):
            builder.call(hint, [builder.gep(start, [flag(offset)]), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return (types.none(state, size), emit) if isinstance(size, types.IntegerLiteral) else None


@compiled_as(_scratch)
def scratch(size: int, dtype: Any) -> Any:
    """A zeroed array of constant size, which lasts until the kernel that made it returns."""
    return np.zeros(size, dtype)


@compiled_as(_raw_scratch)
def raw_scratch(size: int, dtype: Any) -> Any:
    """The same without the zeroing."""
    return np.empty(size, dtype)


@compiled_as(_copy_of)
def copy_of(state: _Record) -> _Record:
    """A copy of a record, which lasts until the kernel that made it returns."""
    return copy.copy(state)


@compiled_as(_overwrite)
def overwrite(target: Any, source: Any) -> None:
    for name in source.dtype.names:
        target[name] = source[name]


@compiled_as(_overwrite_front)
def overwrite_front(target: Any, source: Any, field: str) -> None:
    """Copy only the fields before this one."""
    for name in source.dtype.names[: source.dtype.names.index(field)]:
        target[name] = source[name]


@compiled_as(_clear_from)
def clear_from(state: Any, field: str) -> None:
    """Zero this field and all the later ones."""
    for name in state.dtype.names[state.dtype.names.index(field) :]:
        state[name] = 0


@compiled_as(_prefetch)
def prefetch(state: Any, size: int) -> None:
    """Start loading the first bytes of a record, a constant number."""
