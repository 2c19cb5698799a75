"""A Stable-Baselines3 model as an agent. Its files hold pickles, so loading one runs its code."""

import json
import pickle
import zipfile
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.save_util import json_to_data
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.custom.model_spaces import ModelInputs, could_be_raw, inputs_of
from pyragym.agents.custom.user_code import existing_file
from pyragym.agents.spec import AgentSpec
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


def policy_of(model: Any, game: Game, name: str, statistics: VecNormalize | None) -> "ModelPolicy":
    inputs = inputs_of(name, model.observation_space, model.action_space, game)
    remembers = inputs.frames > 1 or _lstm_of(model) is not None
    return (RememberingPolicy if remembers else ModelPolicy)(model, game, name, inputs, statistics)


def _lstm_of(model: Any) -> Any:
    return getattr(getattr(model, "policy", model), "lstm_actor", None)


class ModelPolicy:
    def __init__(
        self,
        model: Any,
        game: Game,
        name: str,
        inputs: ModelInputs,
        statistics: VecNormalize | None,
    ) -> None:
        self.model, self.name, self.inputs = model, name, inputs
        self.observation = inputs.encoding.name
        self._has_values_only = isinstance(model, DQN | QRDQN)
        # Always taking the likeliest action would destroy a policy's bluffing.
        self._samples = game.players > 1 and not self._has_values_only
        self._statistics = statistics
        if statistics is None and isinstance(model, BaseAlgorithm):  # and not just its policy
            self._statistics = model.get_vec_normalize_env()
        if self._statistics is None and self._had_vec_normalize():
            raise UserError(
                f"{name} was trained on scaled observations, as under VecNormalize, and needs the "
                "statistics; write sb3:FILE.zip:STATISTICS.pkl, or load the model with that env"
            )

    def __call__(self, observations: Array, masks: Array) -> Any:
        return self._answer(self._scaled(self._join([observations, masks])), masks)

    def _answer(self, given: Any, masks: Array) -> Any:
        masking = {"action_masks": masks} if isinstance(self.model, MaskablePPO) else {}
        if not self._samples:
            return self.model.predict(given, deterministic=True, **masking)[0]
        with torch.no_grad():
            tensors, _ = self.model.policy.obs_to_tensor(given)
            return self.model.policy.get_distribution(tensors, **masking).distribution.probs

    def _join(self, parts: list[Array]) -> Any:
        """Observations and masks, in the form of the model's space."""
        key, mask_key = self.inputs.key, self.inputs.mask_key
        if key is None:
            return parts[0]
        return {key: parts[0]} | ({} if mask_key is None else {mask_key: parts[1].astype("f4")})

    def _scaled(self, given: Any) -> Any:
        return given if self._statistics is None else self._statistics.normalize_obs(given)

    def _had_vec_normalize(self) -> bool:
        """That wrapper alone leaves the space as it was, though its observations lie outside it."""
        # A .zip keeps the last observation too. SB3 has no public way to it, and no other record.
        last = getattr(self.model, "_last_obs", None)
        if last is not None:
            return not could_be_raw(self.inputs.own_part(last), self.inputs.encoding)
        # It has been given another env since. Off-policy models keep an original in any case.
        original = getattr(self.model, "_last_original_obs", None)
        return original is not None and not self._has_values_only


class RememberingPolicy(ModelPolicy):
    """A model that takes stacked frames, or has an LSTM, or both."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._lstm, self._space = _lstm_of(self.model), self.model.observation_space
        self._is_flat = len(self.inputs.own_part(self._space).shape) == 1
        self._pads_with_zeros = self.inputs.frames == 1 or self._padding() == "zero"
        scaled_space = self._statistics.observation_space if self._statistics else self._space
        self._scales_each_frame = spaces.flatdim(scaled_space) != spaces.flatdim(self._space)

    def _padding(self) -> str:
        """What stands in for the frames from before a game began. A .zip does not record it."""
        env = self.model.get_env() if isinstance(self.model, BaseAlgorithm) else None
        if env is None:
            return "zero" if self._is_flat else "reset"  # VecFrameStack's, or Gymnasium's default
        padding = env.get_attr("padding_type")[0] if env.has_attr("padding_type") else "zero"
        if padding not in ("zero", "reset"):
            raise UserError(f"{self.name} pads its frames with its own value; give it as a policy")
        return str(padding)

    def initial_state(self, games: int) -> tuple[Array, Array, Array]:
        """The earlier frames, whether the game has begun, and the LSTM's hidden and cell state."""
        width = self.inputs.encoding.size + spaces.flatdim(self.model.action_space)
        lstm_shape = (2, self._lstm.num_layers, self._lstm.hidden_size) if self._lstm else (0,)
        earlier = np.zeros((games, self.inputs.frames - 1, width), np.float32)
        return earlier, np.zeros(games, bool), np.zeros((games, *lstm_shape), np.float32)

    def __call__(self, observations: Array, masks: Array, state: Any = None) -> Any:
        earlier, has_begun, lstm_state = state
        latest = self._frame(observations, masks)[:, None]
        if not self._pads_with_zeros:
            earlier[~has_begun] = latest[~has_begun]
        frames = np.concatenate([earlier, latest], axis=1)
        given = self._stacked(frames)
        if self._lstm:
            answer, lstm_state = self._answer_with_lstm(given, lstm_state)
        else:
            answer = self._answer(given, masks)
        return answer, (frames[:, 1:], np.ones_like(has_begun), lstm_state)

    def _frame(self, observations: Array, masks: Array) -> Array:
        """A row a game: its observation, and then its mask."""
        if self._scales_each_frame:
            scaled = self._scaled(self._join([observations, masks]))
            observations = self.inputs.own_part(scaled)
            masks = masks if self.inputs.mask_key is None else scaled[self.inputs.mask_key]
        return np.hstack([observations, masks], dtype=np.float32)

    def _stacked(self, frames: Array) -> Any:
        parts = np.split(frames, [self.inputs.encoding.size], axis=2)
        given = self._join([p.reshape(len(p), -1) if self._is_flat else p for p in parts])
        return given if self._scales_each_frame else self._scaled(given)

    @torch.no_grad()
    def _answer_with_lstm(self, given: Any, state: Array) -> tuple[Any, Any]:
        policy = getattr(self.model, "policy", self.model)
        policy.set_training_mode(False)
        hidden, cell = torch.tensor(state, device=policy.device).movedim(0, 2).contiguous()
        starts = torch.zeros(len(state), device=policy.device)  # a new game's state is zero anyway
        choice, after = policy.get_distribution(
            policy.obs_to_tensor(given)[0], (hidden, cell), starts
        )
        answer = choice.distribution.probs if self._samples else choice.mode()
        return answer, torch.stack(after).movedim(2, 0)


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
