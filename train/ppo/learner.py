"""sb3-contrib's MaskablePPO, driven one update at a time."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from stable_baselines3.common.logger import Logger

from pyragym.agents.families import move_features
from pyragym.agents.neural.network import Network
from pyragym.envs.adapters.sb3_vec import GameVecEnv
from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.batch import Batch
from pyragym.train.ppo.policy import MoveScoringPolicy
from pyragym.train.runs.checkpoint import Saved, network_from
from pyragym.train.settings import Settings

_RETURNS_KEPT = 2000


def _as_arrays(tensors: Mapping[str, torch.Tensor]) -> dict[str, Array]:
    return {name: tensor.numpy() for name, tensor in tensors.items()}


def _as_tensors(arrays: Mapping[str, Array]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


class _Rollouts(MaskableRolloutBuffer):
    def get(self, batch_size: int | None = None) -> Any:
        """Without a last minibatch of one, whose advantage MaskablePPO would scale to NaN."""
        return (batch for batch in super().get(batch_size) if len(batch.actions) > 1)


class PpoLearner:
    def __init__(self, batch: Batch, settings: Settings, seed: int) -> None:
        self.settings = settings
        self._learning_rate = settings.learning_rate
        self._env = GameVecEnv(batch)
        self.model = MaskablePPO(
            MoveScoringPolicy,
            self._env,
            learning_rate=lambda _: self._learning_rate,
            n_steps=settings.rollout_steps,
            batch_size=settings.batch_size,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            vf_coef=settings.value_weight,
            rollout_buffer_class=_Rollouts,
            stats_window_size=_RETURNS_KEPT,
            policy_kwargs={
                "features": move_features(batch.game, settings.encoding),
                "state_dtype": batch.states.dtype,
                "hidden": settings.hidden,
                "values_are_chances": batch.game.is_solitaire,
            },
            seed=seed,
            device="cpu",
        )
        self.model.set_logger(Logger(None, []))
        self._updates = 0
        self._average = self.latest()

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    def network(self) -> Network:
        """The weights to keep: a running average, which without `averaging` is the latest."""
        return self._average

    def latest(self) -> Network:
        assert isinstance(self.model.policy, MoveScoringPolicy)
        return self.model.policy.export()

    def update(self, used: float) -> None:
        """Collect one rollout and learn from it, with the share `used` of the budget gone."""
        settings = self.settings
        self._learning_rate = settings.learning_rate * (1 - used)
        self.model.ent_coef = settings.entropy + (settings.final_entropy - settings.entropy) * used
        self.model.learn(1, reset_num_timesteps=False, log_interval=2)
        self._updates += 1
        # The poor early weights must fade faster than the setting alone would let them.
        kept, latest = min(settings.averaging, self._updates / (self._updates + 4)), self.latest()
        layers = [
            (kept * old[0] + (1 - kept) * new[0], kept * old[1] + (1 - kept) * new[1])
            for old, new in zip(self._average.layers, latest.layers, strict=True)
        ]
        self._average = Network(latest.features, layers)

    def state(self) -> Saved:
        model, (_, numbers, *rest) = self.model, np.random.get_state()
        moments = model.policy.optimizer.state_dict()["state"].values()
        return {
            "steps": self.steps,
            "updates": self._updates,
            "average": self._average.layers,
            "policy": _as_arrays(model.policy.state_dict()),
            "moments": [_as_arrays(each) for each in moments],
            "torch_random": torch.get_rng_state().numpy(),
            "numpy_random": [numbers, *rest],  # SB3 shuffles its batches with NumPy's own generator
            "returns": [episode["r"] for episode in model.ep_info_buffer or []],
            "games": self._games() if self._updates else None,
        }

    def restore(self, saved: Saved) -> None:
        model, optimizer = self.model, self.model.policy.optimizer
        model.num_timesteps, self._updates = saved["steps"], saved["updates"]
        self._average = network_from(self._average.features, saved["average"])
        model.policy.load_state_dict(_as_tensors(saved["policy"]))
        moments = dict(enumerate(map(_as_tensors, saved["moments"])))
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        torch.set_rng_state(torch.tensor(saved["torch_random"]))
        numbers, place, has_spare, spare = saved["numpy_random"]
        np.random.set_state(("MT19937", numbers, place, has_spare, spare))
        if saved["games"]:
            returns = ({"r": each, "l": 0} for each in saved["returns"])
            model.ep_info_buffer = deque(returns, _RETURNS_KEPT)
            model.ep_success_buffer = deque(maxlen=_RETURNS_KEPT)
            self._restore_games(saved["games"])

    def _games(self) -> Saved:
        return {
            "layout": str(self._env.batch.states.dtype.descr),
            "arrays": [np.frombuffer(a, np.uint8) for a in self._env.batch.to_bytes()],
            "returns": self._env.returns,
            "starts": self.model._last_episode_starts,
        }

    def _restore_games(self, games: Saved) -> None:
        batch = self._env.batch
        if games["layout"] != str(batch.states.dtype.descr):
            self._env.seed(self.steps)  # states of another version: begin new games, on new deals
            return
        batch.load_bytes([array.tobytes() for array in games["arrays"]])
        self._env.returns[:] = games["returns"]
        self.model._last_obs, self.model._last_episode_starts = batch.observe()[0], games["starts"]

    def metrics(self) -> dict[str, Any]:
        logged = self.model.logger.name_to_value
        returns = [episode["r"] for episode in self.model.ep_info_buffer or []]
        return {
            "practice_return": float(np.mean(returns)) if returns else None,
            "entropy": -float(logged["train/entropy_loss"]),
            "value_loss": float(logged["train/value_loss"]),
            "approx_kl": float(logged["train/approx_kl"]),
        }
