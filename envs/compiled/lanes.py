"""Eight floats that a kernel holds in one vector register, as a type of its own.

Numba makes vector code only of long loops, and leaves a loop of eight as eight separate steps.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
Lanes = Any  # in annotations

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = _VECTOR(None)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _plain(signature: Any, emit: Callable[..., Any]) -> Any:
    return signature, lambda _context, builder, _signature, values: emit(builder, *values)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [values[1]])


def _holds_floats(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


def _load(_typing: Any, floats: Any, block: Any) -> Any:
    """`load(floats, block)`: the eight from `8 * block` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_VECTOR)

    return (_LANES(floats, types.intp), emit) if _holds_floats(floats) else None


def _store(_typing: Any, floats: Any, block: Any, lanes: Any) -> Any:
    """`store(floats, block, lanes)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return (types.none(floats, types.intp, _LANES), emit) if _holds_floats(floats) else None


def _zeros(_typing: Any) -> Any:
    return _plain(_LANES(), lambda _builder: _ZEROS)


def _add(_typing: Any, left: Any, right: Any) -> Any:
    return _plain(_LANES(_LANES, _LANES), lambda builder, left, right: builder.fadd(left, right))


def _maximum(_typing: Any, left: Any, right: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        # A comparison and a select could become a masked store, which is very slow on AMD.
        signature = ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR])
        maxnum = cgutils.get_or_insert_function(builder.module, signature, "llvm.maxnum.v8f32")
        return builder.call(maxnum, [left, right], fastmath=("nnan", "nsz"))

    return _plain(_LANES(_LANES, _LANES), emit)


def _positive(_typing: Any, lanes: Any) -> Any:
    """`positive(lanes)`: a bit for each lane that is above zero."""

    def emit(builder: Any, lanes: Any) -> Any:
        flags = builder.bitcast(builder.fcmp_ordered(">", lanes, _ZEROS), cgutils.int8_t)
        return builder.zext(flags, cgutils.intp_t)

    return _plain(types.intp(_LANES), emit)


def _from_without(_typing: Any, lanes: Any, bit: Any) -> Any:
    """`from_without(lanes, bit)`, for a constant `bit` of 1, 2 or 4.

    Each lane whose number has that bit gets the value of the lane without it. The rest get zero.
    """

    def emit(builder: Any, lanes: Any, _bit: Any) -> Any:
        step = bit.literal_value
        sources = [lane - step if lane & step else LANES + lane for lane in range(LANES)]
        return builder.shuffle_vector(lanes, _ZEROS, ir.VectorType(cgutils.int32_t, LANES)(sources))

    return _plain(_LANES(_LANES, bit), emit) if isinstance(bit, types.IntegerLiteral) else None


load = intrinsic(_load)
store = intrinsic(_store)
zeros = intrinsic(_zeros)
add = intrinsic(_add)
maximum = intrinsic(_maximum)
positive = intrinsic(_positive)
from_without = intrinsic(prefer_literal=True)(_from_without)
