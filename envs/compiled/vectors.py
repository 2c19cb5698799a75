"""Vector instructions for small networks whose inputs are mostly zero.

Numba would keep a running sum in memory. These keep a block of it in registers, which is several
times faster. They use fused multiply-adds in a fixed order, so every processor gets the same bits.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pyragym.envs.compiled.bits import bit_indices

BLOCK = 32  # floats; every layer is padded to a multiple of this

_INDEX = ir.IntType(32)
_EIGHT_INDICES = ir.VectorType(ir.IntType(16), 8)


class _Emitter:
    """Emits code for vectors of `size` floats."""

    def __init__(self, builder: Any, size: int) -> None:
        self.builder, self.size = builder, size
        self.vector = ir.VectorType(ir.FloatType(), size)

    def load(self, floats: Any, at: Any) -> Any:
        return self.builder.load(self._pointer(floats, at, self.vector), align=4, typ=self.vector)

    def store(self, vector: Any, data: Any, at: Any) -> None:
        self.builder.store(vector, self._pointer(data, at, vector.type), align=2)

    def item(self, data: Any, at: Any) -> Any:
        return self.builder.load(self.builder.gep(data, [at]))

    def row(self, first: Any, index: Any, stride: Any) -> Any:
        return self.builder.add(first, self.builder.mul(index, stride))

    def repeat(self, value: Any, count: int) -> Any:
        lanes = self.builder.insert_element(
            ir.VectorType(value.type, count)(None), value, _INDEX(0)
        )
        return self.builder.shuffle_vector(lanes, lanes, ir.VectorType(_INDEX, count)(None))

    def multiply_add(self, factor: Any, block: Any, total: Any) -> Any:
        signature = ir.FunctionType(self.vector, [self.vector] * 3)
        name = f"llvm.fma.v{self.size}f32"
        fma = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(fma, [self.repeat(factor, self.size), block, total])

    def _pointer(self, data: Any, at: Any, kind: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(data, [at]), kind.as_pointer())


def _lowered(
    result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any], size: Any = None
) -> Any:
    """A signature and its code, which gets arrays as pointers and numbers as machine integers.

    A vector is one block, unless there is a constant `size` among the arguments.
    """
    lanes = BLOCK if size is None else size.literal_value

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        plain = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        returned = emit(_Emitter(builder, lanes), *plain)
        return context.get_dummy_value() if returned is None else returned

    kinds = (a if a is size or isinstance(a, types.Array) else types.intp for a in arguments)
    return result(*kinds), generate


def _set_bits_table(module: Any) -> Any:
    """For each byte, the places of its set bits."""
    rows = [_EIGHT_INDICES((bit_indices(byte) + [0] * 8)[:8]) for byte in range(256)]
    return cgutils.global_constant(module, "set_bits", ir.ArrayType(_EIGHT_INDICES, 256)(rows))


def _list_nonzero(_typing: Any, floats: Any, at: Any, listed: Any, count: Any) -> Any:
    """Append the indices in a block that are not zero to `listed[:count]`. Returns the new count.

    A loop over them would end at a place that the processor cannot predict. This looks up eight
    at a time, and always writes eight, but never more in all than it has looked at.
    """

    def emit(code: _Emitter, floats: Any, at: Any, listed: Any, count: Any) -> Any:
        builder = code.builder
        table = _set_bits_table(builder.module)
        flags = builder.fcmp_ordered("!=", code.load(floats, at), code.vector(None))
        bits = builder.zext(builder.bitcast(flags, ir.IntType(BLOCK)), at.type)
        for first in range(0, BLOCK, 8):
            byte = builder.and_(builder.lshr(bits, at.type(first)), at.type(255))
            places = builder.load(builder.gep(table, [at.type(0), byte]))
            start = builder.trunc(builder.add(at, at.type(first)), _EIGHT_INDICES.element)
            code.store(builder.add(places, code.repeat(start, 8)), listed, count)
            count = builder.add(count, builder.ctpop(byte))
        return count

    if listed.dtype != types.uint16:
        return None
    return _lowered(types.intp, (floats, at, listed, count), emit)


def _weighted_sum(
    _typing: Any,
    size: Any,
    values: Any,
    at: Any,
    rows: Any,
    first: Any,
    stride: Any,
    picks: Any,
    count: Any,
) -> Any:
    """Set `size` of `values` from `at` on: row 0, plus `values[i]` times row i + 1 for each pick i.

    The rows are read from their column `first` on. `size` must be a constant.
    """

    def emit(
        code: _Emitter,
        _size: Any,
        values: Any,
        at: Any,
        rows: Any,
        first: Any,
        stride: Any,
        picks: Any,
        n: Any,
    ) -> None:
        builder = code.builder
        total = cgutils.alloca_once_value(builder, code.load(rows, first))
        with cgutils.for_range(builder, n) as loop:
            index = builder.zext(code.item(picks, loop.index), first.type)
            row = code.load(rows, code.row(builder.add(first, stride), index, stride))
            builder.store(
                code.multiply_add(code.item(values, index), row, builder.load(total)), total
            )
        code.store(builder.load(total), values, at)

    if not isinstance(size, types.IntegerLiteral):
        return None
    arguments = size, values, at, rows, first, stride, picks, count
    return _lowered(types.none, arguments, emit, size)


def _rectify(_typing: Any, floats: Any, at: Any) -> Any:
    """ReLU on a block. Numba's own loop would use masked stores, which are slow on AMD."""

    def emit(code: _Emitter, floats: Any, at: Any) -> None:
        block, zeros = code.load(floats, at), code.vector(None)
        is_negative = code.builder.fcmp_ordered("<", block, zeros)
        code.store(code.builder.select(is_negative, zeros, block), floats, at)

    return _lowered(types.none, (floats, at), emit)


def _add_to_row(
    _typing: Any, rows: Any, row: Any, factors: Any, i: Any, block: Any, at: Any
) -> Any:
    """The block of `rows` at `row` gains `factors[i]` times the block of `block` at `at`."""

    def emit(
        code: _Emitter, rows: Any, row: Any, factors: Any, i: Any, block: Any, at: Any
    ) -> None:
        added = code.multiply_add(code.item(factors, i), code.load(block, at), code.load(rows, row))
        code.store(added, rows, row)

    return _lowered(types.none, (rows, row, factors, i, block, at), emit)


def _dot_block(_typing: Any, left: Any, left_at: Any, right: Any, right_at: Any) -> Any:
    """The dot product of two blocks."""

    def emit(code: _Emitter, left: Any, left_at: Any, right: Any, right_at: Any) -> Any:
        builder = code.builder
        terms, width = builder.fmul(code.load(left, left_at), code.load(right, right_at)), BLOCK
        while width > 1:
            width //= 2
            halves = (ir.VectorType(_INDEX, width)(list(range(n, n + width))) for n in (0, width))
            terms = builder.fadd(*(builder.shuffle_vector(terms, terms, half) for half in halves))
        return builder.extract_element(terms, _INDEX(0))

    return _lowered(types.float32, (left, left_at, right, right_at), emit)


list_nonzero = intrinsic(_list_nonzero)
weighted_sum = intrinsic(prefer_literal=True)(_weighted_sum)
rectify = intrinsic(_rectify)
add_to_row = intrinsic(_add_to_row)
dot_block = intrinsic(_dot_block)
