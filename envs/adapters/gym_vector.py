"""A batch as a native Gymnasium vector env, which matches `SyncVectorEnv` step for step."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from pyragym.envs.adapters.hidden_state import hidden_states
from pyragym.envs.adapters.mixins import DealsFollowNpRandom, OnlyOpponentsChange
from pyragym.envs.adapters.single import ReadView, call_on_each, readable_views
from pyragym.envs.compiled.jit import Array
from pyragym.envs.drawing.renderer import RENDER_FPS, RENDER_MODES, Renderer
from pyragym.envs.engine.batch import Batch, Finished, Seed
from pyragym.envs.errors import UserError, one_of, whole_number

Info = dict[str, Any]


class GameVectorEnv(OnlyOpponentsChange, DealsFollowNpRandom, VectorEnv[Array, Array, Array]):
    def __init__(
        self,
        batch: Batch,
        autoreset_mode: str | AutoresetMode,
        render_mode: str | None,
        spectator: bool,
        read_view: ReadView,
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            names = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(one_of("autoreset_mode", autoreset_mode, names))
        self.batch, self.read_view = batch, read_view
        self.num_envs = batch.size
        self.autoreset_mode = autoreset_mode
        self.render_mode, self.spectator = Renderer(render_mode, spectator).mode, spectator
        self.metadata = {
            "autoreset_mode": autoreset_mode,
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
        }
        self.single_observation_space = batch.game.observation_space(batch.encoding)
        self.single_action_space = batch.game.action_space()
        self.observation_space = batch_space(self.single_observation_space, batch.size)
        self.action_space = batch_space(self.single_action_space, batch.size)

    @property
    def deals(self) -> Array:
        """The number of each env's current deal, or -1 for a typed deck."""
        return self.batch.deals

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Array, Info]:
        options = dict(options or {})
        chosen = np.array(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.dtype != bool or chosen.shape != (self.num_envs,):
            raise UserError(f"reset_mask must be {self.num_envs} booleans, one an env")
        self._reset_batch(seed, options, None if chosen.all() else np.flatnonzero(chosen))
        if isinstance(seed, int):
            super().reset(seed=seed)
        observations, masks = self.batch.observe()
        masks[~chosen] = 0  # as in every Gymnasium info, only the envs that were reset report
        if self.render_mode == "human":
            self.render()
        return observations, {"action_mask": masks, "_action_mask": chosen}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        if self.autoreset_mode is AutoresetMode.DISABLED and not self.batch.states["legal"].all():
            raise ResetNeeded("a game is over: reset it with options={'reset_mask': ...}")
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            (observations, masks, rewards, ended), finished = self.batch.step_and_restart(actions)
            info = _final_info(finished, ended, masks) if finished else {}
        else:
            (observations, masks, rewards, ended), endings = self.batch.step_and_report(actions)
            info = _marked(endings, ended)
        truncated = np.zeros(self.num_envs, bool)
        info["action_mask"], info["_action_mask"] = masks, ~truncated
        if self.render_mode == "human":
            self.render()
        return observations, self._shape_rewards(rewards), ended, truncated, info

    def action_masks(self) -> Array:
        return self.batch.game.masks(self.batch.states)

    def state(self) -> Array:
        """For a critic in training: each env's `state()`, a row each."""
        return hidden_states(self.batch, np.arange(self.num_envs))

    def views(self) -> list[Any]:
        """Each env's position, as a heuristic gets it."""
        return readable_views(self.batch, self.read_view, np.arange(self.num_envs))

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """As in `SyncVectorEnv`, for what does not step or reset one env by itself."""
        return tuple(call_on_each(self, name, range(self.num_envs), *arguments, **keywords))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """As in `SyncVectorEnv`, a list with an item for each env holds their values."""
        if isinstance(values, list | tuple) and len(values) == self.num_envs:
            if any(value != values[0] for value in values):
                raise UserError(
                    f"the envs of a batch share one {name}; to give them all this list, "
                    f"write [it] * {self.num_envs}"
                )
            values = values[0]
        setattr(self, name, values)

    def render(self) -> Any:
        renderer = Renderer(self.render_mode, self.spectator)
        return tuple(renderer.render(self.batch, row) for row in range(self.num_envs))

    def _shape_rewards(self, rewards: Array) -> Array:
        return rewards[:, 0]


class StepLimitedVectorEnv(GameVectorEnv):
    """It truncates each game as `TimeLimit` would, which wraps no vector env."""

    def __init__(self, *arguments: Any, max_episode_steps: int) -> None:
        super().__init__(*arguments)
        self._limit = whole_number("max_episode_steps", max_episode_steps, 1)
        self._steps = np.zeros(self.num_envs, np.int64)

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Array, Info]:
        observations, info = super().reset(seed=seed, options=options)
        self._steps[info["_action_mask"]] = 0
        return observations, info

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        legal = self.batch.states["legal"]
        legal[self._steps >= self._limit] = 0  # so that a truncated game counts as over
        steps = np.where(legal == 0, 0, self._steps + 1)
        observations, rewards, ended, _, info = super().step(actions)
        self._steps, truncated = steps, steps >= self._limit
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            self._steps[ended | truncated] = 0
            if (truncated & ~ended).any():
                self._restart(truncated & ~ended, ended | truncated, observations, info)
        return observations, rewards, ended, truncated, info

    def _restart(self, is_cut: Array, is_over: Array, observations: Array, info: Info) -> None:
        rows, masks = np.flatnonzero(is_cut), info["action_mask"]
        final = info.get("final_obs", np.empty(self.num_envs, object))
        for row in rows:
            final[row] = observations[row].copy()
        last = info.get("final_info", {}) | _marked(
            {"action_mask": masks * is_cut[:, None]}, is_over
        )
        info |= _marked({"final_obs": final, "final_info": last}, is_over)
        self.batch.restart(rows)
        observations[rows], masks[rows] = self.batch.observe(rows)


def _final_info(finished: Finished, ended: Array, masks: Array) -> Info:
    final = np.empty(len(ended), object)  # all None
    for row, observation in zip(finished.rows.tolist(), finished.observations, strict=True):
        final[row] = observation
    endings = finished.info | {"action_mask": np.zeros(masks.shape, masks.dtype)}
    return _marked({"final_obs": final, "final_info": _marked(endings, ended)}, ended)


def _marked(columns: Info, ended: Array) -> Info:
    """Gymnasium's form: beside each key, a `_key` that says for which envs its value counts."""
    return columns | {f"_{key}": ended.copy() for key in columns}
