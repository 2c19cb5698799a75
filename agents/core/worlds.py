"""A position as a Python object, and whole games that fit it, for people's own agents."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

import numpy as np

from pyragym.agents.core import world_loops
from pyragym.agents.core.answers import as_array
from pyragym.envs.compiled.jit import Array, States, copy_states, take_states
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core import loops
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, UNSEEN, card_name, rank_of
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.options import Options
from pyragym.envs.core.state import OwnState
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.drawing import png_of
from pyragym.envs.errors import UserError, did_you_mean, whole_number
from pyragym.envs.games import Game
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


Rng = np.random.Generator | int | None
Playout = Callable[[Array, int], Array]  # (a state's bytes, a key) -> each seat's payoff
PlayoutMaker = Callable[[Game, Any], Playout]  # from an agent, or its name
EncodingFinder = Callable[[str], Encoding]  # from the name of an observation

_MOST_PLAYOUTS = 32  # that are kept ready
_MOST_WORLDS = 10_000_000  # in a batch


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


class _SomeWorlds:
    """Whole games with their hidden cards dealt, from `view.sample`. None is the real game."""

    __slots__ = ("_bytes", "_worlds")

    def __init__(self, worlds: "Worlds", rows: Array) -> None:
        self._worlds, self._bytes = worlds, rows  # NumPy copies bytes far faster than records

    @property
    def game(self) -> Game:
        return self._worlds.game

    def states(self) -> States:
        """A copy."""
        return copy_states(self._records())

    def _records(self) -> States:
        return self._bytes.view(self._worlds.state_dtype).reshape(-1)

    def _payoffs(self) -> Array:
        payoffs = np.empty((len(states := self._records()), self.game.players))
        loops.payer(self.game.family)(states, payoffs)
        return payoffs


class WorldBatch(_SomeWorlds):
    """From `view.sample(rng, count=N)`. Each array has a row for each world, and is a fresh one."""

    def __init__(self, worlds: "Worlds", rows: Array) -> None:
        super().__init__(worlds, rows)
        self._states = super()._records()

    def _records(self) -> States:
        return self._states

    def __reduce__(self) -> tuple[Any, ...]:
        return WorldBatch, (self._worlds, self._bytes.copy())

    def __len__(self) -> int:
        return len(self._bytes)

    def __repr__(self) -> str:
        return f"<{len(self):,} worlds of {self._worlds.game}>"

    def __getitem__(self, rows: Any) -> "WorldBatch | World":
        """Copies of the rows that NumPy would pick. A single number gives a single world."""
        picked = np.arange(len(self))[rows]
        batch = WorldBatch(self._worlds, self._bytes[picked.reshape(-1)])
        if picked.ndim:
            return batch
        return World(self._worlds, batch._bytes[0], batch.over.item(), batch.seats.item())

    def clone(self) -> "WorldBatch":
        return WorldBatch(self._worlds, self._bytes.copy())

    @property
    def masks(self) -> Array:
        """Which actions are legal, as booleans. In a game that is over, none is."""
        return self.game.masks(self._records())

    @property
    def over(self) -> Array:
        is_over: Array = self._records()["legal"] == 0
        return is_over

    @property
    def seats(self) -> Array:
        """The seat to act."""
        return self._records()["seat"].astype(np.int64)

    @property
    def payoffs(self) -> Array:
        """[world, seat]: the total since the deal. In a solitaire it is 1 once the game is won."""
        return self._payoffs()

    def observe(self, observation: str = "float") -> Array:
        """What the seat to act would observe in an env."""
        return self.game.observe(self._records(), self._worlds.encoding(observation))[0]

    def step(self, actions: Any) -> "WorldBatch":
        """Play an action in each world whose game is not over. Returns this batch."""
        actions = as_array("step", actions)
        if actions.shape != (len(self),) or (len(self) and actions.dtype.kind not in "iu"):
            raise UserError(
                f"{len(self)} worlds need {len(self)} whole numbers as actions, not "
                f"{actions.dtype} of the shape {actions.shape}"
            )
        legal = self._records()["legal"]
        rows = np.flatnonzero(legal)
        actions = actions[rows].astype(np.int64)
        is_illegal = (actions < 0) | (legal[rows] >> actions.clip(0, 63) & 1 == 0)
        if is_illegal.any():
            first = is_illegal.argmax()
            raise UserError(f"action {actions[first]} is not legal in world {rows[first]}")
        loops.stepper(self.game.family)(self._records(), rows, actions, np.empty((0, 0)))
        return self


class World(_SomeWorlds):
    """From `view.sample(rng)`: a batch of one, which answers in plain Python values."""

    __slots__ = ("over", "seat")

    def __init__(self, worlds: "Worlds", row: Array, over: bool, seat: int) -> None:
        self._worlds, self._bytes, self.over = worlds, row, over
        self.seat = seat  # the one to act

    @property
    def moves(self) -> Sequence[Any]:
        return self.view().moves

    @property
    def payoffs(self) -> list[float]:
        """Each seat's total since the deal. In a solitaire it is 1 once the game is won."""
        payoffs: list[float] = self._payoffs()[0].tolist()
        return payoffs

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
        states = self.game.resample(take_states(views, np.full(count, row)), keys)
        return WorldBatch(self, states.view(np.uint8).reshape(count, -1))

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
