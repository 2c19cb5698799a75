"""A Stable-Baselines3 model as an agent. Its files hold pickles, so loading one runs its code."""

import json
import math
import re
import zipfile
from typing import Any

import gymnasium as gym
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from pyragym.agents.core.move_observation import MOVES
from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.custom.user_code import existing_file
from pyragym.agents.families import encodings_of
from pyragym.agents.neural.weights import check_fit
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError
from pyragym.envs.games import FAMILIES, SPACE_NOTE, Game

# By the module of the saved policy class. A2C's policy loads as PPO's.
_ALGORITHMS: dict[str, Any] = {
    "sb3_contrib.common.maskable.policies": MaskablePPO,
    "sb3_contrib.common.recurrent.policies": RecurrentPPO,
    "stable_baselines3.common.policies": PPO,
    "stable_baselines3.dqn.policies": DQN,
}
_WITH_STATISTICS = re.compile(r"(.+\.zip):(.+)", re.IGNORECASE)


def saved_model_agent(files: str, game: Game, name: str) -> BatchPolicy:
    """`files` is MODEL.zip, or MODEL.zip:STATISTICS.pkl for a model that had `VecNormalize`."""
    if both := _WITH_STATISTICS.fullmatch(files):
        model = _load_model(both[1])
        return model_agent(model, game, name, _load_statistics(both[2], model))
    return model_agent(_load_model(files), game, name)


def model_agent(
    model: Any, game: Game, name: str, statistics: VecNormalize | None = None
) -> BatchPolicy:
    return BatchPolicy(_ModelFunction(model, game, name, statistics), game, name)


def _load_model(file: str) -> Any:
    path = existing_file(file)
    try:
        with zipfile.ZipFile(path) as archive:
            saved = json.loads(archive.read("data"))
        algorithm = _ALGORITHMS.get(saved["policy_class"].get("__module__"), MaskablePPO)
        # A saved seed would reseed torch and NumPy for the whole program.
        unneeded = {"seed": None, "n_envs": 1, "buffer_size": 1}
        with torch.random.fork_rng(devices=[]):
            return algorithm.load(path, device="cpu", custom_objects=unneeded)
    except Exception as error:
        raise UserError(
            f"{file} does not load as a MaskablePPO, PPO, A2C or DQN model: {error!r}"
        ) from error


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
        # Always taking the likeliest action would destroy a policy's bluffing.
        self.samples = not game.is_solitaire and not isinstance(model, DQN)
        space = model.observation_space
        self.takes_dict = isinstance(space, spaces.Dict) and "observation" in space.spaces
        space = space["observation"] if self.takes_dict else space
        if note := getattr(space, SPACE_NOTE, None):
            check_fit(name, note["game"], note["options"], game)
        self.observation = _encoding_name(name, space.shape, model.action_space, game)
        self.statistics = statistics or getattr(model, "_vec_normalize_env", None)
        if self.statistics is None and _saw_scaled_observations(model, self.observation):
            raise UserError(
                f"{name} was trained on scaled observations, as under VecNormalize, and needs the "
                "statistics; write sb3:FILE.zip:STATISTICS.pkl, or load the model with that env"
            )

    def __call__(self, observations: Array, masks: Array) -> Any:
        inputs: Any = observations
        if self.takes_dict:
            inputs = {"observation": observations, "action_mask": masks.astype("int8")}
        if self.statistics is not None:
            inputs = self.statistics.normalize_obs(inputs)
        masking = {"action_masks": masks} if isinstance(self.model, MaskablePPO) else {}
        if not self.samples:
            return self.model.predict(inputs, deterministic=True, **masking)[0]
        with torch.no_grad():
            tensors, _ = self.model.policy.obs_to_tensor(inputs)
            return self.model.policy.get_distribution(tensors, **masking).distribution.probs


def _saw_scaled_observations(model: Any, observation: str) -> bool:
    """A model keeps its last observations, in its .zip too. Only `moves` can be negative."""
    last = getattr(model, "_last_obs", None)
    # It has none if it has been given another env since. DQN sets the original in any case.
    if last is None or observation == MOVES:
        return getattr(model, "_last_original_obs", None) is not None and not isinstance(model, DQN)
    return any((part < 0).any() for part in (last.values() if isinstance(last, dict) else [last]))


def _encoding_name(name: str, shape: Any, action_space: Any, game: Game) -> str:
    for family in (game.family, *FAMILIES.values()):
        for encoding in encodings_of(family).values():
            if shape == (encoding.size,) and action_space == spaces.Discrete(family.action_count):
                if family is game.family:
                    return encoding.name
                fitting = family.usual_preset
                raise UserError(f"{name} was made for {fitting}, not {game}; use {fitting}")
    if action_space == game.action_space():
        _refuse_stacked_frames(name, shape, game)
    offered = " or ".join(f"({e.size},) for {e.name!r}" for e in game.family.encodings)
    raise UserError(
        f"{name} takes observations of shape {shape} and acts in {action_space}, "
        f"but {game} gives {offered} and has {game.action_count} actions"
    )


def _refuse_stacked_frames(name: str, shape: Any, game: Game) -> None:
    for encoding in game.family.encodings:
        frames, rest = divmod(math.prod(shape or (1,)), encoding.size)
        if frames > 1 and rest == 0:
            raise UserError(
                f"{name} takes {frames} stacked frames, as from VecFrameStack or "
                "FrameStackObservation, and an agent here gets only the latest; "
                "play it in an env with that wrapper"
            )
