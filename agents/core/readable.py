"""A solitaire position as plain Python objects, for people's own heuristics."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import State
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, KING, UNSEEN, card_name, rank_of
from pyragym.envs.core.options import Options
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.layout import MOST_SLOTS, Layout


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


class View:
    """What every game's readable view has. Parts are worked out only when they are asked for."""

    def __init__(self, game: Game, state: State) -> None:
        self._game, self._state = game, state

    @property
    def rules(self) -> Options:
        return dict(self._game.options)

    def __str__(self) -> str:
        return self._game.family.describe(self._state)


class SolitaireView(View, ABC):
    _layout: Layout

    @property
    @abstractmethod
    def waste(self) -> list[Card]:
        """Oldest first, so the top is `waste[-1]`."""

    @property
    @abstractmethod
    def stock(self) -> list[Card]:
        """Top first. Cards not seen yet have no rank."""

    @property
    @abstractmethod
    def redeals_left(self) -> float: ...

    @cached_property
    def layout(self) -> dict[int, Card]:
        """The cards still laid out, by slot."""
        return {slot: self._card(slot) for slot in bit_indices(self._slots)}

    @cached_property
    def covered_by(self) -> dict[int, list[Card]]:
        """For each slot, the cards that lie directly on it."""
        return {slot: self._cards(self._layout.covers[slot] & self._slots) for slot in self.layout}

    @cached_property
    def covers(self) -> dict[int, list[Card]]:
        """For each slot, the cards that it lies directly on."""
        return {slot: self._cards(self._layout.lies_on[slot] & self._slots) for slot in self.layout}

    @cached_property
    def free(self) -> list[Card]:
        return self._cards(self._free_among(self._slots, self._slots))

    @cached_property
    def unseen(self) -> dict[int, int]:
        """For each rank, how many of its four cards have not been seen yet."""
        return dict(enumerate(self._state["unseen"][1 : KING + 1].tolist(), 1))

    @cached_property
    def seen(self) -> dict[int, int]:
        return {rank: 4 - count for rank, count in self.unseen.items()}

    @cached_property
    def moves(self) -> list[Move]:
        """The legal moves, removals first."""
        return [self._move(action) for action in bit_indices(self._state["legal"])]

    @cached_property
    def _family(self) -> Solitaire:
        return self._game.solitaire

    @cached_property
    def _codes(self) -> list[int]:
        codes: list[int] = self._state["cards"].tolist()
        return codes

    @cached_property
    def _slots(self) -> int:
        return int(self._state["remaining"]) & self._layout.all_slots

    def _card(self, place: int) -> Card:
        return make_card(self._codes[place], place if place < self._layout.size else None)

    def _cards(self, places: int) -> list[Card]:
        return [self._card(place) for place in bit_indices(places)]

    def _free_among(self, slots: int, remaining: int) -> int:
        covers = self._layout.covers
        return sum(1 << slot for slot in bit_indices(slots) if not covers[slot] & remaining)

    def _move(self, action: int) -> Move:
        removed = int(self._family.removed_by(self._state, action))
        beneath = 0
        for slot in bit_indices(removed & self._layout.all_slots):
            beneath |= self._layout.lies_on[slot]
        remaining = self._slots & ~removed
        freed = self._free_among(beneath & remaining, remaining)
        name = self._family.action_name(self._state, action)
        return Move(action, name, tuple(self._cards(removed)), tuple(self._cards(freed)))
