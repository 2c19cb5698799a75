"""Masked PPO, one update at a time: an actor collects a rollout, and the policy learns from it."""

import copy
import itertools
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from pyragym.agents.core.random_state import globals_seeded
from pyragym.agents.neural.modules import as_arrays, as_tensors
from pyragym.agents.neural.network import Network
from pyragym.agents.turn_wrapper import TurnWrapper
from pyragym.envs.games import Game
from pyragym.train.parts import Parts
from pyragym.train.ppo.actors import SolitaireActor, self_play_actor
from pyragym.train.ppo.policies import Choice, ModulePolicy, MoveScoringPolicy, Policy
from pyragym.train.ppo.rollouts import Actor, Rollout, Steps
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import Settings

MEASURES = ("entropy", "policy_loss", "value_loss", "approx_kl")


def ppo_loss(
    choice: Choice, steps: Steps, settings: Settings, entropy_weight: float
) -> tuple[Tensor, Tensor]:
    """The clipped loss (Schulman et al., 2017) of a `choice` at these steps, and its `MEASURES`.

    The tests check its gradient against that of sb3-contrib's MaskablePPO.
    """
    actions, old_log_probabilities, advantages, returns = (
        torch.as_tensor(column, device=choice.values.device)
        for column in (steps.actions, steps.log_probabilities, steps.advantages, steps.returns)
    )
    log_ratio = choice.log_probability_of(actions) - old_log_probabilities
    entropies, ratio = choice.entropy(), log_ratio.exp()
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    unclipped = advantages * ratio
    clipped = advantages * ratio.clamp(1 - settings.clip_range, 1 + settings.clip_range)
    policy_loss = -torch.min(unclipped, clipped).mean()
    value_loss = torch.nn.functional.mse_loss(returns, choice.values)
    entropy = entropies.mean()
    loss = policy_loss - entropy_weight * entropy + settings.value_weight * value_loss
    with torch.no_grad():
        approx_kl = (ratio - 1 - log_ratio).mean()
        return loss, torch.stack([entropy, policy_loss, value_loss, approx_kl])


_RETURNS_KEPT = 2000


class _Ahead(NamedTuple):
    """A rollout that waits for the next update, and all that it takes to collect it again."""

    rollout: Rollout
    actor_before: Saved
    network: Network
    used: float


