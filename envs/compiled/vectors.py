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

BLOCK = 32  # floats; every layer is padded to a multiple of this

_VECTOR = ir.VectorType(ir.FloatType(), BLOCK)
_INDEX = ir.IntType(32)


class _Emitter:
    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def load(self, floats: Any, at: Any) -> Any:
        return self.builder.load(self._pointer(floats, at), align=4, typ=_VECTOR)

    def store(self, block: Any, floats: Any, at: Any) -> None:
        self.builder.store(block, self._pointer(floats, at), align=4)

    def item(self, data: Any, at: Any) -> Any:
        return self.builder.load(self.builder.gep(data, [at]))

    def row(self, first: Any, index: Any, stride: Any) -> Any:
        return self.builder.add(first, self.builder.mul(index, stride))

    def multiply_add(self, factor: Any, block: Any, total: Any) -> Any:
        builder = self.builder
        lanes = builder.insert_element(_VECTOR(None), factor, _INDEX(0))
        lanes = builder.shuffle_vector(lanes, lanes, ir.VectorType(_INDEX, BLOCK)(None))
        signature = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fma = cgutils.get_or_insert_function(builder.module, signature, f"llvm.fma.v{BLOCK}f32")
        return builder.call(fma, [lanes, block, total])

    def _pointer(self, floats: Any, at: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(floats, [at]), _VECTOR.as_pointer())


def _lowered(result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """A signature and its code, which gets arrays as pointers and numbers as machine integers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        plain = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        returned = emit(_Emitter(builder), *plain)
        return context.get_dummy_value() if returned is None else returned

    return result(*(a if isinstance(a, types.Array) else types.intp for a in arguments)), generate


def _nonzero_bits(_typing: Any, floats: Any, at: Any) -> Any:
    """`nonzero_bits(floats, at)`: a bit for each float of a block that is not zero."""

    def emit(code: _Emitter, floats: Any, at: Any) -> Any:
        flags = code.builder.fcmp_ordered("!=", code.load(floats, at), _VECTOR(None))
        return code.builder.zext(code.builder.bitcast(flags, ir.IntType(BLOCK)), ir.IntType(64))

    return _lowered(types.int64, (floats, at), emit)


def _add_weighted_rows(
    _typing: Any, values: Any, at: Any, rows: Any, first: Any, stride: Any, picks: Any, count: Any
) -> Any:
    """The block of `values` at `at` gains `values[i]` times a block of row i, for each pick i."""

    def emit(
        code: _Emitter, values: Any, at: Any, rows: Any, first: Any, stride: Any, picks: Any, n: Any
    ) -> None:
        total = cgutils.alloca_once_value(code.builder, code.load(values, at))
        with cgutils.for_range(code.builder, n) as loop:
            index = code.item(picks, loop.index)
            row = code.load(rows, code.row(first, index, stride))
            added = code.multiply_add(code.item(values, index), row, code.builder.load(total))
            code.builder.store(added, total)
        code.store(code.builder.load(total), values, at)

    return _lowered(types.none, (values, at, rows, first, stride, picks, count), emit)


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


nonzero_bits = intrinsic(_nonzero_bits)
add_weighted_rows = intrinsic(_add_weighted_rows)
add_to_row = intrinsic(_add_to_row)
dot_block = intrinsic(_dot_block)
