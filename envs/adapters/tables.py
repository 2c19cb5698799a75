"""A batch of whole tables, for people who bring their own self-play algorithm."""

from typing import Any

import numpy as np

from pyragym.envs.adapters.gym_vector import GameVectorEnv, Info
from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.batch import Seed
from pyragym.envs.errors import whole_number


class Tables(GameVectorEnv):
    """Each row shows the view of the seat to act, `info["seat"]`. Rewards have a column a seat."""

    def __init__(self, *arguments: Any, reward_seat: int | None = None) -> None:
        super().__init__(*arguments)
        if reward_seat is not None:
            reward_seat = whole_number("reward_seat", reward_seat, 0, self.batch.game.players - 1)
        self.reward_seat = reward_seat

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Array, Info]:
        observations, info = super().reset(seed=seed, options=options)
        return observations, info | self._seat_info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        observations, rewards, ended, truncated, info = super().step(actions)
        info |= self._seat_info()
        if self.reward_seat is not None:
            info |= {"rewards": rewards, "_rewards": np.ones(self.num_envs, bool)}
            rewards = rewards[:, self.reward_seat].copy()
        return observations, rewards, ended, truncated, info

    def _shape_rewards(self, rewards: Array) -> Array:
        return rewards

    def _seat_info(self) -> Info:
        seats = self.batch.states["seat"].astype(np.int64)
        return {"seat": seats, "_seat": np.ones(self.num_envs, bool)}
