"""One game as a Gymnasium env."""

from typing import Any

import gymnasium as gym
from gymnasium.error import ResetNeeded

from pyragym.envs.adapters.mixins import DealsFollowNpRandom, OnlyOpponentsChange
from pyragym.envs.adapters.single import ONLY_ROW, ReadView, Shortcut, SingleGame, single_action
from pyragym.envs.compiled.jit import Array
from pyragym.envs.drawing.renderer import RENDER_FPS, RENDER_MODES, Renderer
from pyragym.envs.engine.batch import Batch, Snapshot


class GameEnv(SingleGame, OnlyOpponentsChange, DealsFollowNpRandom, gym.Env[Array, Any]):
    """`copy.deepcopy` and `pickle` keep the position and the deals to come."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        batch: Batch,
        render_mode: str | None,
        spectator: bool,
        read_view: ReadView,
    ) -> None:
        self.batch, self.read_view = batch, read_view
        self.render_mode, self.spectator = Renderer(render_mode, spectator).mode, spectator
        self.observation_space = batch.game.observation_space(batch.encoding)
        self.action_space = batch.game.action_space()
        self._shortcut = Shortcut(batch)
        self._has_opponents = batch.game.players > 1
        self._is_playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        self._reset_batch(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        self._is_playing = True
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise ResetNeeded("no game is in play: call reset()")
        if self._has_opponents:
            (observation,), (mask,), rewards, ended = self.batch.step([single_action(action)])
            terminated, seat, reward = ended.item(), self.seat, rewards.item()
        else:
            terminated, seat, reward = self._shortcut.step(action)
            observation, mask = self._shortcut.observe(seat)
        info = self._shortcut.info_in_play(seat, mask)
        if terminated:
            self._is_playing = False
            info |= {key: value.item() for key, value in self.batch.endings(ONLY_ROW).items()}
        if self.render_mode == "human":
            self.render()
        return observation, reward, terminated, False, info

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
        seat = self.seat if self._has_opponents else 0
        observation, mask = self._shortcut.observe(seat)
        if self.render_mode == "human":
            self.render()
        return observation, self._shortcut.info_in_play(seat, mask)
