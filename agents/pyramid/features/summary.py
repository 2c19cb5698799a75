"""The first tier of Pyramid's move features: cards, by how hard they are to reach and to pair."""

import numpy as np

from pyragym.agents.core.features import Axis, Feature, Record, capped_axis
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import (
    RANK_PLACES_SIZE,
    in_stock,
    in_waste,
    pyramid_slots,
)
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import raw_scratch, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState

_BLOCKERS, _BLOCKS = rules.LAYOUT.blockers, rules.LAYOUT.blocks

_DISTANCES = ("0", "1 or 2", "3 to 5", "6 or more")  # in the order of `_distance`
NEAREST_PARTNER = "cards in the way of the nearest partner in the pyramid"
_PARTNER = Axis(NEAREST_PARTNER, (*_DISTANCES, "no such partner"))
STOCK_PARTNERS = capped_axis("partners in the stock", 0, 2)
_SUPPLY = Axis(STOCK_PARTNERS.phrase, (*STOCK_PARTNERS.labels, "a king needs none"))
_DEPTH = Axis("place in the waste", ("top", "second", "deeper"))
FIELDS = (
    Feature("is_draw", "the move is a draw or a redeal"),
    Feature("stock_cards", "cards in the stock"),
    Feature("stock_shortness", "how nearly empty the stock is"),
    Feature("waste_cards", "cards in the waste"),
    Feature("pyramid_cards", "cards in the pyramid"),
    Feature("nearness_to_win", "how few cards must still go for a win"),
    Feature("removals", "pairs and kings in sight that can go next"),
    Feature("redeals", "redeals left, up to 3"),
    Feature("shows_card", "the move shows a card not seen before"),
    Feature("stock_kings", "kings in the stock"),
    Feature("waste_kings", "kings in the waste"),
    Feature("removes_king", "the move removes a king"),
    Feature("pairing_difficulty", "how few of the ways to pair off the cards are still open"),
    Feature("is_hopeless", "some rank can no longer be paired off"),
    Feature("pyramid_pairs", "pairs that must form within the pyramid"),
    Feature("pile_pairs", "pairs in the stock and waste beyond what the pyramid can take"),
    Feature("waste_beyond_stock", "waste cards that outnumber their partners in the stock"),
    Feature("waste_beyond_pyramid", "waste cards that outnumber their partners in the pyramid"),
    Feature("cards_by_distance", "pyramid cards", (Axis("cards in the way", _DISTANCES), _SUPPLY)),
    Feature(
        "blocked",
        "cards beneath each pyramid card",
        (Axis("that card", ("free", "covered")), _SUPPLY),
    ),
    Feature("free_by_partner", "free pyramid cards other than kings", (_PARTNER,)),
    Feature("waste_by_partner", "waste cards, skipping kings", (_DEPTH, _PARTNER)),
    Feature("waste_by_supply", "waste cards, skipping kings", (_DEPTH, STOCK_PARTNERS)),
    Feature("stock_by_partner", "stock cards other than kings", (_PARTNER,)),
    Feature(
        "stock_card",
        "the face-up stock card, if already seen",
        (Axis(NEAREST_PARTNER, ("0, or it is a king", *_PARTNER.labels[1:])),),
    ),
)


@kernel
def describe(
    view: PyramidState, action: int, after: PyramidState, rank_places: Array, out: Record
) -> None:
    stock, waste = count_bits(rules.stock_places(after)), count_bits(rules.waste_places(after))
    out.is_draw = action >= rules.DRAW
    out.stock_cards = stock / 8
    out.stock_shortness = 2 / (1 + stock)
    out.waste_cards = waste / 4
    out.pyramid_cards = count_bits(after.remaining & ALL_SLOTS) / 8
    out.nearness_to_win = 2 / (1 + after.cards_left)
    out.removals = count_bits(after.legal & rules.REMOVALS) / 2
    out.redeals = count_redeals(after)
    out.shows_card = after.seen > view.seen
    out.stock_kings = in_stock(after, rank_places, KING) / 2
    out.waste_kings = in_waste(after, rank_places, KING)
    out.removes_king = count_bits(view.remaining & ~after.remaining) == 1
    _describe_pairings(after, rank_places, out)
    nearest = raw_scratch(RANK_PLACES_SIZE, np.int64)
    counting.find_nearest_partners(after, nearest)
    _describe_pyramid(after, rank_places, nearest, out)
    _describe_piles(after, rank_places, nearest, out)


@inline
def count_redeals(view: PyramidState) -> int:
    return min(int(view.redeals_left), 3) * rules.has_redeal_left(view)


@inline
def _distance(in_the_way: int) -> int:
    return (in_the_way > 0) + (in_the_way > 2) + (in_the_way > 5) + (in_the_way > 28)


@kernel
def _describe_pairings(after: PyramidState, rank_places: Array, out: Record) -> None:
    possible = 1.0
    for rank in range(1, counting.LOW_RANKS + 1):
        share = counting.share_of_pairings(after, rank_places, rank)
        if share:
            possible *= share
        else:
            out.is_hopeless = 2
        within_pyramid, within_piles = counting.shortfalls(after, rank_places, rank)
        out.pyramid_pairs += within_pyramid / 2
        out.pile_pairs += within_piles / 2
        for side in (rank, KING - rank):
            waiting = in_waste(after, rank_places, side) - in_stock(after, rank_places, KING - side)
            out.waste_beyond_stock += max(waiting, 0) / 2
            crowd = in_waste(after, rank_places, side) - count_bits(
                pyramid_slots(after, rank_places, KING - side)
            )
            out.waste_beyond_pyramid += max(crowd, 0) / 2
    out.pairing_difficulty = -np.log(possible) / 2


@kernel
def _describe_pyramid(after: PyramidState, rank_places: Array, nearest: Array, out: Record) -> None:
    slots = after.remaining & ALL_SLOTS
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        distance = _distance(count_bits(_BLOCKERS[slot] & after.remaining))
        supply = 3 if rank == KING else min(in_stock(after, rank_places, KING - rank), 2)
        out.cards_by_distance[distance, supply] += 1 / 3
        out.blocked[int(distance > 0), supply] += count_bits(_BLOCKS[slot]) / 30
        if distance == 0 and rank != KING:
            out.free_by_partner[_distance(nearest[rank])] += 1 / 2
        slots = without_lowest(slots)


@kernel
def _describe_piles(after: PyramidState, rank_places: Array, nearest: Array, out: Record) -> None:
    distances = scratch(14, np.int64)
    for rank in range(1, KING):
        distances[rank] = _distance(nearest[rank])
        out.stock_by_partner[distances[rank]] += in_stock(after, rank_places, rank) / 4
    stock_card = rules.rank_in_reach(after, rules.STOCK)
    if stock_card:
        out.stock_card[distances[stock_card]] = 1
    waste, depth = rules.waste_places(after), 0
    while waste:
        place = highest_bit(waste)
        rank = rank_of(after.cards[place])
        if 0 < rank < KING:
            out.waste_by_partner[depth, distances[rank]] += 1 / 2
            out.waste_by_supply[depth, min(in_stock(after, rank_places, KING - rank), 2)] += 1 / 2
            depth = min(depth + 1, 2)
        waste ^= 1 << place