class PpoLearner:
    def __init__(
        self,
        game: Game,
        settings: Settings,
        seed: int,
        parts: Parts,
        device: str = "cpu",
        workers: int = 1,
    ) -> None:
        self.settings, self._seed, self._device, self._workers = settings, seed, device, workers
        # Someone's own module may draw random numbers, or keep statistics, as it learns.
        self._learners = (
            1 if parts.architecture.factory else min(workers, settings.parallel_batches)
        )
        self._ahead: _Ahead | None = None
        self.steps = self._updates = 0
        with globals_seeded(seed, device):
            self.policy = _make_policy(game, settings, parts).to(device)
        with globals_seeded(seed, device):
            twin = _make_policy(game, settings, parts).to(device)
            self.actor = _make_actor(game, twin, settings, seed, parts)
        self._magnet = copy.deepcopy(self.policy).eval() if settings.magnet else None
        self._optimizer = torch.optim.Adam(self.policy.parameters(), fused=True)
        self._average = self.policy.export()
        self._returns: deque[float] = deque(maxlen=_RETURNS_KEPT)
        self._measures: dict[str, float] = {}

    def network(self) -> Network:
        """The weights to keep: a running average, which without `averaging` is the latest."""
        return self._average

    def update(self, used: float) -> None:
        """Collect one rollout and learn from it, with the share `used` of the budget gone."""
        network = self.policy.export()
        with self._globals_of(self._updates):
            rollout = self._ahead.rollout if self._ahead else self.actor.collect(network, used)
        with self._globals_of(self._updates):
            if self.settings.overlap:
                self._learn_and_collect(rollout, network, used)
            else:
                self._learn(rollout, used)
        self.steps += rollout.decisions
        self._returns += rollout.finished
        self._updates += 1
        # The poor early weights must fade faster than the setting alone would let them.
        kept = min(self.settings.averaging, self._updates / (self._updates + 4))
        self._average = _blend(self._average, self.policy.export(), kept)

    def _globals_of(self, update: int) -> AbstractContextManager[None]:
        seed = np.random.SeedSequence([self._seed, update]).generate_state(1)[0]
        return globals_seeded(int(seed), self._device)

    def _learn_and_collect(self, rollout: Rollout, network: Network, used: float) -> None:
        """The actor plays by the weights from before this update, however many cores there are."""
        if self._workers == 1:
            self._collect_ahead(network, used)
            self._learn(rollout, used)
            return
        with _threads(1) as helper:
            learning = helper.submit(self._learn, rollout, used)
            self._collect_ahead(network, used)
            learning.result()

    def _collect_ahead(self, network: Network, used: float) -> None:
        before = self.actor.state()
        self._ahead = _Ahead(self.actor.collect(network, used), before, network, used)

    def _learn(self, rollout: Rollout, used: float) -> None:
        settings, policy, optimizer = self.settings, self.policy.train(), self._optimizer
        optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - used)
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * used
        parameters, measured = list(policy.parameters()), list[Tensor]()
        if self._magnet:
            self._magnet.start_from(self._average)

        def gradients_of(steps: Steps) -> tuple[Sequence[Tensor], Tensor]:
            choice = policy(steps.inputs, steps.masks)
            loss, measures = ppo_loss(choice, steps, settings, entropy_weight)
            if self._magnet:  # magnetic mirror descent (Sokota et al., 2023), with a moving magnet
                with torch.no_grad():
                    magnet = self._magnet(steps.inputs, steps.masks)
                loss = loss + settings.magnet * choice.divergence_from(magnet).mean()
            if not loss.isfinite():
                raise FloatingPointError("the loss is no longer finite")
            return torch.autograd.grad(loss, parameters, materialize_grads=True), measures

        with _threads(self._learners) as pool:
            each = pool.map if self._learners > 1 else map
            while together := list(
                itertools.islice(rollout.minibatches, settings.parallel_batches)
            ):
                gradients, measures = zip(*each(gradients_of, together), strict=True)
                # Added up in order, so the weights do not depend on the cores.
                for parameter, first, *others in zip(parameters, *gradients, strict=True):
                    parameter.grad = sum(others, first) / len(together) if others else first
                torch.nn.utils.clip_grad_norm_(parameters, settings.gradient_norm)
                optimizer.step()
                measured += measures
        self._measures = dict(zip(MEASURES, torch.stack(measured).mean(0).tolist(), strict=True))

    def metrics(self) -> dict[str, Any]:
        practice_return = float(np.mean(self._returns)) if self._returns else None
        return {"practice_return": practice_return, **self._measures}

    def state(self) -> Saved:
        """A rollout is too large to store, so `restore` collects again one that was waiting."""
        moments, ahead = self._optimizer.state_dict()["state"], self._ahead
        return (ahead.actor_before if ahead else self.actor.state()) | {
            "ahead": ahead and {"weights": dict(ahead.network.tensors), "used": ahead.used},
            "steps": self.steps,
            "updates": self._updates,
            "average": dict(self._average.tensors),
            "policy": as_arrays(self.policy.state_dict()),
            "moments": [as_arrays(each) for each in moments.values()],
            "with_moments": list(moments),  # a parameter that gets no gradient has none
            "returns": list(self._returns),
        }

    def restore(self, saved: Saved) -> None:
        self.steps, self._updates = saved["steps"], saved["updates"]
        self._average = self._average.with_tensors(saved["average"])
        self.policy.load_state_dict(as_tensors(saved["policy"]))
        moments = dict(zip(saved["with_moments"], map(as_tensors, saved["moments"]), strict=True))
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        self._returns += saved["returns"]
        self.actor.restore(saved, self.steps)
        if ahead := saved["ahead"]:
            with self._globals_of(self._updates - 1):
                self._collect_ahead(self._average.with_tensors(ahead["weights"]), ahead["used"])


def _threads(count: int) -> ThreadPoolExecutor:
    of_torch = (torch.get_num_threads(),)  # each thread has its own setting
    return ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=of_torch)


def _make_policy(game: Game, settings: Settings, parts: Parts) -> Policy:
    sized = replace(parts.architecture, hidden=settings.hidden, observation=settings.observation)
    policy = ModulePolicy(game, sized) if sized.is_module else MoveScoringPolicy(game, settings)
    if parts.start:
        policy.start_from(parts.start)
    return policy


def _make_actor(game: Game, policy: Policy, settings: Settings, seed: int, parts: Parts) -> Actor:
    if game.is_solitaire:
        return SolitaireActor(game, policy, settings, seed)
    if not parts.opponents:
        return self_play_actor(game, policy, settings, seed)
    opponents = list(parts.opponents)
    tables = TurnWrapper(game, settings.envs, opponents, observation=policy.encoding)
    return Actor(tables, policy, settings, seed)


def _blend(old: Network, new: Network, kept: float) -> Network:
    """Whole numbers, such as a layer's count of batches, are taken as they are now."""
    before, after = old.tensors, dict(new.tensors)
    for name, array in after.items():
        if array.dtype.kind == "f":
            after[name] = np.asarray(kept * before[name] + (1 - kept) * array)
    return new.with_tensors(after)
