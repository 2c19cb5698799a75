"""Collecting MaskablePPO's rollouts from a batch.

Its own collector makes a dict and a mask for each env at each step, and its buffer has the policy
work out every move's features a second time. Here a step stays in arrays.
"""

from collections.abc import Iterator
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer

from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.batch import Batch
from pyragym.train.ppo.policy import Inputs, TrainablePolicy, joined


class Rollouts(MaskableRolloutBuffer):
    """SB3 is given a step's number in place of its observation, and `get` puts the inputs back."""

    def __init__(self, steps: int, _observations: gym.Space[Any], *args: Any, **keywords: Any):
        super().__init__(steps, gym.spaces.Box(0, 2**62, (), np.int64), *args, **keywords)
        self._inputs: list[Inputs] = []
        self.returns_so_far = np.zeros(self.n_envs)  # of the games in play
        self.starts = np.ones(self.n_envs, bool)  # which of those have just begun

    @torch.no_grad()
    def collect(self, batch: Batch, policy: TrainablePolicy) -> list[float]:
        """Fill the buffer, and give the returns of the games that ended."""
        self.reset()
        self._inputs, finished = [], []
        observations, masks = batch.observe()
        policy.set_training_mode(False)
        for step in range(self.buffer_size):
            self._inputs.append(policy.read(observations))
            chosen, values, log_probabilities = policy(self._inputs[-1], action_masks=masks)
            actions, numbers = chosen.cpu().numpy(), step * self.n_envs + np.arange(self.n_envs)
            (observations, next_masks, rewards, ended), _ = batch.step_and_restart(actions)
            outcome = rewards[:, 0], self.starts, values, log_probabilities
            self.add(numbers, actions, *outcome, action_masks=masks)
            finished += self._add_to_returns(rewards[:, 0], ended)
            masks, self.starts = next_masks, ended
        last_values = policy.predict_values(policy.read(observations))
        self.compute_returns_and_advantage(last_values, self.starts)
        return finished

    def _add_to_returns(self, rewards: Array, ended: Array) -> list[float]:
        self.returns_so_far += rewards
        finished: list[float] = self.returns_so_far[ended].tolist()
        self.returns_so_far[ended] = 0
        return finished

    def get(self, batch_size: int | None = None) -> Iterator[Any]:  # type: ignore[override]
        """Without a last minibatch of one, whose advantage MaskablePPO would scale to NaN."""
        inputs = joined(self._inputs)
        for samples in super().get(batch_size):
            if len(samples.actions) > 1:
                numbers = samples.observations.cpu().numpy().ravel()
                yield samples._replace(observations=inputs[numbers])  # type: ignore[arg-type]
