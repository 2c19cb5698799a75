"""Sets of cards as bit masks, with a bit for each card's code.

Two cards of one rank and colour are *twins*. A card's *parents* are the two that it may lie on in
a pile, and its *children* are the two that may lie on it.
"""

from pyragym import kit

CLUBS = sum(1 << 4 * rank for rank in range(1, kit.KING + 1))  # shift it by a suit for that suit
DECK, ACES, KINGS = CLUBS * 0b1111, 0b1111 << 4, 0b1111 << 4 * kit.KING
_RED, _BLACK = 0b0110, 0b1001  # of the four suits


@kit.inline
def twins(cards: int) -> int:
    black = (cards & CLUBS) << 3 | cards >> 3 & CLUBS
    return black | (cards & CLUBS << 1) << 1 | cards >> 1 & CLUBS << 1


@kit.inline
def _other_colour(cards: int) -> int:
    black, red = (cards | cards >> 3) & CLUBS, (cards >> 1 | cards >> 2) & CLUBS
    return black * _RED | red * _BLACK


@kit.inline
def parents(cards: int) -> int:
    return _other_colour(cards) << 4 & DECK


@kit.inline
def children(cards: int) -> int:
    return _other_colour(cards) >> 4 & DECK


@kit.inline
def next_up(home: int) -> int:
    """The cards that foundations of these cards take next."""
    return (home << 4 | ACES) & ~home & DECK


@kit.inline
def last_up(home: int) -> int:
    """The top cards of those foundations."""
    return home & ~(home >> 4)


@kit.inline
def suits(cards: int) -> int:
    """A bit for each suit that is among the cards."""
    for shift in (32, 16, 8, 4):
        cards |= cards >> shift
    return cards & 0b1111
