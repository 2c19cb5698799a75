"""A Stable-Baselines3 model as an agent. Its .zip holds pickles, so loading one runs its code."""

import json
import zipfile
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO

from pyragym.agents.batch_policy import BatchPolicy
from pyragym.agents.user_code import existing_file
from pyragym.agents.weights import check_fit
from pyragym.envs.errors import UserError
from pyragym.envs.games import FAMILIES, SPACE_NOTE, Game
from pyragym.envs.jit import Array

# By the module of the saved policy class. A2C's policy loads as PPO's.
_ALGORITHMS: dict[str, Any] = {
    "sb3_contrib.common.maskable.policies": MaskablePPO,
    "stable_baselines3.common.policies": PPO,
    "stable_baselines3.dqn.policies": DQN,
}


def load_model(file: str) -> Any:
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


def model_agent(model: Any, game: Game, name: str) -> BatchPolicy:
    return BatchPolicy(_ModelFunction(model, game, name), game, name)


class _ModelFunction:
    def __init__(self, model: Any, game: Game, name: str) -> None:
        self.model = model
        # Always taking the likeliest action would destroy a policy's bluffing.
        self.samples = not game.is_solitaire and not isinstance(model, DQN)
        space = model.observation_space
        self.takes_dict = isinstance(space, spaces.Dict) and "observation" in space.spaces
        space = space["observation"] if self.takes_dict else space
        if hasattr(space, SPACE_NOTE):
            check_fit(name, getattr(space, SPACE_NOTE), game)
        self.observation = _encoding_name(name, space.shape, model.action_space, game)

    def __call__(self, observations: Array, masks: Array) -> Any:
        inputs: Any = observations
        if self.takes_dict:
            inputs = {"observation": observations, "action_mask": masks.astype("int8")}
        masking = {"action_masks": masks} if isinstance(self.model, MaskablePPO) else {}
        if not self.samples:
            return self.model.predict(inputs, deterministic=True, **masking)[0]
        with torch.no_grad():
            tensors, _ = self.model.policy.obs_to_tensor(inputs)
            return self.model.policy.get_distribution(tensors, **masking).distribution.probs


def _encoding_name(name: str, shape: Any, action_space: Any, game: Game) -> str:
    for family in FAMILIES.values():
        for encoding in family.encodings:
            if shape == (encoding.size,) and action_space == spaces.Discrete(family.rules.ACTIONS):
                if family is game.family:
                    return encoding.name
                fitting = next(iter(family.presets))
                raise UserError(f"{name} was made for {fitting}, not {game}; use {fitting}")
    offered = " or ".join(f"({e.size},) for {e.name!r}" for e in game.family.encodings)
    raise UserError(
        f"{name} takes observations of shape {shape} and acts in {action_space}, "
        f"but {game} gives {offered} and has {game.action_count} actions"
    )
