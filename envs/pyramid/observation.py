"""What a Pyramid player knows, as arrays. The stock and the waste are listed from the top."""

import numpy as np

from pyragym.envs.cards import RANKS, rank_of
from pyragym.envs.encoding import FACE_DOWN, GONE, Encoding, Field, offsets
from pyragym.envs.intrinsics import count_bits, has_bit, highest_bit, lowest_bit, without_lowest
from pyragym.envs.jit import Array, State, inline
from pyragym.envs.pyramid.rules import (
    IDLE_PASS_LIMIT,
    SOURCES,
    STOCK_SIZE,
    UNLIMITED,
    is_free,
    rank_in_reach,
    stock_places,
    waste_places,
)
from pyragym.envs.solitaire import SLOTS


@inline
def _write_piles(state: State, out: Array, stock_at: int, waste_at: int, scale: float) -> None:
    stock, waste = stock_places(state), waste_places(state)
    for depth in range(count_bits(stock)):
        place = lowest_bit(stock)
        rank = rank_of(state.cards[place]) if place < state.seen else FACE_DOWN
        out[stock_at + depth] = rank * scale
        stock = without_lowest(stock)
    for depth in range(count_bits(waste)):
        place = highest_bit(waste)
        out[waste_at + depth] = rank_of(state.cards[place]) * scale
        waste ^= 1 << place


@inline
def _idle_passes(state: State) -> int:
    return min(int(state.idle_passes), IDLE_PASS_LIMIT)


COMPACT_FIELDS = (
    Field("layout", SLOTS, RANKS),
    Field("stock", STOCK_SIZE, FACE_DOWN),
    Field("waste", STOCK_SIZE, RANKS),
    Field("unseen", RANKS, 4),
    Field("redeals_left", 1, UNLIMITED),
    Field("idle_passes", 1, IDLE_PASS_LIMIT),
)
_LAYOUT, _STOCK, _WASTE, _UNSEEN, _REDEALS, _IDLE = offsets(COMPACT_FIELDS)


@inline
def write_compact(state: State, _seat: int, out: Array) -> None:
    remaining = state.remaining
    for slot in range(SLOTS):
        rank = rank_of(state.cards[slot])
        out[_LAYOUT + slot] = rank if has_bit(remaining, slot) else GONE
    _write_piles(state, out, _STOCK, _WASTE, 1)
    for index in range(RANKS):
        out[_UNSEEN + index] = state.unseen[index + 1]
    out[_REDEALS] = state.redeals_left
    out[_IDLE] = _idle_passes(state)


FLOAT_FIELDS = (
    Field("layout", SLOTS * RANKS),
    Field("free", SLOTS),
    Field("in_reach", SOURCES * RANKS),
    Field("stock", STOCK_SIZE),
    Field("waste", STOCK_SIZE),
    Field("unseen", RANKS),
    Field("redeals_left", 1),
    Field("idle_passes", 1),
)
_F_LAYOUT, _F_FREE, _F_REACH, _F_STOCK, _F_WASTE, _F_UNSEEN, _F_REDEALS, _F_IDLE = offsets(
    FLOAT_FIELDS
)


@inline
def write_float(state: State, _seat: int, out: Array) -> None:
    remaining = state.remaining
    for slot in range(SLOTS):
        is_here = has_bit(remaining, slot)
        out[_F_LAYOUT + slot * RANKS + rank_of(state.cards[slot]) - 1] = is_here
        out[_F_FREE + slot] = is_here & is_free(slot, remaining)
    for source in range(SOURCES):
        rank = rank_in_reach(state, source)
        if rank:
            out[_F_REACH + source * RANKS + rank - 1] = 1
    _write_piles(state, out, _F_STOCK, _F_WASTE, 1 / FACE_DOWN)
    for index in range(RANKS):
        out[_F_UNSEEN + index] = state.unseen[index + 1] / 4
    out[_F_REDEALS] = state.redeals_left / UNLIMITED
    out[_F_IDLE] = _idle_passes(state) / IDLE_PASS_LIMIT


ENCODINGS = (
    Encoding("float", np.float32, FLOAT_FIELDS, write_float),
    Encoding("compact", np.int8, COMPACT_FIELDS, write_compact),
)
