"""Cards as small integers.

A card is 4 x rank + suit, with ranks from 1 (ace) to 13 (king). So 0, whose rank is 0, is free to
stand for a card that the player has not seen.
"""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from pyragym.envs.compiled.jit import Array, inline

DECK_SIZE = 52
RANKS = 13
KING = 13
UNSEEN = 0
FIRST_CARD = 4
ACE_OF_SPADES = 7
ALL_CARDS = np.arange(FIRST_CARD, FIRST_CARD + DECK_SIZE, dtype=np.int8)
RANK_NAMES = "?A23456789TJQK"
SUIT_NAMES = "cdhs"

_NAMES = ("??",) * FIRST_CARD + tuple(rank + suit for rank in RANK_NAMES[1:] for suit in SUIT_NAMES)
_Cards = TypeVar("_Cards", int, Array)


@inline
def rank_of(card: _Cards) -> _Cards:
    return card >> 2 & 15  # the mask shows the compiler that this index is never negative


@inline
def suit_of(card: _Cards) -> _Cards:
    """Clubs, diamonds, hearts and spades are 0 to 3."""
    return card & 3


def card_name(card: int) -> str:
    return _NAMES[card]


def format_deck(cards: Iterable[int]) -> str:
    return " ".join(card_name(card) for card in cards)
