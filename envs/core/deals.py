"""Numbered deals. A number gives the same cards on every platform, in every version."""

import numpy as np

from pyragym.envs.compiled.jit import Array, Key, inline, kernel
from pyragym.envs.compiled.stack import scratch
from pyragym.envs.compiled.streams import below, mix, random_bits
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, UNSEEN
from pyragym.envs.errors import whole_number
from pyragym.seeds import TRAINING

LAST_DEAL = 2**53 - 1  # the largest that survives a JSON reader which uses doubles
TYPED_DECK = -1  # stands in for the number of a deal that has none

_FIRST_TRAINING_DEAL = TRAINING.start
_TRAINING_DEALS = len(TRAINING)


def check_deal(deal: object) -> int:
    return whole_number("a deal number", deal, 0, LAST_DEAL)


@kernel
def shuffle(cards: Array, deal: int) -> Key:
    """Write the deck of a deal, and return the key for any later chance events in that game."""
    key = mix(np.uint64(deal))
    for place in range(DECK_SIZE):
        cards[place] = FIRST_CARD + place
    for place in range(DECK_SIZE - 1, 0, -1):
        other = below(random_bits(key, place), place + 1)
        cards[place], cards[other] = cards[other], cards[place]
    return random_bits(key, 0)


def chance_keys(deals: Array) -> Array:
    """The keys that `shuffle` returns."""
    keys: Array = random_bits(mix(deals.astype(np.uint64)), 0)
    return keys


@inline
def training_deal(bits: Key) -> int:
    return _FIRST_TRAINING_DEAL + int(np.int64(bits % np.uint64(_TRAINING_DEALS)))


@kernel
def deal_unseen(cards: Array, key: Key) -> None:
    """Fill the unseen places of a deck with the cards that it lacks, in an order set by `key`."""
    is_placed = scratch(56, np.bool_)
    for place in range(DECK_SIZE):
        is_placed[cards[place]] = True
    pool = scratch(DECK_SIZE, np.int8)
    size = 0
    for card in range(FIRST_CARD, FIRST_CARD + DECK_SIZE):
        if not is_placed[card]:
            pool[size] = card
            size += 1
    for place in range(DECK_SIZE):
        if cards[place] == UNSEEN:
            pick = below(random_bits(key, place), size)
            size -= 1
            cards[place] = pool[pick]
            pool[pick] = pool[size]
