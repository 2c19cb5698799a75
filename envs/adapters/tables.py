"""A batch of whole tables, for people who bring their own self-play algorithm."""

import numpy as np

from pyragym.envs.adapters.gym_vector import GameVectorEnv, Info
from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.batch import Seed


class Tables(GameVectorEnv):
    """Each row shows the view of the seat to act, `info["seat"]`. Rewards have a column a seat."""

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Array, Info]:
        observations, info = super().reset(seed=seed, options=options)
        return observations, info | self._seat_info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        observations, rewards, ended, truncated, info = super().step(actions)
        info |= self._seat_info()
        return observations, rewards, ended, truncated, info

    def _shape_rewards(self, rewards: Array) -> Array:
        return rewards

    def _seat_info(self) -> Info:
        seats = self.batch.states["seat"].astype(np.int64)
        return {"seat": seats, "_seat": np.ones(self.num_envs, bool)}
