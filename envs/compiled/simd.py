"""Writing a run of an observation or mask at once, with vector instructions.

The compiler cannot rule out that a state and an output overlap, so a loop would go item by item.
Each `count` must be a constant. Values are converted to the type of `out`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from pyragym.envs.compiled.jit import Array, compiled_as

FACE_DOWN = 14  # in an observation: a card of unknown rank. 0 is no card.

_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)


class _Lanes:
    """Emits code for vectors of `count` small integers."""

    def __init__(self, builder: Any, count: int) -> None:
        self.builder, self.count = builder, count
        self.type = ir.VectorType(_BYTE, count)

    def each(self, value: int) -> Any:
        return self.type([value] * self.count)

    def load(self, data: Any, at: Any) -> Any:
        pointer = self.builder.bitcast(self.builder.gep(data, [at]), self.type.as_pointer())
        return self.builder.load(pointer, align=1, typ=self.type)

    def pick(self, vector: Any, order: Sequence[int]) -> Any:
        indices = ir.VectorType(_INDEX, len(order))(list(order))
        return self.builder.shuffle_vector(vector, vector, indices)

    def from_bits(self, bits: Any) -> Any:
        """A 0 or a 1 in each lane: its byte of the word, tested for its bit."""
        builder, lanes = self.builder, range(32 if self.count <= 32 else 64)
        whole = ir.VectorType(_BYTE, len(lanes))
        word = builder.bitcast(bits, ir.VectorType(_BYTE, 8))
        tests = whole([1 << lane % 8 for lane in lanes])
        kept = builder.and_(self.pick(word, [lane // 8 for lane in lanes]), tests)
        flags = builder.zext(builder.icmp_unsigned("==", kept, tests), whole)
        return self.pick(flags, range(self.count))

    def where(self, bits: Any, values: Any) -> Any:
        return self.builder.and_(self.builder.sub(self.each(0), self.from_bits(bits)), values)


def _writer(make: Callable[..., Any], out: Any, count: Any, *sources: Any) -> Any:
    """The signature (out, at, count, *sources), and code that stores what `make` emits."""
    arrays = [source for source in sources if isinstance(source, types.Array)]
    is_unsigned = out.dtype == types.uint8  # such bytes are copied as they are, and never widened
    fits = all(each.dtype == (types.uint8 if is_unsigned else types.int8) for each in arrays)
    if not (isinstance(count, types.IntegerLiteral) and fits):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target, at, _, *given = (
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        )
        narrow = make(_Lanes(builder, count.literal_value), *given)
        wide = ir.VectorType(context.get_data_type(out.dtype), count.literal_value)
        widen = builder.sitofp if isinstance(out.dtype, types.Float) else builder.sext
        pointer = builder.bitcast(builder.gep(target, [at]), wide.as_pointer())
        builder.store(narrow if wide == narrow.type else widen(narrow, wide), pointer, 1)
        return context.get_dummy_value()

    kinds = (source if isinstance(source, types.Array) else types.int64 for source in sources)
    return types.none(out, types.intp, count, *kinds), emit


def _write_bits(_typing: Any, out: Any, at: Any, count: Any, bits: Any) -> Any:
    return _writer(_Lanes.from_bits, out, count, bits)


def _write_run(_typing: Any, out: Any, at: Any, count: Any, source: Any, first: Any) -> Any:
    return _writer(_Lanes.load, out, count, source, first)


def _write_reversed(_typing: Any, out: Any, at: Any, count: Any, source: Any, first: Any) -> Any:
    def make(lanes: _Lanes, source: Any, first: Any) -> Any:
        return lanes.pick(lanes.load(source, first), range(lanes.count - 1, -1, -1))

    return _writer(make, out, count, source, first)


def _write_ranks(
    _typing: Any, out: Any, at: Any, count: Any, cards: Any, face_up: Any, face_down: Any
) -> Any:
    def make(lanes: _Lanes, cards: Any, face_up: Any, face_down: Any) -> Any:
        ranks = lanes.builder.lshr(lanes.load(cards, _INDEX(0)), lanes.each(2))
        hidden = lanes.where(face_down, lanes.each(FACE_DOWN))
        return lanes.builder.or_(lanes.where(face_up, ranks), hidden)

    return _writer(make, out, count, cards, face_up, face_down)


@compiled_as(_write_bits)
def write_bits(out: Array, at: int, count: int, bits: int) -> None:
    """A 0 or a 1 for each of the lowest bits."""
    out[at : at + count] = int(bits) >> np.arange(count) & 1


@compiled_as(_write_run)
def write_run(out: Array, at: int, count: int, source: Array, first: int) -> None:
    """Bytes, from `source[first]` on."""
    out[at : at + count] = source[first : first + count]


@compiled_as(_write_reversed)
def write_reversed(out: Array, at: int, count: int, source: Array, first: int) -> None:
    out[at : at + count] = source[first : first + count][::-1]


@compiled_as(_write_ranks)
def write_ranks(out: Array, at: int, count: int, cards: Array, up: int, down: int) -> None:
    """For each place: its rank if it is among `up`, FACE_DOWN if it is among `down`, or else 0."""
    is_up, is_down = (int(bits) >> np.arange(count) & 1 for bits in (up, down))
    out[at : at + count] = is_up * (cards[:count] >> 2) | is_down * FACE_DOWN
