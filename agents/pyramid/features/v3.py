"""The rich description of a Pyramid move, and the details that tell close moves apart.

It says for each card who could take it and who competes for them, and reads the order of the piles.
"""

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import CENSUS_SIZE, in_stock, pyramid_slots
from pyragym.agents.pyramid.features import v2 as rich_features
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, inline, kernel
from pyragym.envs.compiled.stack import copy_of, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.core.encoding import Field, offsets
from pyragym.envs.pyramid import rules
from pyragym.envs.solitaire.layout import ALL_SLOTS

_BLOCKERS, _BLOCKS = rules.LAYOUT.blockers, rules.LAYOUT.blocks
_DISTANCES = 5  # free, 1 card in the way, 2 to 3, 4 to 8, and more or no such card
_FIELDS = (
    Field("rich", rich_features.FEATURES.size),
    # Pyramid cards by [distance, stock partners, own rank's cards, nearest partner in the pyramid].
    Field("cards", _DISTANCES * 4 * 3 * 3),
    Field("waste_partners", 3 * 4 * 3),  # near ones by [distance, that one's depth, stock partners]
    Field("waste", 3 * _DISTANCES * 3),  # its top cards by [depth, distance of a partner, supply]
    Field("stock", 3 * _DISTANCES),  # the next cards, where known, by the distance of a partner
    Field("waits", 2 * 4 * 2),  # free cards by [partner before or after a redeal, draws, weight]
    Field("next", _DISTANCES + 1),  # the chances for an unseen card's partner; the last: waste top
)
_, _CARDS, _WASTE_PARTNERS, _WASTE, _STOCK, _WAITS, _NEXT = offsets(_FIELDS)


@kernel
def write_features(view: State, action: int, out: Array) -> None:
    after = copy_of(view)
    rules.step(after, action)
    census, nearest = scratch(CENSUS_SIZE, np.int64), scratch(CENSUS_SIZE, np.int64)
    counting.take_census(view, census)
    rich_features.describe(view, after, census, action, out)
    for rank in range(1, KING):
        nearest[rank] = _distance(counting.nearest_partner(after, census, rank))
    _describe_cards(after, census, out)
    _describe_piles(after, census, nearest, out)


@inline
def _distance(in_the_way: int) -> int:
    return (in_the_way > 0) + (in_the_way > 1) + (in_the_way > 3) + (in_the_way > 8)


@kernel
def _describe_cards(after: State, census: Array, out: Array) -> None:
    remaining, waste = after.remaining & ALL_SLOTS, rules.waste_places(after)
    for rank in range(1, KING):
        slots, supply = pyramid_slots(after, census, rank), in_stock(after, census, KING - rank)
        cards, buried = count_bits(slots), census[KING - rank] & waste
        while slots:
            slot, slots = lowest_bit(slots), without_lowest(slots)
            in_the_way, meeting = _BLOCKERS[slot] & remaining, 2
            distance = _distance(count_bits(in_the_way))
            partners = census[KING - rank] & remaining & ~_BLOCKERS[slot] & ~_BLOCKS[slot]
            while partners:
                also_in_the_way = _BLOCKERS[lowest_bit(partners)] & remaining & ~in_the_way
                meeting = min(meeting, int(count_bits(also_in_the_way) > 2))
                partners = without_lowest(partners)
            kind = (distance * 4 + min(supply, 3)) * 3 + min(cards, 3) - 1
            out[_CARDS + kind * 3 + meeting] += 0.5
            if buried and distance < 3:
                depth = min(count_bits(waste >> highest_bit(buried)) - 1, 3)
                out[_WASTE_PARTNERS + (distance * 4 + depth) * 3 + min(supply, 2)] += 0.5
            if distance == 0:
                _describe_wait(after, census[KING - rank], count_bits(_BLOCKS[slot]) > 6, out)


@inline
def _describe_wait(after: State, partners: int, is_weighty: bool, out: Array) -> None:
    for later in range(1 + rules.has_redeal_left(after)):
        pile = rules.waste_places(after) if later else rules.stock_places(after)
        if partners & pile:
            draws = count_bits(pile & ((1 << lowest_bit(partners & pile)) - 1))
            out[_WAITS + (later * 4 + min((draws + 2) // 3, 3)) * 2 + is_weighty] += 0.5
            return


@kernel
def _describe_piles(after: State, census: Array, nearest: Array, out: Array) -> None:
    waste, stock = rules.waste_places(after), rules.stock_places(after)
    for depth in range(min(count_bits(waste), 3)):
        rank = rank_of(after.cards[highest_bit(waste)])
        waste ^= 1 << highest_bit(waste)
        if 0 < rank < KING:
            supply = min(in_stock(after, census, KING - rank), 2)
            out[_WASTE + (depth * _DISTANCES + nearest[rank]) * 3 + supply] = 1
    for depth in range(min(count_bits(stock), 3)):
        rank, stock = rank_of(after.cards[lowest_bit(stock)]), without_lowest(stock)
        if 0 < rank < KING:
            out[_STOCK + depth * _DISTANCES + nearest[rank]] = 1
    unseen, top = 0, rules.rank_in_reach(after, rules.WASTE)
    for rank in range(1, KING + 1):
        unseen += after.unseen[rank]
    for rank in range(1, KING if unseen else 0):
        out[_NEXT + nearest[rank]] += 2 * after.unseen[rank] / unseen
        out[_NEXT + _DISTANCES] += 4 * (rank + top == KING) * after.unseen[rank] / unseen


FEATURES = MoveFeatures("pyramid", 3, sum(field.size for field in _FIELDS), write_features)
