"""A Pyramid move, described by the position after it, before any new card shows.

No feature names a rank. Cards are tallied by how hard they are to reach and to pair.
"""

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import (
    CENSUS_SIZE,
    in_stock,
    in_waste,
    nearest_partner,
    pyramid_slots,
)
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, inline, kernel
from pyragym.envs.compiled.stack import copy_of, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.core.encoding import Field, offsets
from pyragym.envs.pyramid import rules
from pyragym.envs.solitaire.layout import ALL_SLOTS

_BLOCKERS, _BLOCKS = rules.LAYOUT.blockers, rules.LAYOUT.blocks
_DISTANCES = 5  # free, 1-2 cards in the way, 3-5, 6 or more, and no such card

_FIELDS = (
    Field("counts", 12),
    Field("pairings", 6),
    Field("pyramid", 4 * 4),  # [distance, partners in the stock: 0, 1, 2 or more, a king]
    Field("blocking", 2 * 4),  # the same for [free, covered], weighted by the cards blocked
    Field("free", _DISTANCES),  # by the distance of the nearest partner
    Field("waste", 3 * _DISTANCES),  # [depth: 0, 1, deeper, distance of the nearest partner]
    Field("waste_supply", 3 * 3),  # [depth, partners in the stock]
    Field("stock", _DISTANCES),
    Field("stock_card", _DISTANCES),
)
(
    _COUNTS,
    _PAIRINGS,
    _PYRAMID,
    _BLOCKING,
    _FREE,
    _WASTE,
    _WASTE_SUPPLY,
    _STOCK,
    _STOCK_CARD,
) = offsets(_FIELDS)


@kernel
def write_features(view: State, action: int, out: Array) -> None:
    after = copy_of(view)
    rules.step(after, action)
    census = scratch(CENSUS_SIZE, np.int64)
    counting.take_census(view, census)
    summarise(view, after, census, action, out)


@kernel
def summarise(view: State, after: State, census: Array, action: int, out: Array) -> None:
    stock, waste = count_bits(rules.stock_places(after)), count_bits(rules.waste_places(after))
    out[_COUNTS] = action >= rules.DRAW
    out[_COUNTS + 1] = stock / 8
    out[_COUNTS + 2] = 2 / (1 + stock)
    out[_COUNTS + 3] = waste / 4
    out[_COUNTS + 4] = count_bits(after.remaining & ALL_SLOTS) / 8
    out[_COUNTS + 5] = 2 / (1 + after.cards_left)
    out[_COUNTS + 6] = count_bits(after.legal & rules.REMOVALS) / 2
    out[_COUNTS + 7] = min(after.redeals_left, 3) * rules.has_redeal_left(after)
    out[_COUNTS + 8] = after.seen > view.seen
    out[_COUNTS + 9] = in_stock(after, census, KING) / 2
    out[_COUNTS + 10] = in_waste(after, census, KING)
    out[_COUNTS + 11] = count_bits(view.remaining & ~after.remaining) == 1
    _describe_pairings(after, census, out)
    _describe_pyramid(after, census, out)
    _describe_piles(after, census, out)


@inline
def _distance(in_the_way: int) -> int:
    return (in_the_way > 0) + (in_the_way > 2) + (in_the_way > 5) + (in_the_way > 28)


@kernel
def _describe_pairings(after: State, census: Array, out: Array) -> None:
    possible = 1.0
    for rank in range(1, counting.LOW_RANKS + 1):
        share = counting.share_of_pairings(after, census, rank)
        if share:
            possible *= share
        else:
            out[_PAIRINGS + 1] = 2
        within_pyramid, within_piles = counting.shortfalls(after, census, rank)
        out[_PAIRINGS + 2] += within_pyramid / 2
        out[_PAIRINGS + 3] += within_piles / 2
        for side in (rank, KING - rank):
            # Cards that have no partner yet to come, so the pyramid must serve them all.
            waiting = in_waste(after, census, side) - in_stock(after, census, KING - side)
            out[_PAIRINGS + 4] += max(waiting, 0) / 2
            crowd = in_waste(after, census, side) - count_bits(
                pyramid_slots(after, census, KING - side)
            )
            out[_PAIRINGS + 5] += max(crowd, 0) / 2
    out[_PAIRINGS] = -np.log(possible) / 2


@kernel
def _describe_pyramid(after: State, census: Array, out: Array) -> None:
    slots = after.remaining & ALL_SLOTS
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        distance = _distance(count_bits(_BLOCKERS[slot] & after.remaining))
        supply = 3 if rank == KING else min(in_stock(after, census, KING - rank), 2)
        out[_PYRAMID + 4 * distance + supply] += 1 / 3
        out[_BLOCKING + 4 * (distance > 0) + supply] += count_bits(_BLOCKS[slot]) / 30
        if distance == 0 and rank != KING:
            out[_FREE + _distance(nearest_partner(after, census, rank))] += 1 / 2
        slots = without_lowest(slots)


@kernel
def _describe_piles(after: State, census: Array, out: Array) -> None:
    distances = scratch(14, np.int64)
    for rank in range(1, KING):
        distances[rank] = _distance(nearest_partner(after, census, rank))
        out[_STOCK + distances[rank]] += in_stock(after, census, rank) / 4
    stock_card = rules.rank_in_reach(after, rules.STOCK)
    if stock_card:
        out[_STOCK_CARD + distances[stock_card]] = 1
    waste, depth = rules.waste_places(after), 0
    while waste:
        place = highest_bit(waste)
        rank = rank_of(after.cards[place])
        if 0 < rank < KING:
            out[_WASTE + _DISTANCES * depth + distances[rank]] += 1 / 2
            out[_WASTE_SUPPLY + 3 * depth + min(in_stock(after, census, KING - rank), 2)] += 1 / 2
            depth = min(depth + 1, 2)
        waste ^= 1 << place


FEATURES = MoveFeatures("pyramid", 1, sum(field.size for field in _FIELDS), write_features)
