"""What a Pyramid player knows, as arrays. The stock and the waste are listed from the top."""

import numpy as np

from pyragym import kit
from pyragym.envs.compiled.simd import FACE_DOWN, write_bits, write_ranks, write_reversed, write_run
from pyragym.envs.pyramid.rules import (
    IDLE_PASS_LIMIT,
    SLOTS,
    SOURCES,
    STOCK_SIZE,
    UNLIMITED,
    PyramidState,
    rank_in_reach,
    seen_places,
    source_place,
    stock_places,
    waste_places,
)
from pyragym.kit import RANKS

_PADDED_LINE = 3 * STOCK_SIZE


@kit.inline
def _write_piles(state: PyramidState, out: kit.Array, stock_at: int, waste_at: int) -> None:
    """The waste and the stock form one line of cards, which is read both ways from the cursor."""
    ranks, line = kit.raw_scratch(STOCK_SIZE, np.int8), kit.scratch(_PADDED_LINE, np.int8)
    held, seen = state.remaining >> SLOTS, seen_places(state) >> SLOTS
    write_ranks(ranks, 0, STOCK_SIZE, state.cards[SLOTS:], held & seen, held & ~seen)
    length = 0
    for place in range(STOCK_SIZE):
        line[STOCK_SIZE + (length & 31)] = ranks[place]  # the mask spares a check for a sign
        length += held >> place & 1
    waste_size = kit.count_bits(waste_places(state))
    write_run(out, stock_at, STOCK_SIZE, line, STOCK_SIZE + waste_size)
    write_reversed(out, waste_at, STOCK_SIZE, line, waste_size)


@kit.inline
def _idle_passes(state: PyramidState) -> int:
    return min(int(state.idle_passes), IDLE_PASS_LIMIT)


COMPACT_FIELDS = (
    kit.Field("layout", SLOTS, RANKS),
    kit.Field("stock", STOCK_SIZE, FACE_DOWN),
    kit.Field("waste", STOCK_SIZE, RANKS),
    kit.Field("unseen", RANKS, 4),
    kit.Field("redeals_left", 1, UNLIMITED),
    kit.Field("idle_passes", 1, IDLE_PASS_LIMIT),
)
_LAYOUT, _STOCK, _WASTE, _UNSEEN, _REDEALS, _IDLE = kit.offsets(COMPACT_FIELDS)


@kit.inline
def write_compact(state: PyramidState, _seat: int, out: kit.Array) -> None:
    write_ranks(out, _LAYOUT, SLOTS, state.cards, state.remaining, 0)
    _write_piles(state, out, _STOCK, _WASTE)
    write_run(out, _UNSEEN, RANKS, state.unseen, 1)
    out[_REDEALS] = state.redeals_left
    out[_IDLE] = _idle_passes(state)


_FACE_UP_FIELDS = (
    kit.Field("layout", SLOTS * RANKS),
    kit.Field("free", SLOTS),
    kit.Field("in_reach", SOURCES * RANKS),
)
_F_LAYOUT, _F_FREE, _F_REACH = kit.offsets(_FACE_UP_FIELDS)


@kit.inline
def _write_face_up_cards(state: PyramidState, out: kit.Array) -> None:
    remaining, free = state.remaining, 0
    for slot in range(SLOTS):
        rank = kit.rank_of(state.cards[slot])
        out[_F_LAYOUT + slot * RANKS + max(rank - 1, 0)] = kit.has_bit(remaining, slot)
    for source in range(SOURCES):
        rank = rank_in_reach(state, source)
        out[_F_REACH + source * RANKS + max(rank - 1, 0)] = rank > 0
        free |= int(rank > 0) << (source_place(state, source) & 63)
    write_bits(out, _F_FREE, SLOTS, free)


FLOAT_FIELDS = (
    *_FACE_UP_FIELDS,
    kit.Field("stock", STOCK_SIZE),
    kit.Field("waste", STOCK_SIZE),
    kit.Field("unseen", RANKS),
    kit.Field("redeals_left", 1),
    kit.Field("idle_passes", 1),
)
*_, _F_STOCK, _F_WASTE, _F_UNSEEN, _F_REDEALS, _F_IDLE = kit.offsets(FLOAT_FIELDS)


@kit.inline
def write_float(state: PyramidState, _seat: int, out: kit.Array) -> None:
    _write_face_up_cards(state, out)
    _write_piles(state, out, _F_STOCK, _F_WASTE)
    for index in range(_F_STOCK, _F_UNSEEN):
        out[index] *= 1 / FACE_DOWN
    for index in range(RANKS):
        out[_F_UNSEEN + index] = state.unseen[index + 1] / 4
    out[_F_REDEALS] = state.redeals_left / UNLIMITED
    out[_F_IDLE] = _idle_passes(state) / IDLE_PASS_LIMIT


TABLE_FIELDS = (
    *_FACE_UP_FIELDS,
    kit.Field("stock_size", 1),
    kit.Field("waste_size", 1),
    kit.Field("redeals_left", 1),
)
*_, _T_STOCK, _T_WASTE, _T_REDEALS = kit.offsets(TABLE_FIELDS)


@kit.inline
def write_table(state: PyramidState, _seat: int, out: kit.Array) -> None:
    """What is in sight at this moment."""
    _write_face_up_cards(state, out)
    out[_T_STOCK] = kit.count_bits(stock_places(state)) / STOCK_SIZE
    out[_T_WASTE] = kit.count_bits(waste_places(state)) / STOCK_SIZE
    out[_T_REDEALS] = state.redeals_left / UNLIMITED


ENCODINGS = (
    kit.Encoding(FLOAT_FIELDS, write_float),
    kit.Encoding(COMPACT_FIELDS, write_compact, "compact", np.int8),
    kit.Encoding(TABLE_FIELDS, write_table, "table"),
)
