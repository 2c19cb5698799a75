"""Memory for kernels, which cannot allocate: scratch on the stack, and copies of records."""

from typing import Any, Protocol, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

_VECTOR_BYTES, _CACHE_LINE = 32, 64

_Record = TypeVar("_Record")


def aligned_zeros(size: int) -> NDArray[np.float32]:
    """For Python: floats that start on a cache line, so that few vectors straddle two."""
    buffer = np.zeros(size + _CACHE_LINE // 4, np.float32)
    skip = -buffer.ctypes.data % _CACHE_LINE // 4
    return buffer[skip : skip + size]


def _stack_array(size: Any, dtype: Any, zeroed: bool) -> Any:
    if not isinstance(size, types.IntegerLiteral):
        return None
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
    """`scratch(size, dtype)`: a zeroed array of constant size, valid until its maker returns."""
    return _stack_array(size, dtype, zeroed=True)


def _raw_scratch(_typing: Any, size: Any, dtype: Any) -> Any:
    """The same without the zeroing."""
    return _stack_array(size, dtype, zeroed=False)


def _copy_of(_typing: Any, state: Any) -> Any:
    """`copy_of(state)`: a copy of a record that lasts until its maker returns."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        copy = cgutils.alloca_once(builder, context.get_data_type(state))
        copy.align = 8
        cgutils.raw_memcpy(builder, copy, args[0], cgutils.intp_t(state.size), 1)
        return copy

    return state(state), emit


class _Copier(Protocol):
    def __call__(self, state: _Record, /) -> _Record: ...


def _overwrite(_typing: Any, target: Any, source: Any) -> Any:
    """`overwrite(target, source)`: copy one record onto another in a single block."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


def _overwrite_front(_typing: Any, target: Any, source: Any, size: Any) -> Any:
    """`overwrite_front(target, source, size)`: the same for a constant `size` of bytes alone."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        # In vectors, since `memcpy` is slow to start.
        for first in range(0, size.literal_value, _VECTOR_BYTES):
            kind = ir.VectorType(cgutils.int8_t, min(_VECTOR_BYTES, size.literal_value - first))
            to, at = (cgutils.pointer_add(builder, r, first, kind.as_pointer()) for r in args[:2])
            builder.store(builder.load(at, align=1), to, align=1)
        return context.get_dummy_value()

    is_fit = target == source and isinstance(size, types.IntegerLiteral)
    return (types.none(target, source, size), emit) if is_fit else None


def _clear_from(_typing: Any, state: Any, first_byte: Any) -> Any:
    """`clear_from(state, first_byte)`: zero the rest of a record."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        first = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]])
        cgutils.memset(builder, first, builder.sub(cgutils.intp_t(state.size), args[1]), 0)
        return context.get_dummy_value()

    return types.none(state, types.intp), emit


def _prefetch(_typing: Any, state: Any, size: Any) -> Any:
    """`prefetch(state, size)`: start loading the first bytes of a record, a constant number."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        flag, start = cgutils.int32_t, builder.bitcast(args[0], cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [start.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        for offset in range(0, size.literal_value, _CACHE_LINE):
            builder.call(hint, [builder.gep(start, [flag(offset)]), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return (types.none(state, size), emit) if isinstance(size, types.IntegerLiteral) else None


prefetch = intrinsic(prefer_literal=True)(_prefetch)
clear_from = intrinsic(_clear_from)
scratch = intrinsic(prefer_literal=True)(_scratch)
raw_scratch = intrinsic(prefer_literal=True)(_raw_scratch)
copy_of: _Copier = intrinsic(_copy_of)
overwrite = intrinsic(_overwrite)
overwrite_front = intrinsic(prefer_literal=True)(_overwrite_front)
