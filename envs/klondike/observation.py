"""What a Klondike player knows, as arrays. A field of 52 has an item for each card, by its code."""

import numpy as np

from pyragym import kit
from pyragym.envs.compiled.simd import write_bits
from pyragym.envs.klondike import rules
from pyragym.envs.klondike.rules import (
    IDLE_LIMIT_WITH_DRAWS,
    PILES,
    STOCK_SIZE,
    SUITS,
    UNLIMITED,
    KlondikeState,
)
from pyragym.kit import DECK_SIZE

_MOST_FACE_DOWN = PILES - 1


@kit.inline
def _write_depths(
    state: KlondikeState, out: kit.Array, stock: int, waste: int, unit: float
) -> None:
    """For each card that has been seen in the stock or the waste, its place from the top."""
    places, waste_size = state.remaining & ~rules.TABLEAU, kit.count_bits(rules.waste_places(state))
    for index in range(kit.count_bits(places & rules.seen_places(state))):
        card, places = state.cards[kit.lowest_bit(places)], kit.without_lowest(places)
        if index < waste_size:
            out[waste + card - SUITS] = (waste_size - index) * unit
        else:
            out[stock + card - SUITS] = (index + 1 - waste_size) * unit


COMPACT_FIELDS = (
    kit.Field("piles", DECK_SIZE, PILES),
    kit.Field("face_down", PILES, _MOST_FACE_DOWN),
    kit.Field("home", DECK_SIZE),
    kit.Field("stock_size", 1, STOCK_SIZE),
    kit.Field("redeals_left", 1, UNLIMITED),
    kit.Field("idle_left", 1, IDLE_LIMIT_WITH_DRAWS),
    kit.Field("stock", DECK_SIZE, STOCK_SIZE),
    kit.Field("waste", DECK_SIZE, STOCK_SIZE),
)
_PILES, _FACE_DOWN, _HOME, _SIZE, _REDEALS, _IDLE, _STOCK, _WASTE = kit.offsets(COMPACT_FIELDS)


@kit.inline
def write_compact(state: KlondikeState, _seat: int, out: kit.Array) -> None:
    for pile in range(PILES):
        run = state.runs[pile] >> SUITS
        while run:
            out[_PILES + kit.lowest_bit(run)], run = pile + 1, kit.without_lowest(run)
        out[_FACE_DOWN + pile] = rules.count_face_down(state, pile)
    write_bits(out, _HOME, DECK_SIZE, state.home >> SUITS)
    _write_depths(state, out, _STOCK, _WASTE, 1)
    out[_SIZE] = kit.count_bits(rules.stock_places(state))
    out[_REDEALS] = state.redeals_left
    out[_IDLE] = rules.idle_limit(state) - state.idle


# In the table, the last two are empty unless the stock is spread.
FLOAT_FIELDS = (
    kit.Field("piles", PILES * DECK_SIZE),
    kit.Field("face_down", PILES),
    kit.Field("home", DECK_SIZE),
    kit.Field("in_reach", DECK_SIZE),
    kit.Field("stock_size", 1),
    kit.Field("waste_size", 1),
    kit.Field("redeals_left", 1),
    kit.Field("idle_left", 1),
    kit.Field("stock", DECK_SIZE),
    kit.Field("waste", DECK_SIZE),
)
_F_PILES, _F_FACE_DOWN, _F_HOME, _F_REACH, _F_COUNTS, *_, _F_STOCK, _F_WASTE = kit.offsets(
    FLOAT_FIELDS
)


@kit.inline
def _write_face_up_cards(state: KlondikeState, out: kit.Array) -> None:
    for pile in range(PILES):
        write_bits(out, _F_PILES + pile * DECK_SIZE, DECK_SIZE, state.runs[pile] >> SUITS)
        out[_F_FACE_DOWN + pile] = rules.count_face_down(state, pile) / _MOST_FACE_DOWN
    write_bits(out, _F_HOME, DECK_SIZE, state.home >> SUITS)
    write_bits(out, _F_REACH, DECK_SIZE, rules.stock_in_reach(state, state.spread_stock) >> SUITS)
    out[_F_COUNTS] = kit.count_bits(rules.stock_places(state)) / STOCK_SIZE
    out[_F_COUNTS + 1] = kit.count_bits(rules.waste_places(state)) / STOCK_SIZE
    out[_F_COUNTS + 2] = state.redeals_left / UNLIMITED
    out[_F_COUNTS + 3] = 1 - state.idle / rules.idle_limit(state)


@kit.inline
def write_float(state: KlondikeState, _seat: int, out: kit.Array) -> None:
    _write_face_up_cards(state, out)
    _write_depths(state, out, _F_STOCK, _F_WASTE, 1 / STOCK_SIZE)


@kit.inline
def write_table(state: KlondikeState, _seat: int, out: kit.Array) -> None:
    """What is in sight at this moment."""
    _write_face_up_cards(state, out)
    if state.spread_stock:
        _write_depths(state, out, _F_STOCK, _F_WASTE, 1 / STOCK_SIZE)


ENCODINGS = (
    kit.Encoding(FLOAT_FIELDS, write_float),
    kit.Encoding(COMPACT_FIELDS, write_compact, "compact", np.int8),
    kit.Encoding(FLOAT_FIELDS, write_table, "table"),
)
