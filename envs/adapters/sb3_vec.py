"""A batch as a Stable-Baselines3 `VecEnv`, which resets a finished game in the same step."""

import copy
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from pyragym.envs.adapters.hidden_state import hidden_states
from pyragym.envs.adapters.mixins import OnlyOpponentsChange
from pyragym.envs.adapters.single import ReadView, attribute_of_each, call_on_each
from pyragym.envs.compiled.jit import Array
from pyragym.envs.drawing.renderer import RENDER_FPS, RENDER_MODES, Renderer
from pyragym.envs.engine.batch import Batch


class GameVecEnv(OnlyOpponentsChange, VecEnv):
    """Observations are always floats, as SB3 stores even scaled ones in the space's type."""

    def __init__(
        self,
        batch: Batch,
        seed: int | None,
        render_mode: str | None,
        spectator: bool,
        read_view: ReadView,
    ) -> None:
        self.batch, self.read_view = batch, read_view
        self.render_mode, self.spectator = Renderer(render_mode, spectator).mode, spectator
        space = batch.game.observation_space(batch.encoding, np.float32)
        super().__init__(batch.size, space, batch.game.action_space())
        self.metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self._next_seed = seed
        self.set_options()
        self._actions: Any = None
        self.returns = np.zeros(batch.size)
        self._lengths = np.zeros(batch.size, int)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. The batch derives unrelated streams from the one number."""
        self._next_seed = seed
        return [seed] * self.num_envs

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """For the next reset: one dict for every env, or a list with one for each."""
        self._next_options = copy.deepcopy(options if isinstance(options, list) else [options])

    def reset(self) -> Array:
        if any(options != self._next_options[0] for options in self._next_options):
            self.batch.reset(self._next_seed)
            for row, options in enumerate(self._next_options):
                self.batch.reset(None, options, np.array([row]))
        else:
            self.batch.reset(self._next_seed, self._next_options[0])
        self._next_seed = None
        self.set_options()
        self.returns[:] = self._lengths[:] = 0
        if self.render_mode == "human":
            self.render()
        return _as_floats(self.batch.observe()[0])

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        (observations, _, rewards, ended), finished = self.batch.step_and_restart(self._actions)
        self.returns += rewards[:, 0]
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if finished:
            rows, last_observations, endings = finished
            columns = {key: values[rows].tolist() for key, values in endings.items()}
            for index, row in enumerate(rows.tolist()):
                infos[row] = {key: values[index] for key, values in columns.items()} | {
                    "terminal_observation": _as_floats(last_observations[index]),
                    "TimeLimit.truncated": False,
                    # What a Monitor would add, so that SB3 logs returns without one.
                    "episode": {"r": self.returns.item(row), "l": self._lengths.item(row)},
                }
            self.returns[rows] = self._lengths[rows] = 0
        if self.render_mode == "human":
            self.render()
        return _as_floats(observations), rewards[:, 0].astype(np.float32), ended, infos

    def action_masks(self) -> Array:
        return self.batch.game.masks(self.batch.states)

    def state(self) -> Array:
        """For a critic in training: each env's `state()`, a row each."""
        return hidden_states(self.batch, np.arange(self.num_envs))

    def get_images(self) -> list[Array]:
        """Padded to one size, for SB3 to tile: levels differ."""
        painter = Renderer("rgb_array", self.spectator)
        images = [painter.render(self.batch, row) for row in range(self.num_envs)]
        largest = np.max([image.shape for image in images], axis=0)
        return [np.pad(image, [(0, gap) for gap in largest - image.shape]) for image in images]

    def render(self, mode: str | None = None) -> Any:
        """One picture of all the games, or in `ansi` mode a list of texts."""
        if self.render_mode in (None, "rgb_array") or mode not in (None, self.render_mode):
            return super().render(mode)
        renderer = Renderer(self.render_mode, self.spectator)
        texts = [renderer.render(self.batch, row) for row in range(self.num_envs)]
        return texts if self.render_mode == "ansi" else None

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            return call_on_each(self, method_name, self._rows(indices), *args, **kwargs)
        masks = self.action_masks()  # all at once, since MaskablePPO asks at every step
        return list(masks if indices is None else masks[self._rows(indices)])

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return attribute_of_each(self, attr_name, self._rows(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise AttributeError("a batch has no separate envs: set the attribute for all of them")
        setattr(self, attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._rows(indices)]

    def _rows(self, indices: VecEnvIndices) -> list[int]:
        if indices is None:
            return list(range(self.num_envs))
        return [indices] if isinstance(indices, int) else list(indices)

    def close(self) -> None:
        """A batch holds nothing but memory."""


def _as_floats(observations: Array) -> Array:
    return observations.astype(np.float32, copy=False)
