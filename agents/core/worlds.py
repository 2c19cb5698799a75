"""Whole games that fit a view, for people's own searches."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyragym.agents.core import world_loops
from pyragym.agents.core.readable import View, ViewBatch
from pyragym.agents.core.world_batches import WorldBatch
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.drawing import png_of
from pyragym.envs.errors import UserError, did_you_mean, whole_number
from pyragym.envs.games import Game

Rng = np.random.Generator | int | None
Playout = Callable[[Array, int], Array]  # (a state's bytes, a key) -> each seat's payoff
PlayoutMaker = Callable[[Game, Any], Playout]  # from an agent, or its name
EncodingFinder = Callable[[str], Encoding]  # from the name of an observation

_MOST_PLAYOUTS = 32  # that are kept ready
_MOST_WORLDS = 10_000_000  # in a batch


class World:
    """A whole game with its hidden cards dealt, from `view.sample(rng)`, and not the real one."""

    __slots__ = ("_bytes", "_worlds", "over", "seat")

    def __init__(self, worlds: "Worlds", state: Array, over: bool, seat: int) -> None:
        self._worlds, self._bytes = worlds, state  # NumPy copies bytes far faster than records
        self.over = over
        self.seat = seat  # the one to act

    @property
    def game(self) -> Game:
        return self._worlds.game

    def states(self) -> States:
        """A copy, as an array of one state."""
        return self._bytes.copy().view(self._worlds.state_dtype)

    @property
    def moves(self) -> Sequence[Any]:
        return self.view().moves

    @property
    def payoffs(self) -> list[float]:
        """Each seat's total since the deal. In a solitaire it is 1 once the game is won."""
        payoffs = np.empty(self._worlds.game.players)
        self._worlds.loops.payoffs.call(self._bytes, payoffs)
        return payoffs.tolist()

    def view(self, seat: int | None = None) -> View:
        """What a seat sees of this world; by default the seat to act."""
        worlds, views = self._worlds, np.empty(1, self._worlds.state_dtype)
        seat = self.seat if seat is None else whole_number("seat", seat, 0, worlds.game.players - 1)
        worlds.loops.view.call(self._bytes, seat, views)
        return worlds.readable(ViewBatch(worlds, views, (seat,)), 0)

    def clone(self) -> "World":
        return World(self._worlds, self._bytes.copy(), self.over, self.seat)

    def step(self, move: Any) -> "World":
        """Play one of `moves`, or its name or action. Returns this world."""
        action = getattr(move, "action", move)
        if type(action) is not int or not 0 <= action < 64:
            action = self._action_of(action)
        is_legal, over, seat = self._worlds.loops.step.call(self._bytes, action)
        if not is_legal:
            raise self._refusal(move)
        self.over, self.seat = over, seat
        return self

    def playout(self, agent: Any = None, rng: Rng = None) -> list[float]:
        """Let an agent, by default `tips`, play a copy to its end. Returns each seat's payoff."""
        return self._worlds.playout_by(agent)(self._bytes, _key_from(rng)).tolist()  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return str(self.view())

    def _repr_png_(self) -> bytes | None:
        """With the hidden cards too, since they are what tells it from its view."""
        return png_of(self.game, self.states(), self.seat, spectator=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self._worlds, self._bytes.copy(), self.over, self.seat)

    def _action_of(self, move: Any) -> int:
        by_name = {each.name: int(each.action) for each in self.moves}
        if isinstance(move, str) and move in by_name:
            return by_name[move]
        if isinstance(move, np.integer) and move in by_name.values():
            return operator.index(move)
        raise self._refusal(move)

    def _refusal(self, move: Any) -> UserError:
        names, shown = [each.name for each in self.moves], getattr(move, "name", move)
        legal = f"legal: {', '.join(names)}" if names else "its game is over"
        return UserError(
            f"{shown!r:.60} is no legal move in this world{did_you_mean(shown, names)} ({legal})"
        )


class Worlds:
    """Makes the readable views of one game, and the worlds behind them."""

    def __init__(
        self, game: Game, readable: type[View], make_playout: PlayoutMaker, encoding: EncodingFinder
    ) -> None:
        self.game, self.readable, self._make_playout = game, readable, make_playout
        self.encoding = encoding
        self.state_dtype, self.loops = game.family.state_dtype, world_loops.of(game.family)
        # Each is kept with its agent, whose id therefore stays its own.
        self._playouts: dict[str | int, tuple[object, Playout]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Worlds, (self.game, self.readable, self._make_playout, self.encoding)

    def read(self, views: States, seats: Array | None = None) -> list[View]:
        batch = ViewBatch(
            self, np.ascontiguousarray(views), seats
        )  # compiled code checks no stride
        return [self.readable(batch, row) for row in range(len(views))]

    def sample(self, views: States, row: int, rng: Rng) -> World:
        state = np.empty(self.state_dtype.itemsize, np.uint8)
        return World(self, state, *self.loops.sample.call(views, row, _key_from(rng), state))

    def sample_batch(self, views: States, row: int, rng: Rng, count: int) -> WorldBatch:
        count = whole_number("count", count, 1, _MOST_WORLDS)
        keys = random_bits(np.array([_key_from(rng)], np.uint64), np.arange(count))
        return WorldBatch(self, self.game.resample(take_states(views, np.full(count, row)), keys))

    def world_of(self, states: States) -> World:
        """Of an array with one state, which it takes over."""
        return World(self, states.view(np.uint8), not states[0].legal, int(states[0].seat))

    def playout_by(self, agent: Any) -> Playout:
        key = agent if isinstance(agent, str) else id(agent)
        if key not in self._playouts:
            if len(self._playouts) >= _MOST_PLAYOUTS:
                self._playouts.clear()
            self._playouts[key] = agent, self._make_playout(self.game, agent)
        return self._playouts[key][1]


def _key_from(rng: Rng) -> int:
    if not isinstance(rng, np.random.Generator):
        rng = np.random.default_rng(
            rng if rng is None else whole_number("rng, if no Generator,", rng, 0)
        )
    return int(rng.bit_generator.random_raw()) >> 1  # so that it is always an int64 to Numba
