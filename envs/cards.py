"""Cards as small integers, and decks as text.

A card is 4 x rank + suit, with ranks from 1 (ace) to 13 (king). So 0, whose rank is 0, is free to
stand for a card that the player has not seen.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from pyragym.envs.errors import UserError, nearest
from pyragym.envs.jit import Array, inline

DECK_SIZE = 52
RANKS = 13
KING = 13
UNSEEN = 0
FIRST_CARD = 4
RANK_NAMES = "?A23456789TJQK"
SUIT_NAMES = "cdhs"

_Cards = TypeVar("_Cards", int, Array)


@inline
def rank_of(card: _Cards) -> _Cards:
    return card >> 2 & 15  # the mask shows the compiler that this index is never negative


def card_name(card: int) -> str:
    return "??" if card == UNSEEN else RANK_NAMES[rank_of(card)] + SUIT_NAMES[card % 4]


def format_deck(cards: Iterable[int]) -> str:
    return " ".join(card_name(card) for card in cards)


_CARDS = {card_name(card).lower(): card for card in range(FIRST_CARD, FIRST_CARD + DECK_SIZE)}


def parse_deck(deck: object) -> Array:
    """Read 52 different cards from text such as "As Td 10h ...", or from a list of such names."""
    if isinstance(deck, str):
        words = re.findall(r"[^\s,;]+", deck)
    elif isinstance(deck, Iterable):
        words = [str(word) for word in deck]
    else:
        raise UserError(f"a deck is text such as 'As Td ...', not {type(deck).__name__}")
    cards = [_parse_card(word, place) for place, word in enumerate(words, 1)]
    _check_complete(cards)
    return np.array(cards, np.int8)


def _parse_card(word: str, place: int) -> int:
    name = word.lower().replace("10", "t")
    if name not in _CARDS:
        suggestion = card_name(_CARDS[nearest(name, _CARDS)])
        raise UserError(
            f"card {place} of the deck, {word[:20]!r}, is not a card; did you mean {suggestion!r}? "
            f"(a rank from {RANK_NAMES[1:]}, then a suit from {SUIT_NAMES})"
        )
    return _CARDS[name]


def _check_complete(cards: list[int]) -> None:
    counts = Counter(cards)
    faults = [
        f"{card_name(card)} appears {'twice' if count == 2 else f'{count} times'}"
        for card, count in counts.items()
        if count > 1
    ]
    faults += [f"{card_name(card)} is missing" for card in _CARDS.values() if card not in counts]
    if faults:
        size = "" if len(cards) == DECK_SIZE else f", not {len(cards)}"
        more = f" and {len(faults) - 6} more faults" if len(faults) > 6 else ""
        raise UserError(f"a deck needs 52 different cards{size}: {', '.join(faults[:6])}{more}")
