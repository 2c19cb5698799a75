"""Counting cards: where each rank still is, and in how many ways the rest can be paired off."""

import itertools

import numpy as np

from pyragym import kit
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState

# `rank_places` holds the places where each rank's cards have been seen. Moves leave it true.
RANK_PLACES_SIZE = 14
LOW_RANKS = 6  # ace to six, each with its partner rank
NO_PARTNER = 99

_BLOCKERS = rules.LAYOUT.blockers
_STACKED = rules.LAYOUT.blockers | rules.LAYOUT.blocks
_TOUCHING = rules.LAYOUT.covers | rules.LAYOUT.lies_on
_CAN_MEET = np.array([~_STACKED, ~_STACKED | _TOUCHING])  # [covering_pairs, slot]


def _count_matchings() -> kit.Array:
    """For each 4 x 4 table of who can pair with whom, packed a row to four bits."""
    tables = np.arange(1 << 16, dtype=np.uint16)
    counts = np.zeros(len(tables), np.int8)
    for order in itertools.permutations(range(4)):
        needed = sum(1 << (4 * row + column) for row, column in enumerate(order))
        counts += tables & needed == needed
    return counts


_MATCHINGS = _count_matchings()


@kit.inline
def find_rank_places(view: PyramidState, rank_places: kit.Array) -> None:
    for place in range(view.seen):
        rank_places[kit.rank_of(view.cards[place])] |= 1 << place


@kit.inline
def free_among(slots: int, remaining: int) -> int:
    free = 0
    while slots:
        free |= int(rules.is_free(kit.lowest_bit(slots), remaining)) << kit.lowest_bit(slots)
        slots = kit.without_lowest(slots)
    return free


@kit.inline
def can_meet(view: PyramidState, slot: int) -> int:
    """The slots whose cards could ever pair with this one's."""
    return int(_CAN_MEET[int(view.covering_pairs), slot])


@kit.inline
def pyramid_slots(view: PyramidState, rank_places: kit.Array, rank: int) -> int:
    return int(rank_places[rank] & view.remaining & ALL_SLOTS)


@kit.inline
def in_waste(view: PyramidState, rank_places: kit.Array, rank: int) -> int:
    return kit.count_bits(rank_places[rank] & rules.waste_places(view))


@kit.inline
def in_stock(view: PyramidState, rank_places: kit.Array, rank: int) -> int:
    """Unseen cards count as stock, even those that a tried draw has moved."""
    return kit.count_bits(rank_places[rank] & rules.stock_places(view)) + int(view.unseen[rank])


@kit.inline
def in_piles(view: PyramidState, rank_places: kit.Array, rank: int) -> int:
    return in_waste(view, rank_places, rank) + in_stock(view, rank_places, rank)


@kit.kernel
def share_of_pairings(view: PyramidState, rank_places: kit.Array, rank: int) -> float:
    """The share of the ways to pair `rank` off with its partner that the rules still allow.

    At zero the game cannot be won.
    """
    partner = kit.KING - rank
    partner_slots = pyramid_slots(view, rank_places, partner)
    # The partners are the table's columns: those in the pyramid, the waste, and then the stock.
    pyramid_columns = (1 << kit.count_bits(partner_slots)) - 1
    cards = kit.count_bits(partner_slots) + in_piles(view, rank_places, partner)
    all_columns = (1 << cards) - 1
    stock_columns = all_columns & ~(all_columns >> in_stock(view, rank_places, partner))
    if view.relaxed:  # cards left in the piles need no partner
        for_stock = for_waste = all_columns
    elif not view.open_stock:
        for_stock = for_waste = pyramid_columns
    else:  # two waste cards meet only after a redeal
        for_stock = all_columns
        for_waste = all_columns if view.redeals_left else pyramid_columns | stock_columns

    table, slots, orders = 0, pyramid_slots(view, rank_places, rank), 1
    waste_rows = kit.count_bits(slots) + in_waste(view, rank_places, rank)
    for row in range(4):
        if slots:
            reachable = _columns_in(can_meet(view, kit.lowest_bit(slots)), partner_slots)
            columns = all_columns & ~pyramid_columns | reachable
            slots = kit.without_lowest(slots)
        elif row < cards:
            columns = for_waste if row < waste_rows else for_stock
        else:
            columns = 1 << row  # a pair that has gone
        table |= columns << (4 * row)
        orders *= row + 1 if row < cards else 1
    return float(_MATCHINGS[table] / orders)


@kit.inline
def _columns_in(wanted: int, slots: int) -> int:
    columns = 0
    for column in range(kit.count_bits(slots)):
        columns |= int(kit.has_bit(wanted, kit.lowest_bit(slots))) << column
        slots = kit.without_lowest(slots)
    return columns


@kit.inline
def shortfalls(view: PyramidState, rank_places: kit.Array, rank: int) -> tuple[int, int]:
    """How many pairs of this rank must form within the pyramid, and how many within the piles."""
    surplus = kit.count_bits(pyramid_slots(view, rank_places, rank)) - in_piles(
        view, rank_places, kit.KING - rank
    )
    return max(surplus, 0), max(-surplus, 0)


@kit.inline
def nearest_partner(view: PyramidState, rank_places: kit.Array, rank: int) -> int:
    """The fewest cards that must go before a partner in the pyramid is free, or NO_PARTNER."""
    fewest, slots = NO_PARTNER, pyramid_slots(view, rank_places, kit.KING - rank)
    while slots:
        fewest = min(fewest, kit.count_bits(_BLOCKERS[kit.lowest_bit(slots)] & view.remaining))
        slots = kit.without_lowest(slots)
    return fewest


@kit.inline
def find_nearest_partners(view: PyramidState, nearest: kit.Array) -> None:
    """Fill in `nearest_partner` for every rank, in one pass over the pyramid."""
    for rank in range(kit.KING + 1):
        nearest[rank] = NO_PARTNER
    slots = view.remaining & ALL_SLOTS
    while slots:
        slot, slots = kit.lowest_bit(slots), kit.without_lowest(slots)
        partner = kit.KING - kit.rank_of(view.cards[slot])
        nearest[partner] = min(nearest[partner], kit.count_bits(_BLOCKERS[slot] & view.remaining))
