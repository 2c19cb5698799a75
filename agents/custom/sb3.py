"""A Stable-Baselines3 model as an agent. Its files hold pickles, so loading one runs its code."""

import json
import zipfile
from typing import Any

import gymnasium as gym
import torch
from gymnasium import spaces
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.save_util import json_to_data
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.custom.model_spaces import could_be_raw, encoding_of, split_keys
from pyragym.agents.custom.user_code import existing_file
from pyragym.agents.spec import AgentSpec
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

# A saved model is loaded by the first whose policies include its own. A2C's and TRPO's are PPO's.
_ALGORITHMS: tuple[Any, ...] = (MaskablePPO, RecurrentPPO, PPO, QRDQN, DQN)


def saved_model_agent(spec: AgentSpec, game: Game) -> BatchPolicy:
    model = _load_model(spec.file)
    statistics = None if spec.argument is None else _load_statistics(spec.argument, model)
    return model_agent(model, game, spec.text, statistics)


def model_agent(
    model: Any, game: Game, name: str, statistics: VecNormalize | None = None
) -> BatchPolicy:
    return BatchPolicy(_ModelFunction(model, game, name, statistics), game, name)


def _load_model(file: str) -> Any:
    path = existing_file(file)
    try:
        with zipfile.ZipFile(path) as archive:
            saved = json.loads(archive.read("data"))
        policy = json_to_data(json.dumps({"class": saved["policy_class"]}))["class"]
        algorithm = next((a for a in _ALGORITHMS if issubclass(policy, _base_policy(a))), PPO)
        # A saved seed would reseed torch and NumPy for the whole program.
        unneeded = {"seed": None, "n_envs": 1, "buffer_size": 1}
        with torch.random.fork_rng(devices=[]):
            return algorithm.load(path, device="cpu", custom_objects=unneeded)
    except Exception as error:
        raise UserError(
            f"{file} does not load as a MaskablePPO, PPO, A2C, DQN or QRDQN model: {error!r}"
        ) from error


def _base_policy(algorithm: Any) -> Any:
    """Its plain one, which SB3 lists first, and from which the others are derived."""
    return next(iter(algorithm.policy_aliases.values()))


def _load_statistics(file: str, model: Any) -> VecNormalize:
    path = existing_file(file)
    env: gym.Env[Any, Any] = gym.Env()  # the loader checks the statistics against its spaces
    env.observation_space, env.action_space = model.observation_space, model.action_space
    try:
        return VecNormalize.load(str(path), DummyVecEnv([lambda: env]))
    except Exception as error:
        raise UserError(
            f"{file} does not load as this model's VecNormalize statistics: {error!r}"
        ) from error


class _ModelFunction:
    def __init__(self, model: Any, game: Game, name: str, statistics: VecNormalize | None) -> None:
        if hasattr(getattr(model, "policy", model), "lstm_actor"):
            raise UserError(
                f"{name} is recurrent, and an agent here keeps no LSTM state between moves; "
                "play it in an env, passing the state that predict() returns"
            )
        self.model = model
        self._has_values_only = isinstance(model, DQN | QRDQN)
        # Always taking the likeliest action would destroy a policy's bluffing.
        self.samples = game.players > 1 and not self._has_values_only
        self._key, self._mask_key = split_keys(
            name, model.observation_space, spaces.flatdim(model.action_space)
        )
        encoding = encoding_of(name, self._part(model.observation_space), model.action_space, game)
        self.observation = encoding.name
        self.statistics = statistics
        if statistics is None and isinstance(model, BaseAlgorithm):  # and not just its policy
            self.statistics = model.get_vec_normalize_env()
        if self.statistics is None and self._had_vec_normalize(encoding):
            raise UserError(
                f"{name} was trained on scaled observations, as under VecNormalize, and needs the "
                "statistics; write sb3:FILE.zip:STATISTICS.pkl, or load the model with that env"
            )

    def __call__(self, observations: Array, masks: Array) -> Any:
        inputs: Any = observations if self._key is None else {self._key: observations}
        if self._mask_key is not None:
            inputs[self._mask_key] = masks.astype("int8")
        if self.statistics is not None:
            inputs = self.statistics.normalize_obs(inputs)
        masking = {"action_masks": masks} if isinstance(self.model, MaskablePPO) else {}
        if not self.samples:
            return self.model.predict(inputs, deterministic=True, **masking)[0]
        with torch.no_grad():
            tensors, _ = self.model.policy.obs_to_tensor(inputs)
            return self.model.policy.get_distribution(tensors, **masking).distribution.probs

    def _part(self, whole: Any) -> Any:
        """Of a space or an observation, the env's own."""
        return whole if self._key is None else whole[self._key]

    def _had_vec_normalize(self, encoding: Encoding) -> bool:
        """That wrapper alone leaves the space as it was, though its observations lie outside it."""
        # A .zip keeps the last observation too. SB3 has no public way to it, and no other record.
        last = getattr(self.model, "_last_obs", None)
        if last is not None:
            return not could_be_raw(self._part(last), encoding)
        # It has been given another env since. Off-policy models keep an original in any case.
        original = getattr(self.model, "_last_original_obs", None)
        return original is not None and not self._has_values_only
