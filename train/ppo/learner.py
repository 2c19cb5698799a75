"""sb3-contrib's MaskablePPO, driven one update at a time."""

from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from pyragym.agents.families import move_features
from pyragym.agents.neural.modules import as_arrays, as_tensors
from pyragym.agents.neural.network import Architecture, Network
from pyragym.envs import migrations
from pyragym.envs.adapters.sb3_vec import GameVecEnv
from pyragym.envs.engine.batch import Batch
from pyragym.train.parts import Parts
from pyragym.train.ppo.policy import ModulePolicy, MoveScoringPolicy, TrainablePolicy
from pyragym.train.ppo.random_state import OwnGenerators
from pyragym.train.ppo.rollouts import Rollouts
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import Settings

_RETURNS_KEPT = 2000


def _policy_for(
    batch: Batch, settings: Settings, architecture: Architecture
) -> tuple[type[TrainablePolicy], dict[str, Any]]:
    if architecture.is_module:
        sized = replace(architecture, hidden=settings.hidden, observation=settings.observation)
        return ModulePolicy, {"architecture": sized}
    return MoveScoringPolicy, {
        "features": move_features(batch.game, settings.encoding),
        "state_dtype": batch.states.dtype,
        "hidden": settings.hidden,
        "values_are_chances": batch.game.is_solitaire,
    }


def _blend(old: Network, new: Network, kept: float) -> Network:
    """Whole numbers, such as a layer's count of batches, are taken as they are now."""
    before, after = old.tensors, dict(new.tensors)
    for name, array in after.items():
        if array.dtype.kind == "f":
            after[name] = np.asarray(kept * before[name] + (1 - kept) * array)
    return new.with_tensors(after)


class PpoLearner:
    def __init__(
        self, batch: Batch, settings: Settings, seed: int, parts: Parts, device: str
    ) -> None:
        self.settings = settings
        self._learning_rate = settings.learning_rate
        self._batch = batch
        self._seed_to_begin: int | None = seed  # None once the games have begun
        self._returns: deque[float] = deque(maxlen=_RETURNS_KEPT)
        self._generators = OwnGenerators(seed)
        policy, keywords = _policy_for(batch, settings, parts.architecture)
        with self._generators.in_use():
            self.model = MaskablePPO(
                policy,
                GameVecEnv(batch),
                learning_rate=lambda _: self._learning_rate,
                n_steps=settings.rollout_steps,
                batch_size=settings.batch_size,
                n_epochs=settings.epochs,
                gamma=settings.gamma,
                gae_lambda=settings.gae_lambda,
                vf_coef=settings.value_weight,
                clip_range=settings.clip_range,
                max_grad_norm=settings.gradient_norm,
                rollout_buffer_class=Rollouts,
                policy_kwargs=keywords,
                device=device,
            )
        self.model.set_logger(Logger(None, []))
        if parts.start:
            self._policy.start_from(parts.start)
        self._updates = 0
        self._average = self.latest()

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    def network(self) -> Network:
        """The weights to keep: a running average, which without `averaging` is the latest."""
        return self._average

    def latest(self) -> Network:
        return self._policy.export()

    @property
    def _policy(self) -> TrainablePolicy:
        assert isinstance(self.model.policy, TrainablePolicy)
        return self.model.policy

    @property
    def _rollouts(self) -> Rollouts:
        assert isinstance(self.model.rollout_buffer, Rollouts)
        return self.model.rollout_buffer

    def update(self, used: float) -> None:
        """Collect one rollout and learn from it, with the share `used` of the budget gone."""
        settings = self.settings
        self._learning_rate = settings.learning_rate * (1 - used)
        self.model.ent_coef = settings.entropy + (settings.final_entropy - settings.entropy) * used
        if self._seed_to_begin is not None:
            self._batch.reset(self._seed_to_begin)
            self._seed_to_begin = None
        with self._generators.in_use():
            self._returns += self._rollouts.collect(self._batch, self._policy)
            self.model.num_timesteps += settings.rollout_steps * self._batch.size
            self.model.train()
        if not np.isfinite(self.model.logger.name_to_value["train/loss"]):
            raise FloatingPointError("the loss is no longer finite")
        self._updates += 1
        # The poor early weights must fade faster than the setting alone would let them.
        kept = min(settings.averaging, self._updates / (self._updates + 4))
        self._average = _blend(self._average, self.latest(), kept)

    def state(self) -> Saved:
        model, (_, numbers, *rest) = self.model, self._generators.state.numpy
        moments = model.policy.optimizer.state_dict()["state"]
        return {
            "steps": self.steps,
            "updates": self._updates,
            "average": dict(self._average.tensors),
            "policy": as_arrays(model.policy.state_dict()),
            "moments": [as_arrays(each) for each in moments.values()],
            "with_moments": list(moments),  # a parameter that gets no gradient has none
            "torch_random": self._generators.state.torch.numpy(),
            "numpy_random": [numbers, *rest],  # SB3 shuffles its batches with NumPy's own generator
            "returns": list(self._returns),
            "games": self._games() if self._updates else None,
        }

    def restore(self, saved: Saved) -> None:
        model, optimizer = self.model, self.model.policy.optimizer
        model.num_timesteps, self._updates = saved["steps"], saved["updates"]
        self._average = self._average.with_tensors(saved["average"])
        model.policy.load_state_dict(as_tensors(saved["policy"]))
        moments = dict(zip(saved["with_moments"], map(as_tensors, saved["moments"]), strict=True))
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        self._generators.state = self._generators.state._replace(
            numpy=("MT19937", *saved["numpy_random"]), torch=torch.tensor(saved["torch_random"])
        )
        if saved["games"]:
            self._returns += saved["returns"]
            self._restore_games(saved["games"])

    def _games(self) -> Saved:
        return {
            "layout": str(self._batch.states.dtype.descr),
            "arrays": [np.frombuffer(a, np.uint8) for a in self._batch.to_bytes()],
            "returns": self._rollouts.returns_so_far,
            "starts": self._rollouts.starts,
        }

    def _restore_games(self, games: Saved) -> None:
        batch, (stored, *others) = self._batch, games["arrays"]
        if not migrations.copy_states(stored, games["layout"], batch.states):
            self._seed_to_begin = self.steps  # new games, on new deals
            return
        batch.load_bytes([array.tobytes() for array in (batch.states, *others)])
        self._rollouts.returns_so_far[:] = games["returns"]
        self._rollouts.starts, self._seed_to_begin = games["starts"], None

    def metrics(self) -> dict[str, Any]:
        logged = self.model.logger.name_to_value
        return {
            "practice_return": float(np.mean(self._returns)) if self._returns else None,
            "entropy": -float(logged["train/entropy_loss"]),
            "policy_loss": float(logged["train/policy_gradient_loss"]),
            "value_loss": float(logged["train/value_loss"]),
            "approx_kl": float(logged["train/approx_kl"]),
        }
