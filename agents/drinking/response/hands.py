"""The hands that another seat may hold, as sets of ranks with repeats: 1,820 at most.

Each has a number. A seat's *hidden* cards are those in its hand that it has never shown.
"""

import functools
import itertools

import numpy as np

from pyragym.agents.drinking.odds import CHOOSE
from pyragym.envs.compiled.bits import count_bits, has_bit, lowest_bit, nth_bit
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.core.cards import RANKS, rank_of
from pyragym.envs.drinking import rules
from pyragym.envs.drinking.state import CLAIMS, RECEIVED, DrinkingState

_TOP_BITS = sum(8 << 4 * rank for rank in range(RANKS + 1))


@functools.cache
def every_hand(ranks: int, size: int) -> Array:
    """In order, each as its *counts*: four bits for each rank, placed as in a set of cards."""
    hands = itertools.combinations_with_replacement(range(1, ranks + 1), size)
    return np.sort([sum(1 << 4 * rank for rank in hand) for hand in hands])


@inline
def count_of(counts: int, rank: int) -> int:
    return counts >> 4 * rank & 15


@inline
def lowest_rank(counts: int) -> int:
    return lowest_bit(counts) >> 2


@inline
def includes(counts: int, part: int) -> bool:
    """No count reaches 8, so a rank's top bit is borrowed only if it has too few."""
    return ((counts | _TOP_BITS) - part) & _TOP_BITS == _TOP_BITS


@kernel
def counts_of(cards: int) -> int:
    counts = 0
    for index in range(count_bits(cards)):
        counts += 1 << 4 * rank_of(nth_bit(cards, index))
    return counts


@kernel
def write_priors(
    state: DrinkingState, seat: int, shown: int, unseen: int, hands: Array, priors: Array
) -> None:
    """For each hand, the ways in which chance could have filled it up from the cards `shown`."""
    known, available = counts_of(shown), counts_of(unseen)
    counted, matches = _counts_of_take_rows(state, seat)
    for index in range(len(hands)):
        fits = includes(hands[index], known) and hands[index] & counted == matches
        hidden, ways = (hands[index] - known) * fits, 1.0 * fits
        while hidden:
            rank = lowest_rank(hidden)
            ways *= CHOOSE[count_of(available, rank), count_of(hidden, rank)]
            hidden &= ~(15 << 4 * rank)
        priors[index] = ways


@kernel
def _counts_of_take_rows(state: DrinkingState, seat: int) -> tuple[int, int]:
    """The ranks that were counted since the seat last drew a card, as a mask, and their counts."""
    counted = matches = 0
    for flip in range(state.flip + 1):
        for claim in range(CLAIMS):
            if state.replace_shown and state.shown[flip, seat, claim]:
                counted = matches = 0
        if rules.is_take_row(state, rules.row_of(state, flip)):
            counted |= 15 << 4 * rank_of(state.pyramid[flip])
            matches |= int(state.matches[flip, seat]) << 4 * rank_of(state.pyramid[flip])
    return counted, matches


@kernel
def exchange(state: DrinkingState, seat: int, old: int, new: int) -> None:
    """Make it so that the seat has had the cards `new` all along, in place of its hidden `old`."""
    _exchange_in(state.hands[seat], state.hand, old, new)
    _exchange_in(state.pictures[seat], state.hand, old, new)
    _exchange_in(state.received[seat], RECEIVED if state.replace_shown else state.hand, old, new)


@inline
def _exchange_in(cards: Array, count: int, old: int, new: int) -> None:
    for place in range(count):
        if has_bit(old, cards[place]):
            cards[place] = nth_bit(new, count_bits(old & ((1 << cards[place]) - 1)))
