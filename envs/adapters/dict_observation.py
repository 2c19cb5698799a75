"""The mask inside the observation, where Tianshou, RLlib and TorchRL look for it."""

from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space

from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError


class Keys(NamedTuple):
    observation: str = "observation"
    mask: str = "action_mask"

    def join(self, observation: Any, mask: Any) -> dict[str, Any]:
        return {self.observation: observation, self.mask: mask}


def masked_space(
    observation_space: gym.Space[Any],
    action_count: int,
    keys: Keys = Keys(),  # noqa: B008
) -> gym.Space[Any]:
    return spaces.Dict(**keys.join(observation_space, spaces.Box(0, 1, (action_count,), np.int8)))


def _checked_keys(observation_key: str, mask_key: str) -> Keys:
    keys = Keys(observation_key, mask_key)
    if not all(isinstance(key, str) for key in keys) or observation_key == mask_key:
        raise UserError(f"the keys must be two different names, not {tuple(keys)!r:.60}")
    return keys


class DictObservation(
    gym.ObservationWrapper[dict[str, Array], Any, Array], gym.utils.RecordConstructorArgs
):
    """A wrapper whose observations are {"observation": ..., "action_mask": ...}.

    Args:
        env: One of our Gymnasium envs. A vector env gets a vector wrapper.
        observation_key: Tianshou wants "obs".
        mask_key: Tianshou wants "mask".

    Example:
        env = pyragym.DictObservation(pyragym.make_env("tripeaks"))
        print(env.reset(seed=0)[0]["action_mask"])
    """

    def __new__(
        cls, env: Any, observation_key: str = "observation", mask_key: str = "action_mask"
    ) -> Any:
        if isinstance(env, VectorEnv):
            return VectorDictObservation(env, _checked_keys(observation_key, mask_key))
        return super().__new__(cls)

    def __getnewargs__(self) -> tuple[Any]:
        """What `copy` and `pickle` pass to `__new__`."""
        return (self.env,)

    def __init__(
        self,
        env: gym.Env[Array, Any],
        observation_key: str = "observation",
        mask_key: str = "action_mask",
    ) -> None:
        if not isinstance(env, gym.Env):
            raise UserError(f"expected a Gymnasium env or vector env, not {type(env).__name__}")
        self._keys = _checked_keys(observation_key, mask_key)
        gym.utils.RecordConstructorArgs.__init__(
            self, observation_key=observation_key, mask_key=mask_key
        )
        gym.ObservationWrapper.__init__(self, env)
        self.observation_space = masked_space(env.observation_space, len(self._mask()), self._keys)

    def observation(self, observation: Array) -> dict[str, Array]:
        return self._keys.join(observation, self._mask())

    def _mask(self) -> Array:
        return np.array(self.env.get_wrapper_attr("action_masks")(), np.int8)


class VectorDictObservation(VectorWrapper):
    """The masks come from the infos, so Gymnasium's own vector envs will do too."""

    def __init__(self, env: VectorEnv[Any, Any, Any], keys: Keys) -> None:
        super().__init__(env)
        assert isinstance(env.single_action_space, spaces.Discrete)
        actions = int(env.single_action_space.n)
        self.single_observation_space = masked_space(env.single_observation_space, actions, keys)
        self.observation_space = batch_space(self.single_observation_space, env.num_envs)
        self._keys, self._masks = keys, np.zeros((env.num_envs, actions), np.int8)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> Any:
        observations, info = self.env.reset(seed=seed, options=options)
        return self._join(observations, info), info

    def step(self, actions: Any) -> Any:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        for row in np.flatnonzero(info.get("_final_obs", [])):
            last_mask = info["final_info"]["action_mask"][row].copy()
            info["final_obs"][row] = self._keys.join(info["final_obs"][row], last_mask)
        return self._join(observations, info), rewards, terminated, truncated, info

    def _join(self, observations: Array, info: dict[str, Any]) -> dict[str, Array]:
        reported = info["_action_mask"]  # after a partial reset, only some
        self._masks[reported] = info["action_mask"][reported]
        return self._keys.join(observations, self._masks.copy())
