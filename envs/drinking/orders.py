"""The order of one hand over a game, inferred from the slots in which its cards were shown.

It is a hidden Markov chain. An *order* says which of the hand's four cards lies in each slot, and a
slip of memory before each flip may swap two of them.
"""

import itertools

import numpy as np

from pyragym import kit
from pyragym.envs.drinking.state import CLAIMS, FLIPS, SLOTS, DrinkingState

# Orders and swaps are listed so that those of a smaller hand come first.
_ORDERS = sorted(itertools.permutations(range(SLOTS)), key=lambda order: order[::-1], reverse=True)
_SWAPS = [(low, high) for high in range(SLOTS) for low in range(high)]


def _swapped(order: tuple[int, ...], low: int, high: int) -> int:
    cards = list(order)
    cards[low], cards[high] = cards[high], cards[low]
    return _ORDERS.index(tuple(cards))


ORDERS, ORDER_COUNT = np.array(_ORDERS), len(_ORDERS)
LIKELIHOODS_SIZE = (FLIPS + 1) * ORDER_COUNT
_AFTER_SWAP = np.array([[_swapped(order, *swap) for swap in _SWAPS] for order in _ORDERS])
_ORDERS_OF_HAND = np.array([1, 1, 2, 6, 24])


@kit.kernel
def weigh_orders(
    view: DrinkingState, seat: int, cards: kit.Array, kept: int, likelihoods: kit.Array
) -> None:
    """Row t gets the chance of all later shows, for each order that the hand has after t flips.

    `kept` has a bit for each (flip, claim) whose shown card went back, and so is among `cards`.
    """
    orders = _ORDERS_OF_HAND[view.hand]
    for time in range(view.flip + 1, -1, -1):
        for order in range(orders):
            likelihood = 1.0
            if time <= view.flip:
                likelihood = 0.0
                for swap in range(-1, _count_swaps(view)):
                    likelihood += _weigh_slip(view, seat, likelihoods, time, order, swap)
            for claim in range(CLAIMS if time else 0):
                entry = time - 1, seat, claim
                if kept >> (time - 1) * CLAIMS + claim & 1:
                    likelihood *= cards[ORDERS[order, view.slots[entry]]] == view.shown[entry]
            likelihoods[time * ORDER_COUNT + order] = likelihood


@kit.kernel
def sample_orders(
    view: DrinkingState, seat: int, likelihoods: kit.Array, key: kit.Key, path: kit.Array
) -> None:
    """Write the order as dealt, and then the order on each flip."""
    weights = kit.raw_scratch(ORDER_COUNT, np.float64)
    path[0] = _pick(likelihoods, _ORDERS_OF_HAND[view.hand], kit.random_bits(key, 0))
    for time in range(view.flip + 1):
        swap = -1
        if view.recall[seat] < 1:
            for each in range(-1, _count_swaps(view)):
                weights[each + 1] = _weigh_slip(view, seat, likelihoods, time, path[time], each)
            swap = _pick(weights, _count_swaps(view) + 1, kit.random_bits(key, time + 1)) - 1
        path[time + 1] = path[time] if swap < 0 else _AFTER_SWAP[path[time], swap]


@kit.kernel
def track_own_order(view: DrinkingState, cards: kit.Array, chances: kit.Array) -> None:
    """Write the viewer's cards, and the chance of each order of them now, by Bayes' rule."""
    seat, orders = view.viewer, _ORDERS_OF_HAND[view.hand]
    for slot in range(view.hand):
        cards[slot] = view.received[seat, slot]
    for order in range(orders):
        chances[order] = order == 0
    drawn = kit.widened(view.hand)
    for flip in range(view.flip + 1):
        if view.recall[seat] < 1:
            _slip(view, seat, chances)
        for claim in range(CLAIMS):
            shown, slot = view.shown[flip, seat, claim], view.slots[flip, seat, claim]
            for order in range(orders if shown else 0):
                chances[order] *= cards[ORDERS[order, slot]] == shown
            for index in range(view.hand if shown else 0):
                if cards[index] == shown and view.received[seat, drawn]:
                    cards[index] = view.received[seat, drawn]
                    drawn += 1
    total = max(chances[:orders].sum(), 1e-300)
    for order in range(orders):
        chances[order] /= total


@kit.kernel
def sample_own_order(view: DrinkingState, key: kit.Key) -> None:
    """Put the viewer's cards into its hand."""
    cards, chances = kit.raw_scratch(SLOTS, np.int8), kit.raw_scratch(ORDER_COUNT, np.float64)
    track_own_order(view, cards, chances)
    order = _pick(chances, _ORDERS_OF_HAND[view.hand], key)
    for slot in range(view.hand):
        view.hands[view.viewer, slot] = cards[ORDERS[order, slot]]


@kit.kernel
def chances_by_slot(view: DrinkingState, rank: int, by_slot: kit.Array) -> None:
    """Add the chance that each of the viewer's slots really holds a card of this rank."""
    cards, chances = kit.raw_scratch(SLOTS, np.int8), kit.raw_scratch(ORDER_COUNT, np.float64)
    track_own_order(view, cards, chances)
    for order in range(_ORDERS_OF_HAND[view.hand]):
        for slot in range(view.hand):
            by_slot[slot] += chances[order] * (kit.rank_of(cards[ORDERS[order, slot]]) == rank)


@kit.inline
def _slip(view: DrinkingState, seat: int, chances: kit.Array) -> None:
    before, orders = kit.raw_scratch(ORDER_COUNT, np.float64), _ORDERS_OF_HAND[view.hand]
    each_swap = (1 - view.recall[seat]) / _count_swaps(view)
    for order in range(orders):
        before[order] = chances[order]
    for order in range(orders):
        swapped = 0.0
        for swap in range(_count_swaps(view)):
            swapped += before[_AFTER_SWAP[order, swap]]
        chances[order] = view.recall[seat] * before[order] + each_swap * swapped


@kit.inline
def _count_swaps(view: DrinkingState) -> int:
    return int(view.hand) * (int(view.hand) - 1) // 2


@kit.inline
def _weigh_slip(
    view: DrinkingState, seat: int, likelihoods: kit.Array, time: int, order: int, swap: int
) -> float:
    """The chance of this swap, or with -1 of none, and then of the later shows."""
    chance = view.recall[seat] if swap < 0 else (1 - view.recall[seat]) / _count_swaps(view)
    after = order if swap < 0 else _AFTER_SWAP[order, swap]
    return float(chance * likelihoods[(time + 1) * ORDER_COUNT + after])


@kit.inline
def _pick(weights: kit.Array, count: int, bits: kit.Key) -> int:
    point, picked = kit.uniform(bits) * weights[:count].sum(), 0
    for index in range(count):
        picked = index if weights[index] > 0 and point >= 0 else picked
        point -= weights[index]
    return picked
