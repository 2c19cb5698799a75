"""The four Pyramid tips. With none of them the agent is `greedy`."""

import numpy as np

from pyragym import kit
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import RANK_PLACES_SIZE
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState

ADVICE = {
    "uncover": "Of several cards that complete a pair, take the one that frees more.",
    "even": "Work across the rows that block the most.",
    "stock-first": "Spend the stock card on the pyramid, and hold a waste top whose partner is "
    "almost exposed.",
    "count": "Track what has gone, and never spend the last partner of a buried card.",
}

# A removal starts at 1 and a draw at 0. The columns are strict and relaxed rules without redeals,
# then the same with them. Tuned on validation deals.
WEIGHT_TABLE = {
    # Each card that the move frees.
    "uncover.freed": (0.1, 1.0, 0.01, 1.0),
    # A king, which spends no partner, so it goes before the choice of a pair.
    "uncover.king": (5.0, 2.5, 5.0, 5.0),
    # A freed card that can go at once.
    "uncover.playable": (0.5, 0.94, 0.06, 1.0),
    # Each card that the removed ones block.
    "even.blocked": (0.01, 0.1, 0.01, 0.1),
    # The stock card, or the waste top, spent on the pyramid.
    "stock-first.stock": (0.47, 0.01, 0.19, 0.11),
    "stock-first.waste": (1.25, 2.0, 0.25, 1.0),
    # Against pairing off the piles while a partner in the pyramid is almost exposed.
    "stock-first.hold": (0.15, 0.01, 1.0, 1.0),
    # The log of the share of pairings that stay possible.
    "count.pairings": (1.0, 2.0, 0.01, 1.0),
    # Against each pair that is left to form within the pyramid, or within the piles.
    "count.within-pyramid": (0.01, 0.01, 0.4, 1.0),
    "count.within-piles": (2.0, 0.01, 4.0, 0.0),
}
(
    _FREED,
    _KING,
    _PLAYABLE,
    _BLOCKED,
    _STOCK,
    _WASTE,
    _HOLD,
    _PAIRINGS,
    _WITHIN_PYRAMID,
    _WITHIN_PILES,
) = range(len(WEIGHT_TABLE))

_ALMOST_EXPOSED = 2  # cards in the way
_LOST = 1000.0
_BLOCKS, _LIES_ON = rules.LAYOUT.blocks, rules.LAYOUT.lies_on
_STOCK_WITH_WASTE = rules.pair_action(rules.STOCK, rules.WASTE)


@kit.kernel
def shortlist_by_tips(view: PyramidState, weights: kit.Array) -> int:
    rank_places = kit.scratch(RANK_PLACES_SIZE, np.int64)
    counting.find_rank_places(view, rank_places)
    best, tied, legal = -np.inf, 0, view.legal
    while legal:
        action = kit.lowest_bit(legal)
        best, tied = kit.keep_best(best, tied, _score(view, rank_places, action, weights), action)
        legal = kit.without_lowest(legal)
    return tied


@kit.kernel
def _score(view: PyramidState, rank_places: kit.Array, action: int, weights: kit.Array) -> float:
    after = kit.copy_of(view)
    rules.step(after, action)
    removed = view.remaining & ~after.remaining
    moved = removed | rules.waste_places(view) ^ rules.waste_places(after)
    score = 0.0
    for rank in range(1, counting.LOW_RANKS + 1):
        if weights[_PAIRINGS] and moved & (rank_places[rank] | rank_places[kit.KING - rank]):
            score += _count(after, rank_places, rank, weights) - _count(
                view, rank_places, rank, weights
            )
    if removed:
        score += 1.0 + _clearing(after, removed, weights)
        score += _spending(view, rank_places, action, removed, weights)
    return score


@kit.kernel
def _clearing(after: PyramidState, removed: int, weights: kit.Array) -> float:
    """`uncover` and `even`."""
    score = weights[_KING] * (kit.count_bits(removed) == 1)
    slots, beneath = removed & ALL_SLOTS, 0
    while slots:
        score += weights[_BLOCKED] * kit.count_bits(
            _BLOCKS[kit.lowest_bit(slots)] & after.remaining
        )
        beneath |= _LIES_ON[kit.lowest_bit(slots)] & after.remaining
        slots = kit.without_lowest(slots)
    while beneath:
        slot = kit.lowest_bit(beneath)
        if rules.is_free(slot, after.remaining):
            score += weights[_FREED] + weights[_PLAYABLE] * _can_go(after, slot)
        beneath = kit.without_lowest(beneath)
    return float(score)


@kit.kernel
def _can_go(view: PyramidState, slot: int) -> bool:
    partner = kit.KING - kit.rank_of(view.cards[slot])
    for source in range(rules.SOURCES):
        if partner == 0 or rules.rank_in_reach(view, source) == partner:
            return True
    return False


@kit.kernel
def _spending(
    view: PyramidState, rank_places: kit.Array, action: int, removed: int, weights: kit.Array
) -> float:
    """`stock-first`."""
    if action == _STOCK_WITH_WASTE:
        rank = rules.rank_in_reach(view, rules.WASTE)
        in_the_way = min(
            counting.nearest_partner(view, rank_places, rank),
            counting.nearest_partner(view, rank_places, kit.KING - rank),
        )
        return float(-weights[_HOLD] * (in_the_way <= _ALMOST_EXPOSED))
    if removed & rules.stock_places(view):
        return float(weights[_STOCK])
    return float(weights[_WASTE]) if removed & rules.waste_places(view) else 0.0


@kit.kernel
def _count(view: PyramidState, rank_places: kit.Array, rank: int, weights: kit.Array) -> float:
    """`count`: how well one rank and its partner can still be paired off."""
    share = counting.share_of_pairings(view, rank_places, rank)
    within_pyramid, within_piles = counting.shortfalls(view, rank_places, rank)
    score = weights[_PAIRINGS] * np.log(share) if share else -_LOST
    score -= weights[_WITHIN_PYRAMID] * within_pyramid + weights[_WITHIN_PILES] * within_piles
    return float(score)
