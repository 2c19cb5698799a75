"""What a person can count about a Pyramid move."""

import numpy as np

from pyragym.agents.core.features import Countables, Feature, Flag, MoveFeatures, Record, overlay
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import (
    RANK_PLACES_SIZE,
    free_among,
    in_stock,
    in_waste,
    pyramid_slots,
)
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import copy_of, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState

_BLOCKS = rules.LAYOUT.blocks

TERMS = (
    "Count in the position after the move. Two cards are partners if they total 13. A card that "
    "you have not seen yet counts as part of the stock."
)
FIELDS = (
    Flag("is_draw", "the move is a draw or a redeal"),
    Flag("is_king", "the move removes a king"),
    Flag("pairs_pyramid", "the move pairs two pyramid cards"),
    Flag("pairs_stock", "the move pairs the stock card with a pyramid card"),
    Flag("pairs_waste", "the move pairs the waste top with a pyramid card"),
    Flag("pairs_piles", "the move pairs the stock card with the waste top"),
    Flag("leaves_twin", "the move removes a pair, and a pyramid card of either rank is free"),
    Feature("freed", "pyramid card that the move frees"),
    Feature("beneath", "card buried under a removed card, once for each that buried it"),
    Feature("removals", "pair or king in sight that can go next"),
    Flag("is_hopeless", "some rank can no longer be paired off"),
    Feature("pyramid_pairs", "pair that must form within the pyramid"),
    Feature("pile_pairs", "pair that must form within the stock and waste"),
    Feature("stacked_partners", "pair of partners in the pyramid with one buried under the other"),
    Feature("waste_partners", "pair of partners in the waste"),
    Feature("waste_cards", "card in the waste that is not a king"),
    Feature("waste_ready", "waste card that has a free partner in the pyramid"),
    Feature("unsupplied", "pyramid card, except a king, with no partner in the stock"),
    Feature("free_ranks", "different rank, except the king, that is free in the pyramid"),
    Feature("takers", "stock card that has a free partner in the pyramid"),
)
_as_record = overlay(FIELDS)


@kernel
def write_countables(view: PyramidState, action: int, row: Array) -> None:
    after, rank_places, out = copy_of(view), scratch(RANK_PLACES_SIZE, np.int64), _as_record(row)
    rules.step(after, action)
    counting.find_rank_places(view, rank_places)
    _count_move(view, after, rank_places, out)
    for rank in range(1, KING):
        _count_rank(after, rank_places, rank, out)
    for rank in range(1, counting.LOW_RANKS + 1):
        within_pyramid, within_piles = counting.shortfalls(after, rank_places, rank)
        out.pyramid_pairs += within_pyramid
        out.pile_pairs += within_piles
        out.waste_partners += in_waste(after, rank_places, rank) * in_waste(
            after, rank_places, KING - rank
        )
        if counting.share_of_pairings(after, rank_places, rank) == 0:
            out.is_hopeless = 1


@kernel
def _count_beneath(slots: int, counted: int) -> int:
    """For each of the slots, how many of the `counted` ones lie beneath it."""
    cards = 0
    while slots:
        cards += count_bits(_BLOCKS[lowest_bit(slots)] & counted)
        slots = without_lowest(slots)
    return cards


@kernel
def _count_move(view: PyramidState, after: PyramidState, rank_places: Array, out: Record) -> None:
    removed = view.remaining & ~after.remaining
    slots, left = removed & ALL_SLOTS, after.remaining & ALL_SLOTS
    out.is_draw, out.is_king = removed == 0, count_bits(removed) == 1
    if count_bits(removed) == 2:
        rank = rank_of(view.cards[lowest_bit(removed)])
        out.pairs_pyramid, out.pairs_piles = slots == removed, slots == 0
        out.pairs_stock = slots != 0 and removed & rules.stock_places(view) != 0
        out.pairs_waste = slots != 0 and removed & rules.waste_places(view) != 0
        out.leaves_twin = (
            free_among((rank_places[rank] | rank_places[KING - rank]) & left, after.remaining) != 0
        )
    out.freed = count_bits(free_among(left, after.remaining) & ~free_among(left, view.remaining))
    out.beneath = _count_beneath(slots, left)
    out.removals = count_bits(after.legal & rules.REMOVALS)


@kernel
def _count_rank(after: PyramidState, rank_places: Array, rank: int, out: Record) -> None:
    slots, partner = pyramid_slots(after, rank_places, rank), KING - rank
    supply = in_stock(after, rank_places, partner)
    out.stacked_partners += _count_beneath(slots, pyramid_slots(after, rank_places, partner))
    out.waste_cards += in_waste(after, rank_places, rank)
    out.unsupplied += count_bits(slots) * (supply == 0)
    if free_among(slots, after.remaining):
        out.free_ranks += 1
        out.takers += supply
        out.waste_ready += in_waste(after, rank_places, partner)


COUNTABLES = Countables(MoveFeatures("countables", FIELDS, write_countables), TERMS)
