"""The third tier: the details that tell close moves apart.

It says for each card who could take it and who competes for them, and reads the order of the piles.
"""

import numpy as np

from pyragym.agents.core.features import Axis, Feature, Record, capped_axis
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import RANK_PLACES_SIZE, in_stock, pyramid_slots
from pyragym.agents.pyramid.features import summary
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState
from pyragym.envs.solitaire.state import count_unseen

_BLOCKERS, _BLOCKS = rules.LAYOUT.blockers, rules.LAYOUT.blocks

_DISTANCE = Axis("cards in the way", ("0", "1", "2 or 3", "4 to 8", "9 or more"))
_PARTNER = Axis(summary.NEAREST_PARTNER, (*_DISTANCE.labels[:-1], "9 or more, or no such partner"))
_PLACES = ("top", "second", "third")
FIELDS = (
    Feature(
        "cards",
        "pyramid cards other than kings",
        (
            _DISTANCE,
            capped_axis("partners in the stock", 0, 3),
            capped_axis("pyramid cards of their rank", 1, 3),
            Axis(
                "further cards in the way of a partner in the pyramid",
                ("2 or fewer", "3 or more", "none is clear of it"),
            ),
        ),
    ),
    Feature(
        "waste_partners",
        "pyramid cards with a partner in the waste",
        (
            Axis(_DISTANCE.phrase, _DISTANCE.labels[:3]),
            Axis("highest partner in the waste", (*_PLACES, "deeper")),
            summary.STOCK_PARTNERS,
        ),
    ),
    Feature(
        "waste_order",
        "a waste card other than a king",
        (Axis("place", _PLACES), _PARTNER, summary.STOCK_PARTNERS),
    ),
    Feature(
        "stock_order", "a known stock card other than a king", (Axis("place", _PLACES), _PARTNER)
    ),
    Feature(
        "waits",
        "free pyramid cards with a known partner to come from the stock",
        (
            Axis("when", ("this pass", "after a redeal")),
            Axis("cards ahead of the partner", ("0", "1 to 3", "4 to 6", "7 or more")),
            Axis("cards beneath the free one", ("6 or fewer", "7 or more")),
        ),
    ),
    Feature("unseen_by_partner", "chance of an unseen card other than a king", (_PARTNER,)),
    Feature("chance_of_waste_pair", "chance that an unseen card pairs with the waste top"),
)


@kernel
def describe(after: PyramidState, rank_places: Array, out: Record) -> None:
    nearest = scratch(RANK_PLACES_SIZE, np.int64)
    counting.find_nearest_partners(after, nearest)
    for rank in range(1, KING):
        nearest[rank] = _distance(nearest[rank])
    _describe_cards(after, rank_places, out)
    _describe_piles(after, rank_places, nearest, out)


@inline
def _distance(in_the_way: int) -> int:
    return (in_the_way > 0) + (in_the_way > 1) + (in_the_way > 3) + (in_the_way > 8)


@kernel
def _describe_cards(after: PyramidState, rank_places: Array, out: Record) -> None:
    remaining, waste = after.remaining & ALL_SLOTS, rules.waste_places(after)
    for rank in range(1, KING):
        slots, supply = (
            pyramid_slots(after, rank_places, rank),
            in_stock(after, rank_places, KING - rank),
        )
        cards, buried = count_bits(slots), rank_places[KING - rank] & waste
        while slots:
            slot, slots = lowest_bit(slots), without_lowest(slots)
            in_the_way, meeting = _BLOCKERS[slot] & remaining, 2
            distance = _distance(count_bits(in_the_way))
            partners = rank_places[KING - rank] & remaining & ~_BLOCKERS[slot] & ~_BLOCKS[slot]
            while partners:
                also_in_the_way = _BLOCKERS[lowest_bit(partners)] & remaining & ~in_the_way
                meeting = min(meeting, int(count_bits(also_in_the_way) > 2))
                partners = without_lowest(partners)
            out.cards[distance, min(supply, 3), min(cards, 3) - 1, meeting] += 0.5
            if buried and distance < 3:
                depth = min(count_bits(waste >> highest_bit(buried)) - 1, 3)
                out.waste_partners[distance, depth, min(supply, 2)] += 0.5
            if distance == 0:
                _describe_wait(after, rank_places[KING - rank], count_bits(_BLOCKS[slot]) > 6, out)


@inline
def _describe_wait(after: PyramidState, partners: int, is_weighty: bool, out: Record) -> None:
    for later in range(1 + rules.has_redeal_left(after)):
        pile = rules.waste_places(after) if later else rules.stock_places(after)
        if partners & pile:
            draws = count_bits(pile & ((1 << lowest_bit(partners & pile)) - 1))
            out.waits[later, min((draws + 2) // 3, 3), int(is_weighty)] += 0.5
            return


@kernel
def _describe_piles(after: PyramidState, rank_places: Array, nearest: Array, out: Record) -> None:
    waste, stock = rules.waste_places(after), rules.stock_places(after)
    for depth in range(min(count_bits(waste), 3)):
        rank = rank_of(after.cards[highest_bit(waste)])
        waste ^= 1 << highest_bit(waste)
        if 0 < rank < KING:
            supply = min(in_stock(after, rank_places, KING - rank), 2)
            out.waste_order[depth, nearest[rank], supply] = 1
    for depth in range(min(count_bits(stock), 3)):
        rank, stock = rank_of(after.cards[lowest_bit(stock)]), without_lowest(stock)
        if 0 < rank < KING:
            out.stock_order[depth, nearest[rank]] = 1
    unseen, top = count_unseen(after), rules.rank_in_reach(after, rules.WASTE)
    for rank in range(1, KING if unseen else 0):
        out.unseen_by_partner[nearest[rank]] += 2 * after.unseen[rank] / unseen
        out.chance_of_waste_pair += 4 * (rank + top == KING) * after.unseen[rank] / unseen
