"""Cards and moves as plain objects."""

from dataclasses import dataclass

from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, UNSEEN, card_name, rank_of
from pyragym.envs.solitaire.layout import MOST_SLOTS


@dataclass(frozen=True)
class Card:
    rank: int | None  # 1 (ace) to 13 (king), or None while it is face down
    name: str  # such as "Td", or "??"
    slot: int | None = None  # its place in the layout, if it is there

    def __str__(self) -> str:
        return self.name


_CARDS = {
    (code, slot): Card(rank_of(code) or None, card_name(code), slot)
    for code in (UNSEEN, *range(FIRST_CARD, FIRST_CARD + DECK_SIZE))
    for slot in (None, *range(MOST_SLOTS))
}


def make_card(code: int, slot: int | None = None) -> Card:
    return _CARDS[code, slot]


@dataclass(frozen=True)
class Move:
    action: int
    name: str  # such as "pair 6d 7s", "play 9h" or "draw"
    cards: tuple[Card, ...] = ()  # those that it removes
    frees: tuple[Card, ...] = ()  # the layout cards that it leaves uncovered

    @property
    def kind(self) -> str:
        return self.name.split()[0]

    def __str__(self) -> str:
        return self.name
