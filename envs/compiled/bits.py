"""Sets as bit masks. Each function works from Python too; compiled, a scan is one instruction."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from pyragym.envs.compiled.jit import Array, inline


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    return int(bits & -bits).bit_length() - 1 if bits else 64


def highest_bit(bits: int) -> int:
    """The index of the highest set bit, or -1 if there is none."""
    return int(bits).bit_length() - 1


def _compile_as(function: Callable[[int], int], emit: Callable[[Any, Any], Any]) -> None:
    type_callable(function)(lambda _context: lambda bits: types.int64(types.int64))
    lower_builtin(function, types.int64)(lambda _context, builder, _sig, args: emit(builder, *args))


_compile_as(count_bits, lambda builder, bits: builder.ctpop(bits))
_compile_as(lowest_bit, lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
_compile_as(
    highest_bit,
    lambda builder, bits: builder.sub(bits.type(63), builder.ctlz(bits, cgutils.false_bit)),
)


@inline
def widened(field: int) -> int:
    """As 64 bits. Numba's `int` leaves a small field small, which is slower to index by."""
    return int(np.int64(field))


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


def union_table(sets: Iterable[int]) -> Array:
    """For `union_of`, from the set that belongs to each of up to 32 members."""
    table = np.zeros((4, 256), np.int64)
    for member, its_set in enumerate(sets):
        table[member // 8, np.arange(256) >> member % 8 & 1 == 1] |= its_set
    return table


@inline
def union_of(table: Array, members: int) -> int:
    """The members' sets together. Eight are looked up at once, so no branch depends on them."""
    low = table[0, members & 255] | table[1, members >> 8 & 255]
    return int(low | table[2, members >> 16 & 255] | table[3, members >> 24 & 255])


def bit_indices(bits: int) -> list[int]:
    bits = int(bits)
    found = []
    while bits:
        found.append(lowest_bit(bits))
        bits = without_lowest(bits)
    return found
