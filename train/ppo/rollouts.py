"""Collecting the steps that PPO learns from, with their advantages."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch

from pyragym.agents.neural.network import Network
from pyragym.agents.turn_wrapper import TurnWrapper
from pyragym.envs import migrations
from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.batch import Batch
from pyragym.train.ppo.policies import Choice, Inputs, Policy, joined
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import Settings


class Steps(NamedTuple):
    """A row a step. In a whole rollout they are in order of time, and then of game."""

    inputs: Inputs
    masks: Array
    actions: Array
    log_probabilities: Array  # of those actions, under the policy that played
    advantages: Array
    returns: Array

    def take(self, rows: Array) -> "Steps":
        return Steps(self.inputs[rows], *(column[rows.ravel()] for column in self[1:]))


class Rollout(NamedTuple):
    minibatches: Iterator[Steps]  # of every epoch
    decisions: int  # what it counts for in the run's budget
    finished: list[float]  # the returns of the games that ended


def estimate_advantages(
    rewards: Array, values: Array, seats: Array, ended: Array, settings: Settings
) -> Array:
    """GAE (Schulman et al., 2016), from each decision of a seat to the next one of that seat.

    All are [step, game], but `rewards` has the seat as a last axis. `values` and `seats` are the
    mover's, and have one step more. A decision with no next one in the rollout gets no advantage.
    """
    games, advantages = np.arange(rewards.shape[1]), np.zeros(ended.shape, np.float32)
    earned, next_value, next_advantage = ahead = np.zeros((3, *rewards.shape[1:]), np.float32)
    next_value[:] = np.nan
    next_value[games, seats[-1]] = values[-1]
    gamma, decay = settings.gamma, settings.gamma * settings.gae_lambda
    for step in reversed(range(len(rewards))):
        ahead[:, ended[step]] = 0
        earned += rewards[step].astype(np.float32)
        mover = games, seats[step]
        error = earned[mover] + gamma * next_value[mover] - values[step]
        advantages[step] = np.where(np.isnan(error), 0, error) + decay * next_advantage[mover]
        earned[mover], next_value[mover], next_advantage[mover] = 0, values[step], advantages[step]
    return advantages


def shuffled_steps(settings: Settings, rng: np.random.RandomState) -> Iterator[Array]:
    """One epoch's minibatches, without a last one of a single step: its advantage has no scale."""
    games, times = np.divmod(
        rng.permutation(settings.envs * settings.rollout_steps), settings.rollout_steps
    )
    rows = times * settings.envs + games
    for first in range(0, len(rows) - 1, settings.batch_size):
        yield rows[first : first + settings.batch_size]


def shuffled_sequences(settings: Settings, rng: np.random.RandomState) -> Iterator[Array]:
    """The same for a recurrent policy, as [step, game]: a minibatch has every step of its games."""
    rows = np.arange(settings.envs * settings.rollout_steps).reshape(-1, settings.envs)
    games, size = rng.permutation(settings.envs), math.ceil(settings.batch_size / len(rows))
    for first in range(0, settings.envs, size):
        if (minibatch := rows[:, games[first : first + size]]).size > 1:
            yield minibatch


