"""Machine-level helpers for kernels: bit scans, and scratch memory on the stack."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numba.np.arrayobj import populate_array

from pyragym.envs.compiled.jit import inline

_CACHE_LINE, _BUSY_BYTES = 64, 1024

_Record = TypeVar("_Record")


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    return int(bits & -bits).bit_length() - 1 if bits else 64


def highest_bit(bits: int) -> int:
    """The index of the highest set bit, or -1 if there is none."""
    return int(bits).bit_length() - 1


def _compile_as(function: Callable[[int], int], emit: Callable[[Any, Any], Any]) -> None:
    def typer(_typing: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda _context, builder, _sig, args: emit(builder, *args)

    instruction = intrinsic(typer)

    def compiled(bits: int) -> Any:
        return instruction(bits)

    compiled.__qualname__ = function.__name__  # Numba links by name
    overload(function, strict=False, jit_options={"forceinline": True})(lambda bits: compiled)


_compile_as(count_bits, lambda builder, bits: builder.ctpop(bits))
_compile_as(lowest_bit, lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
_compile_as(
    highest_bit,
    lambda builder, bits: builder.sub(bits.type(63), builder.ctlz(bits, cgutils.false_bit)),
)


@inline
def has_bit(bits: int, index: int) -> bool:
    return (bits >> index) & 1 == 1


@inline
def without_lowest(bits: int) -> int:
    return bits & (bits - 1)


@inline
def nth_bit(bits: int, n: int) -> int:
    for _ in range(n):
        bits = without_lowest(bits)
    return lowest_bit(bits)


def bit_indices(bits: int) -> list[int]:
    bits = int(bits)
    found = []
    while bits:
        found.append(lowest_bit(bits))
        bits = without_lowest(bits)
    return found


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


def _clear_from(_typing: Any, state: Any, first_byte: Any) -> Any:
    """`clear_from(state, first_byte)`: zero the rest of a record."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        first = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]])
        cgutils.memset(builder, first, builder.sub(cgutils.intp_t(state.size), args[1]), 0)
        return context.get_dummy_value()

    return types.none(state, types.intp), emit


def _prefetch(_typing: Any, state: Any) -> Any:
    """`prefetch(state)`: start loading the front of a record, where the busy fields are."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        flag, start = cgutils.int32_t, builder.bitcast(args[0], cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [start.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        for offset in range(0, min(state.size, _BUSY_BYTES), _CACHE_LINE):
            builder.call(hint, [builder.gep(start, [flag(offset)]), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.none(state), emit


prefetch = intrinsic(_prefetch)
clear_from = intrinsic(_clear_from)
scratch = intrinsic(prefer_literal=True)(_scratch)
raw_scratch = intrinsic(prefer_literal=True)(_raw_scratch)
copy_of: _Copier = intrinsic(_copy_of)
overwrite = intrinsic(_overwrite)
