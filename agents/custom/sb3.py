"""Loading a Stable-Baselines3 model as an agent. Its files hold pickles, so this runs its code."""

import json
import pickle
import zipfile
from typing import Any

import gymnasium as gym
import torch
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.save_util import json_to_data
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.custom.model_policy import policy_of
from pyragym.agents.custom.model_spaces import inputs_of
from pyragym.agents.custom.user_code import existing_file
from pyragym.agents.spec import AgentSpec
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

# A saved model is loaded by the first whose policies include its own. A2C's and TRPO's are PPO's.
_ALGORITHMS: tuple[Any, ...] = (MaskablePPO, RecurrentPPO, PPO, QRDQN, DQN)


def saved_model_agent(spec: AgentSpec, game: Game) -> BatchPolicy:
    model = _load_model(spec.file)
    statistics = None if spec.argument is None else _load_statistics(spec.argument, model, game)
    return model_agent(model, game, spec.text, statistics)


def model_agent(
    model: Any, game: Game, name: str, statistics: VecNormalize | None = None
) -> BatchPolicy:
    return BatchPolicy(policy_of(model, game, name, statistics), game, name)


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
            f"{file} does not load as a MaskablePPO, RecurrentPPO, PPO, A2C, DQN or QRDQN model: "
            f"{error!r}"
        ) from error


def _base_policy(algorithm: Any) -> Any:
    """Its plain one, which SB3 lists first, and from which the others are derived."""
    return next(iter(algorithm.policy_aliases.values()))


def _load_statistics(file: str, model: Any, game: Game) -> VecNormalize:
    """As `VecNormalize.load` does, but their space may be that of one frame or of a stack."""
    path = existing_file(file)
    try:
        statistics: VecNormalize = pickle.loads(path.read_bytes())
        env: gym.Env[Any, Any] = gym.Env()
        env.observation_space, env.action_space = statistics.observation_space, model.action_space
        statistics.set_venv(DummyVecEnv([lambda: env]))
        scaled = inputs_of(file, env.observation_space, env.action_space, game)
        taken = inputs_of("the model", model.observation_space, model.action_space, game)
        if scaled not in (taken, taken._replace(frames=1)):
            raise ValueError("they are for other observations")
    except Exception as error:
        raise UserError(
            f"{file} does not load as this model's VecNormalize statistics: {error!r}"
        ) from error
    return statistics