class Actor:
    """It has its own copy of the policy and its own generators, so it can play beside a learner."""

    def __init__(self, batch: Batch, policy: Policy, settings: Settings, seed: int) -> None:
        self.batch, self.policy, self.settings = batch, policy.eval(), settings
        self._seed_to_begin: int | None = seed  # None once the games have begun
        self._returns_so_far = np.zeros(batch.size)
        self._starts = np.ones(batch.size, bool)  # which games have just begun
        self._memory = policy.initial_memory(batch.size)
        # The noise goes on from where the making of the first weights left off.
        self._noise = torch.Generator().set_state(torch.get_rng_state())
        self._shuffler = np.random.RandomState(seed)

    def prepare(self, network: Network, used: float) -> None:
        """Before a rollout by this network, with the share `used` of the budget gone."""

    def count_decisions(self, masks: Array) -> int:
        return len(masks)

    @torch.no_grad()
    def collect(self, network: Network, used: float) -> Rollout:
        self.policy.start_from(network)
        self.prepare(network, used)
        if self._seed_to_begin is not None:
            self.batch.reset(self._seed_to_begin)
            self._seed_to_begin = None

        every_input, rows, finished, seats = [], [], [], [self.batch.reward_columns()]
        observations, masks = self.batch.observe()
        for _ in range(self.settings.rollout_steps):
            inputs, choice = self._choose(observations, masks)
            chosen = choice.sample(self._noise)
            decided = chosen, choice.log_probability_of(chosen), choice.values
            actions, log_probabilities, values = (each.cpu().numpy() for each in decided)
            (observations, next_masks, rewards, ended), _ = self.batch.step_and_restart(actions)
            every_input.append(inputs)
            rows.append((masks, actions, log_probabilities, values, rewards, ended))
            seats.append(self.batch.reward_columns())
            finished += self._add_to_returns(rewards[:, 0], ended)
            masks, self._starts, self._memory = next_masks, ended, choice.memory
        _, last = self._choose(observations, masks)

        *played, values, rewards, ended = map(np.array, zip(*rows, strict=True))
        every_value = np.vstack([values, last.values.cpu().numpy()])
        advantages = estimate_advantages(
            rewards, every_value, np.array(seats), ended, self.settings
        )
        columns = map(np.concatenate, (*played, advantages, advantages + values))
        steps = Steps(joined(every_input), *columns)
        return Rollout(self._minibatches(steps), self.count_decisions(steps.masks), finished)

    def _choose(self, observations: Array, masks: Array) -> tuple[Inputs, Choice]:
        inputs = self.policy.read(observations, self._starts, self._memory)
        return inputs, self.policy(inputs, masks)

    def _minibatches(self, steps: Steps) -> Iterator[Steps]:
        """Those of the first epoch are copied out now, as the learner is the busier of the two."""
        shuffled = shuffled_sequences if self.policy.is_recurrent else shuffled_steps
        epochs = [
            list(shuffled(self.settings, self._shuffler)) for _ in range(self.settings.epochs)
        ]
        first = [steps.take(rows) for rows in epochs[0]]
        return itertools.chain(first, (steps.take(rows) for epoch in epochs[1:] for rows in epoch))

    def _add_to_returns(self, rewards: Array, ended: Array) -> list[float]:
        self._returns_so_far += rewards
        finished: list[float] = self._returns_so_far[ended].tolist()
        self._returns_so_far[ended] = 0
        return finished

    def state(self) -> Saved:
        """A copy, which later rollouts leave as it is."""
        shuffler: Any = self._shuffler.get_state()
        return {
            "torch_random": self._noise.get_state().numpy(),
            "numpy_random": list(shuffler[1:]),
            "games": self._games() if self._seed_to_begin is None else None,
        }

    def restore(self, saved: Saved, steps: int) -> None:
        self._noise.set_state(torch.tensor(saved["torch_random"]))
        shuffler: Any = "MT19937", *saved["numpy_random"]
        self._shuffler.set_state(shuffler)
        if games := saved["games"]:
            if migrations.copy_states(games["arrays"][0], games["layout"], self.batch.states):
                self._restore_games(games)
            else:
                self._seed_to_begin = steps  # new games, on new deals

    def _games(self) -> Saved:
        return {
            "layout": str(self.batch.states.dtype.descr),
            "arrays": [np.frombuffer(array, np.uint8) for array in self.batch.to_bytes()],
            "returns": self._returns_so_far.copy(),
            "starts": self._starts,
            "memories": [np.frombuffer(each.tobytes(), np.uint8) for each in self._memories()],
        }

    def _restore_games(self, games: Saved) -> None:
        """All but their states, which may have had to be migrated."""
        arrays = self.batch.states, *games["arrays"][1:]
        self.batch.load_bytes([array.tobytes() for array in arrays])
        self._returns_so_far[:] = games["returns"]
        for memory, stored in zip(self._memories(), games["memories"], strict=True):
            memory[:] = stored.view(memory.dtype).reshape(memory.shape)
        self._starts, self._seed_to_begin = games["starts"], None

    def _memories(self) -> list[Array]:
        """The policy's and the opponents'. One that holds Python objects cannot be stored."""
        others = self.batch.seating.memories if isinstance(self.batch, TurnWrapper) else []
        memories = self._memory, *others
        return [memory for memory in memories if memory is not None and not memory.dtype.hasobject]
