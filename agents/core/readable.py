"""A position as plain Python objects, for people's own heuristics."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic

import numpy as np

from pyragym.agents.core.moves import Card, Move, MoveRules, list_moves, make_card
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import States, take_states
from pyragym.envs.core.cards import KING
from pyragym.envs.core.options import Options
from pyragym.envs.core.state import OwnState
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.drawing import png_of
from pyragym.envs.games import Game
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.state import OwnLayoutState

if TYPE_CHECKING:
    from pyragym.agents.core.world_batches import WorldBatch
    from pyragym.agents.core.worlds import Rng, World, Worlds


class ViewBatch:
    """Views of one game that are read together, and share the work."""

    def __init__(self, worlds: "Worlds", views: States, seats: Any = None) -> None:
        self.worlds, self.views, self.seats = worlds, views, seats  # by default, those to act
        self.moves: list[list[Move]] | None = None


class View(Generic[OwnState]):
    """What every game's readable view has. Parts are worked out only when they are asked for."""

    def __init__(self, batch: ViewBatch, row: int) -> None:
        self._batch, self._row = batch, row

    @property
    def game(self) -> Game:
        return self._batch.worlds.game

    @property
    def seat(self) -> int:
        """Whose view this is."""
        return int(self.state.seat if self._batch.seats is None else self._batch.seats[self._row])

    @property
    def state(self) -> OwnState:
        """The game's own record, with the hidden cards blanked."""
        state: OwnState = self._batch.views[self._row]
        return state

    @property
    def moves(self) -> Sequence[Any]:
        """The legal moves, each with its `name` and its `action`."""
        moves = TypedMoves(self.game.family, self.state)
        return [
            Move(action, name, tuple(map(make_card, self.state.cards[moves.places[action]])))
            for action, name in moves.names.items()
        ]

    def sample(self, rng: "Rng" = None, count: int | None = None) -> "World | WorldBatch":
        """A whole game that fits all that this seat has seen, or a batch of `count` such games."""
        worlds, views = self._batch.worlds, self._batch.views
        if count is None:
            return worlds.sample(views, self._row, rng)
        return worlds.sample_batch(views, self._row, rng, count)

    def repeated(self, count: int) -> States:
        """As the views that `Agent.act` takes."""
        return take_states(self._batch.views, np.full(count, self._row))

    @property
    def rules(self) -> Options:
        return dict(self.game.options)

    def __repr__(self) -> str:
        return self.game.family.describe(self.state)

    def _repr_png_(self) -> bytes | None:
        return png_of(self.game, self.repeated(1), self.seat)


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
