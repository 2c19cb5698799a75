"""One game as a Gymnasium env."""

import operator
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded

from pyragym.envs.batch import Batch, Snapshot
from pyragym.envs.cards import format_deck
from pyragym.envs.deals import TYPED_DECK
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.envs.intrinsics import bit_indices
from pyragym.envs.jit import Array

RENDER_MODES = ["ansi", "human"]
ONLY_ROW = np.zeros(1, np.int64)


def check_render_mode(render_mode: str | None) -> str | None:
    return None if render_mode is None else one_of("render_mode", render_mode, RENDER_MODES)


def show(text: str, render_mode: str | None) -> str | None:
    if render_mode == "human":
        print(text, end="\n\n")
    return text if render_mode == "ansi" else None


def single_action(action: Any) -> Array:
    """One action as a batch. NumPy integers pass, and so do the 0-d arrays that SB3 predicts."""
    try:
        return np.array([operator.index(action)], np.int64)
    except (TypeError, OverflowError):
        raise UserError(f"an action must be one small whole number, not {action!r}") from None


class SingleGame:
    """What the Gymnasium and PettingZoo envs both offer about their one game."""

    batch: Batch
    render_mode: str | None

    @property
    def game(self) -> Game:
        return self.batch.game

    @property
    def deal(self) -> int | None:
        """The number of the current deal, or None for a typed deck."""
        self.batch.require_begun()
        deal = int(self.batch.deals[0])
        return None if deal == TYPED_DECK else deal

    @property
    def deck(self) -> str:
        """The whole deck, hidden cards included, as `reset` takes it."""
        self.batch.require_begun()
        return format_deck(self.batch.states["cards"][0])

    def legal_moves(self) -> dict[int, str]:
        """The legal actions with their names, such as {3: "pair 6d 7s", 51: "draw"}."""
        view = self.game.views(self.batch.states)[0]
        name = self.game.family.action_name
        return {action: name(view, action) for action in bit_indices(view.legal)}

    def render(self) -> Any:
        return show(self.batch.draw(0), self.render_mode)


class GameEnv(SingleGame, gym.Env[Array, Any]):
    """`copy.deepcopy` and `pickle` keep the position and the deals to come."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(self, batch: Batch, render_mode: str | None = None) -> None:
        self.batch = batch
        self.render_mode = check_render_mode(render_mode)
        self.observation_space = batch.game.observation_space(batch.encoding.name)
        self.action_space = batch.game.action_space()
        self._is_playing = False

    @property
    def seat(self) -> int:
        """The seat that the observations are for; 0 in a solitaire."""
        return int(self.batch.observers(ONLY_ROW)[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        self.batch.reset(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        self._is_playing = True
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise ResetNeeded("no game is in play: call reset()")
        observations, masks, rewards, ended = self.batch.step(single_action(action))
        info: dict[str, Any] = {"action_mask": masks[0]}
        terminated = ended.item()
        if terminated:
            self._is_playing = False
            info |= {key: value.item() for key, value in self.batch.endings(ONLY_ROW).items()}
        if self.render_mode == "human":
            self.render()
        return observations[0], rewards.item(), terminated, False, info

    def action_masks(self) -> Array:
        """Which actions are legal, as booleans. MaskablePPO looks for this name."""
        mask: Array = self.game.masks(self.batch.states)[0]
        return mask

    def get_state(self) -> Snapshot:
        """A copy of the game in play, hidden cards included, for `set_state`."""
        self.batch.require_begun()
        return self.batch.snapshot()

    def set_state(self, state: Snapshot) -> tuple[Array, dict[str, Any]]:
        """Go back to a state from `get_state`, and return what `reset` would."""
        self.batch.restore(state)
        self._is_playing = bool(self.batch.states["legal"][0])
        return self._observe()

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        observations, masks = self.batch.observe()
        if self.render_mode == "human":
            self.render()
        return observations[0], {"action_mask": masks[0]}
