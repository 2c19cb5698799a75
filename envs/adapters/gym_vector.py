"""A batch as a native Gymnasium vector env, which matches `SyncVectorEnv` step for step."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from pyragym.envs.adapters.gym_env import RENDER_MODES, check_render_mode, show
from pyragym.envs.batch import Batch, Seed
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.jit import Array

Info = dict[str, Any]


class GameVectorEnv(VectorEnv[Array, Array, Array]):
    def __init__(
        self,
        batch: Batch,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            names = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(one_of("autoreset_mode", autoreset_mode, names))
        self.batch = batch
        self.num_envs = batch.size
        self.autoreset_mode = autoreset_mode
        self.render_mode = check_render_mode(render_mode)
        self.metadata = {
            "autoreset_mode": autoreset_mode,
            "render_modes": RENDER_MODES,
            "render_fps": 2,
        }
        self.single_observation_space = batch.game.observation_space(batch.encoding.name)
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
        self.batch.reset(seed, options, None if chosen.all() else np.flatnonzero(chosen))
        if isinstance(seed, int):
            super().reset(seed=seed)
        observations, masks = self.batch.observe()
        masks[~chosen] = 0  # as in every Gymnasium info, only the envs that were reset report
        return observations, {"action_mask": masks, "_action_mask": chosen}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        if self.autoreset_mode is AutoresetMode.DISABLED and not self.batch.states["legal"].all():
            raise ResetNeeded("a game is over: reset it with options={'reset_mask': ...}")
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            (observations, masks, rewards, ended), endings = self.batch.step_and_restart(actions)
            info = _final_info(endings, ended) if endings else {}
        else:
            observations, masks, rewards, ended = self.batch.step(actions)
            rows = np.flatnonzero(ended)
            info = _spread(self.batch.endings(rows), ended) if len(rows) else {}
        info |= {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}
        truncated = np.zeros(self.num_envs, bool)
        return observations, self._shape_rewards(rewards), ended, truncated, info

    def action_masks(self) -> Array:
        return self.batch.game.masks(self.batch.states)

    def render(self) -> Any:
        return tuple(show(self.batch.draw(row), self.render_mode) for row in range(self.num_envs))

    def _shape_rewards(self, rewards: Array) -> Array:
        return rewards[:, 0]


def _final_info(endings: dict[str, Array], ended: Array) -> Info:
    final = np.empty(len(ended), object)  # all None
    for row, observation in zip(np.flatnonzero(ended), endings.pop("observation"), strict=True):
        final[row] = observation
    return {
        "final_obs": final,
        "_final_obs": ended.copy(),
        "final_info": _spread(endings, ended),
        "_final_info": ended.copy(),
    }


def _spread(endings: dict[str, Array], ended: Array) -> Info:
    """Gymnasium's form: a value for every env, and a `_key` that says which of them count."""
    info, rows = {}, ended.nonzero()[0]
    for key, values in endings.items():
        info[key] = column = np.zeros((len(ended), *values.shape[1:]), values.dtype)
        column[rows] = values
        info[f"_{key}"] = ended.copy()
    return info
