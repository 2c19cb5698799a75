"""What the Gymnasium and PettingZoo envs share: one game, stepped without a batch's overhead."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from pyragym.envs.adapters.hidden_state import hidden_state_space, hidden_states
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core import loops
from pyragym.envs.core.cards import format_deck
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.drawing.renderer import Renderer
from pyragym.envs.engine.batch import Batch
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

ONLY_ROW = np.zeros(1, np.int64)


# Makes views readable. The agents know how, and envs may not import them.
ReadView = Callable[[States, Array], list[Any]]


def readable_views(
    batch: Batch, read_view: ReadView, rows: Array, seats: Array | None = None
) -> list[Any]:
    batch.require_begun()
    seats = batch.observers(rows) if seats is None else seats
    return read_view(batch.game.views(batch.states, rows, seats), seats)


def single_action(action: Any) -> int:
    """NumPy integers pass, and so do the 0-d arrays that SB3 predicts."""
    try:
        number = operator.index(action)
    except TypeError:
        number = None
    if number is None or number.bit_length() > 63:
        raise UserError(f"an action must be one small whole number, not {action!r}")
    return number


class Shortcut:
    """The compiled calls for a batch of one, looked up once. A copy looks them up again."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._step = loops.single_stepper(batch.game.family)
        self._observe = loops.single_observer(batch.game.family, batch.encoding)
        self._size, self._dtype = batch.encoding.size, np.dtype(batch.encoding.dtype)
        self._actions, self._mask_dtype = batch.game.action_count, np.dtype(np.int8)
        endings = batch.game.family.endings
        self._counts = [(key, batch.states[key]) for key in endings.counts]
        self._no_flags = dict.fromkeys((*endings.flags, "illegal_action"), False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shortcut, (self._batch,)

    def step(self, action: Any) -> tuple[bool, int, float]:
        """Returns whether the game ended, the seat to act next, and the largest reward or loss."""
        batch = self._batch
        number = action if type(action) is int and 0 <= action < 64 else single_action(action)
        result, seat, reward = self._step.call(batch.states, number, batch.refuse_illegal)
        if result == loops.REFUSED:
            raise batch.refusal(0, number)
        return result == loops.ENDED, seat, reward

    def observe(self, seat: int) -> tuple[Array, Array]:
        out, mask = np.empty(self._size, self._dtype), np.empty(self._actions, self._mask_dtype)
        self._observe.call(self._batch.states, seat, out, mask)
        return out, mask

    def info_in_play(self, seat: int, mask: Array) -> dict[str, Any]:
        """With the keys of a game's last info, as recorders such as Minari's need."""
        info: dict[str, Any] = {"action_mask": mask, **self._no_flags}
        for key, counts in self._counts:
            info[key] = counts.item(seat)
        return info


class SingleGame:
    """What can be asked about one game of a batch."""

    batch: Batch
    render_mode: str | None
    spectator: bool
    read_view: ReadView
    _row = 0

    @property
    def game(self) -> Game:
        return self.batch.game

    @property
    def deal(self) -> int | None:
        """The number of the current deal, or None for a typed deck."""
        self.batch.require_begun()
        deal = int(self.batch.dealers["deal"][self._row])
        return None if deal == TYPED_DECK else deal

    @property
    def deck(self) -> str:
        """The whole deck, hidden cards included, as `reset` takes it."""
        self.batch.require_begun()
        return format_deck(self.batch.states["cards"][self._row])

    @property
    def seat(self) -> int:
        """The seat that the observations are for; 0 in a solitaire."""
        return int(self.batch.observers(ONLY_ROW + self._row)[0])

    def action_masks(self) -> Array:
        """Which actions are legal, as booleans. MaskablePPO looks for this name."""
        mask: Array = self.game.masks(self.batch.states[self._row : self._row + 1])[0]
        return mask

    def describe(self) -> str:
        """The position as the player sees it, in a few lines of plain text."""
        self.batch.require_begun()
        return self.game.family.describe(self._views()[0])

    def view(self) -> Any:
        """The position as the player sees it, as a heuristic gets it."""
        return readable_views(self.batch, self.read_view, ONLY_ROW + self._row)[0]

    def state(self) -> Array:
        """For a critic in training: each seat's observation, then the ranks of all cards."""
        state: Array = hidden_states(self.batch, ONLY_ROW + self._row)[0]
        return state

    @functools.cached_property
    def state_space(self) -> Box:
        return hidden_state_space(self.batch)

    def render(self) -> Any:
        return Renderer(self.render_mode, self.spectator).render(self.batch, self._row)

    def legal_moves(self) -> dict[int, str]:
        """The legal actions with their names, such as {3: "pair 6d 7s", 51: "draw"}."""
        view = self._views()[0]
        name = self.game.family.action_name
        return {action: name(view, action) for action in bit_indices(view.legal)}

    def _views(self) -> States:
        return self.game.views(self.batch.states, ONLY_ROW + self._row, np.array([self.seat]))


class _GameOfVectorEnv(SingleGame):
    def __init__(self, env: Any, row: int) -> None:
        self.batch, self.read_view, self._row = env.batch, env.read_view, row
        self.render_mode, self.spectator = env.render_mode, env.spectator


def attribute_of_each(env: Any, name: str, rows: Iterable[int]) -> list[Any]:
    """What separate envs would have, for a vector env that has none."""
    if hasattr(SingleGame, name):
        return [getattr(_GameOfVectorEnv(env, row), name) for row in rows]
    shared = getattr(env, f"single_{name}", None)  # a space
    return [getattr(env, name) if shared is None else shared for _ in rows]


def call_on_each(
    env: Any, name: str, rows: Iterable[int], *arguments: Any, **keywords: Any
) -> list[Any]:
    """The same, with any method called."""
    found = attribute_of_each(env, name, rows)
    if not (found and callable(found[0])):
        return found
    if hasattr(SingleGame, name):
        return [method(*arguments, **keywords) for method in found]
    if name == "set_wrapper_attr" and len(found) == env.num_envs:
        return [found[0](*arguments, **keywords)] * len(found)
    raise AttributeError(f"a batch has no separate envs to call {name!r} on")
