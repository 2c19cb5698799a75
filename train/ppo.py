"""sb3-contrib's MaskablePPO, driven one update at a time."""

from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from pyragym.agents.families import move_features
from pyragym.agents.network import Network
from pyragym.envs.adapters.sb3_vec import GameVecEnv
from pyragym.envs.batch import Batch
from pyragym.train.policy import MoveScoringPolicy
from pyragym.train.settings import Settings


class PpoLearner:
    def __init__(self, batch: Batch, settings: Settings, seed: int) -> None:
        self.settings = settings
        self._learning_rate = settings.learning_rate
        self.model = MaskablePPO(
            MoveScoringPolicy,
            GameVecEnv(batch),
            learning_rate=lambda _: self._learning_rate,
            n_steps=settings.rollout_steps,
            batch_size=settings.batch_size,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            vf_coef=settings.value_weight,
            stats_window_size=2000,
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

    def metrics(self) -> dict[str, Any]:
        logged = self.model.logger.name_to_value
        returns = [episode["r"] for episode in self.model.ep_info_buffer or []]
        return {
            "practice_return": float(np.mean(returns)) if returns else None,
            "entropy": -float(logged["train/entropy_loss"]),
            "value_loss": float(logged["train/value_loss"]),
            "approx_kl": float(logged["train/approx_kl"]),
        }
