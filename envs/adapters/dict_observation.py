"""The mask inside the observation, where Tianshou, RLlib and TorchRL look for it."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from pyragym.envs.compiled.jit import Array


def masked_space(observation_space: gym.Space[Any], action_count: int) -> gym.Space[Any]:
    mask_space = spaces.Box(0, 1, (action_count,), np.int8)
    return spaces.Dict(observation=observation_space, action_mask=mask_space)


class DictObservation(
    gym.ObservationWrapper[dict[str, Array], Any, Array], gym.utils.RecordConstructorArgs
):
    """A wrapper whose observations are {"observation": ..., "action_mask": ...}.

    Args:
        env: One of our Gymnasium envs.

    Example:
        env = pyragym.DictObservation(pyragym.make_env("tripeaks"))
        print(env.reset(seed=0)[0]["action_mask"])
    """

    def __init__(self, env: gym.Env[Array, Any]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.ObservationWrapper.__init__(self, env)
        self.observation_space = masked_space(env.observation_space, len(self._mask()))

    def observation(self, observation: Array) -> dict[str, Array]:
        return {"observation": observation, "action_mask": self._mask()}

    def _mask(self) -> Array:
        return np.array(self.env.get_wrapper_attr("action_masks")(), np.int8)
