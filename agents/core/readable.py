"""The readable view of a solitaire with a layout and a stock.

Listing the moves would be most of a simple heuristic's time. So compiled code finds their cards,
for many views at once, and packs them into numbers, by which the objects are cached.
"""

import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, Generic, NamedTuple

import numpy as np

from pyragym.agents.core.worlds import Card, Move, View, make_card
from pyragym.envs.compiled.bits import bit_indices, has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Direct, States, entry, inline
from pyragym.envs.core.cards import KING
from pyragym.envs.core.family import MOST_ACTIONS
from pyragym.envs.core.state import OwnState, State
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.state import OwnLayoutState

_CODE_BITS, _CARD_BITS = 6, 12  # of a packed card: its code, and then its slot plus 1
_ACTIONS = MOST_ACTIONS + 1


class MoveRules(NamedTuple, Generic[OwnState]):
    kinds: tuple[str, ...]
    # A kernel: (view, legal action) -> the move's index in `kinds`, the places that it empties, the
    # slots that it frees, and all the layout's slots.
    effect: Callable[[OwnState, int], tuple[int, int, int, int]]


class LayoutView(ABC, View[OwnLayoutState]):
    _move_rules: ClassVar[MoveRules]

    @property
    @abstractmethod
    def _layout(self) -> Layout: ...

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
        return [
            card
            for slot, card in self.layout.items()
            if not self._layout.covers[slot] & self._slots
        ]

    @cached_property
    def unseen(self) -> dict[int, int]:
        """For each rank, how many of its four cards have not been seen yet."""
        return dict(enumerate(self.state["unseen"][1 : KING + 1].tolist(), 1))

    @cached_property
    def seen(self) -> dict[int, int]:
        return {rank: 4 - count for rank, count in self.unseen.items()}

    @property
    def moves(self) -> list[Move]:
        """The legal moves, removals first."""
        batch = self._batch
        if batch.moves is None:
            batch.moves = list_moves(self._move_rules, batch.views)
        return batch.moves[self._row]

    @cached_property
    def _codes(self) -> list[int]:
        codes: list[int] = self.state["cards"].tolist()
        return codes

    @cached_property
    def _slots(self) -> int:
        return int(self.state["remaining"]) & self._layout.all_slots

    def _card(self, place: int) -> Card:
        return make_card(self._codes[place], place if place < self._layout.size else None)

    def _cards(self, places: int) -> list[Card]:
        return [self._card(place) for place in bit_indices(places)]


def list_moves(rules: MoveRules, views: States) -> list[list[Move]]:
    """The legal moves of each view."""
    packed, ends = (
        np.empty((3, len(views) * _ACTIONS), np.int64),
        np.empty(len(views) + 1, np.int64),
    )
    count = _lister(rules.effect, views.dtype).call(views, packed, ends)
    moves = list(map(_move, itertools.repeat(rules.kinds), *packed[:, :count].tolist()))
    return [moves[start:end] for start, end in itertools.pairwise(ends.tolist())]


@functools.cache
def _lister(effect: Callable[..., tuple[int, int, int, int]], _state_dtype: object) -> Direct:
    @entry
    def pack_moves(views: States, packed: Array, ends: Array) -> int:
        """Writes a column of the numbers that `_move` takes for each, and returns how many."""
        count = ends[0] = 0
        for row in range(len(views)):
            view, legal = views[row], views[row].legal
            while legal:
                action, legal = lowest_bit(legal), without_lowest(legal)
                kind, removed, freed, slots = effect(view, action)
                packed[0, count] = kind * _ACTIONS + action
                packed[1, count] = _pack(view, removed, slots)
                packed[2, count] = _pack(view, freed, slots)
                count += 1
            ends[row + 1] = count
        return count

    return Direct(pack_moves)


@inline
def _pack(view: State, places: int, slots: int) -> int:
    packed = shift = 0
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        packed |= (view.cards[place] | (place + 1) * has_bit(slots, place) << _CODE_BITS) << shift
        shift += _CARD_BITS
    return packed


@functools.lru_cache(2**16)
def _unpack(packed: int) -> tuple[Card, ...]:
    if not packed:
        return ()
    slot, code = divmod(packed % 2**_CARD_BITS, 2**_CODE_BITS)
    return (make_card(code, slot - 1 if slot else None), *_unpack(packed >> _CARD_BITS))


@functools.lru_cache(2**16)
def _move(kinds: tuple[str, ...], kind_and_action: int, removed: int, freed: int) -> Move:
    (kind, action), cards = divmod(kind_and_action, _ACTIONS), _unpack(removed)
    return Move(
        action, " ".join([kinds[kind], *[card.name for card in cards]]), cards, _unpack(freed)
    )
