"""What a TriPeaks player knows, as arrays."""

import numpy as np

from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline
from pyragym.envs.compiled.simd import FACE_DOWN, write_bits, write_ranks, write_run
from pyragym.envs.core.cards import RANKS, rank_of
from pyragym.envs.core.encoding import Encoding, Field, offsets
from pyragym.envs.updown.rules import SLOTS, STOCK_SIZE, TriPeaksState, stock_size, top_rank

COMPACT_FIELDS = (
    Field("layout", SLOTS, FACE_DOWN),
    Field("waste_top", 1, RANKS),
    Field("stock_size", 1, STOCK_SIZE),
    Field("unseen", RANKS, 4),
)
_LAYOUT, _WASTE_TOP, _STOCK_SIZE, _UNSEEN = offsets(COMPACT_FIELDS)


@inline
def write_compact(state: TriPeaksState, _seat: int, out: Array) -> None:
    write_ranks(out, _LAYOUT, SLOTS, state.cards, state.face_up, state.remaining & ~state.face_up)
    out[_WASTE_TOP] = top_rank(state)
    out[_STOCK_SIZE] = stock_size(state)
    write_run(out, _UNSEEN, RANKS, state.unseen, 1)


FLOAT_FIELDS = (
    Field("layout", SLOTS * RANKS),
    Field("face_down", SLOTS),
    Field("fits", SLOTS),
    Field("waste_top", RANKS),
    Field("stock_size", 1),
    Field("unseen", RANKS),
)
_F_LAYOUT, _F_FACE_DOWN, _F_FITS, _F_WASTE_TOP, _F_STOCK_SIZE, _F_UNSEEN = offsets(FLOAT_FIELDS)


@inline
def write_float(state: TriPeaksState, _seat: int, out: Array) -> None:
    face_up = int(state.face_up)
    while face_up:
        slot = lowest_bit(face_up)
        out[_F_LAYOUT + slot * RANKS + rank_of(state.cards[slot]) - 1] = 1
        face_up = without_lowest(face_up)
    write_bits(out, _F_FACE_DOWN, SLOTS, state.remaining & ~state.face_up)
    write_bits(out, _F_FITS, SLOTS, state.legal)
    out[_F_WASTE_TOP + top_rank(state) - 1] = 1
    out[_F_STOCK_SIZE] = stock_size(state) / STOCK_SIZE
    for index in range(RANKS):
        out[_F_UNSEEN + index] = state.unseen[index + 1] / 4


ENCODINGS = (
    Encoding("float", np.float32, FLOAT_FIELDS, write_float),
    Encoding("compact", np.int8, COMPACT_FIELDS, write_compact),
)
