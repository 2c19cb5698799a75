"""Playing a trained network. The move scorer is compiled, and needs no torch."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pyragym.agents.core.agent import Agent, Chooser, Decision, Memory, certain
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.sampling import sample_one
from pyragym.agents.neural.network import Network, with_only_a_value
from pyragym.agents.neural.perceptron import clear_inputs, forward, pack
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, kernel
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.state import State
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

Layers = tuple[Array, Array, Array]  # a network's parameters, widths and units
# A kernel: (view, legal action, parameters, widths, units) -> the network's score for the move.
Judge = Callable[[State, int, Array, Array, Array], float]


def network_of(agent: Agent) -> Network:
    if not isinstance(agent, NetworkAgent):
        raise UserError(f"{agent.name} has no weights to start from; give a run folder or best")
    return agent.network


class NetworkAgent(Agent):
    """Takes its best move in a solitaire. At a table it samples, or it could never bluff."""

    thread_safe = True
    folder: Path | None = None  # that its weights were loaded from

    def __init__(self, name: str, game: Game, network: Network) -> None:
        super().__init__(name, game)
        self.network = network
        self.samples = game.players > 1

    def probabilities(self, scores: Array) -> Array:
        """From a logit for every action, which is minus infinity for an illegal one."""
        if not self.samples:
            return certain(scores.argmax(axis=1), self.game)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True)).astype(float)
        probabilities: Array = weights / weights.sum(axis=1, keepdims=True)
        return probabilities


class MoveScorer(NetworkAgent):
    def __init__(self, name: str, game: Game, network: Network) -> None:
        super().__init__(name, game, network)
        self.features = network.features
        self.packed = pack(network.layers)
        self._judges_all = network.gives_only_a_value

    def scores(self, views: States) -> Array:
        """A policy does not judge an only legal action, which scores 0. A value network does."""
        scores = np.full((len(views), self.game.action_count), -np.inf, np.float32)
        network = *self.packed, self.packed.new_units()
        _scorer(self.features)(views, *network, self._judges_all, scores)
        return self._checked(views, scores)

    def _checked(self, views: States, scores: Array) -> Array:
        if np.count_nonzero(np.isfinite(scores)) != np.bitwise_count(views["legal"]).sum():
            raise UserError(f"the weights of {self.name} are so large that its scores overflow")
        return scores

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        """A value network's score is the logit of the chance of winning."""
        scores = self.scores(views)
        values = 1 / (1 + np.exp(-scores.astype(float))) if self._judges_all else None
        return Decision(self.probabilities(scores), values)

    @functools.cached_property
    def critic(self) -> "MoveScorer":
        """The player that goes by its values, which from value learning is the same one."""
        self.game.require_solitaire("values are chances of winning a solitaire")
        return MoveScorer(self.name, self.game, with_only_a_value(self.network))

    def action_values(self, views: States) -> Array:
        return (
            super().action_values(views) if self._judges_all else self.critic.action_values(views)
        )

    def act(self, views: States, keys: Array) -> Array:
        if self.samples:
            return super().act(views, keys)
        actions: Array = self.scores(views).argmax(axis=1)
        return actions

    def chooser(self) -> Chooser:
        return Chooser(
            _picker(self.features, self.samples), (*self.packed, self.packed.new_units())
        )


@functools.cache
def _picker(features: MoveFeatures, samples: bool) -> Callable[[State, Key, Any], int]:
    judge = judge_for(features)

    @kernel
    def pick(view: State, key: Key, network: tuple[Array, Array, Array]) -> int:
        scores, legal, best = raw_scratch(64, np.float64), view.legal, lowest_bit(view.legal)
        if count_bits(legal) == 1:
            return best
        while legal:
            action, legal = lowest_bit(legal), without_lowest(legal)
            scores[action] = judge(view, action, network[0], network[1], network[2])
            best = action if scores[action] > scores[best] else best
        if not samples:
            return best
        legal, highest = view.legal, scores[best]
        while legal:
            action, legal = lowest_bit(legal), without_lowest(legal)
            scores[action] = np.exp(scores[action] - highest)
        return sample_one(scores, view.legal, random_bits(key, view.moves))

    return pick


@functools.cache
def judge_for(features: MoveFeatures) -> Judge:
    write = features.write

    @kernel
    def judge(view: State, action: int, parameters: Array, widths: Array, units: Array) -> float:
        clear_inputs(widths, units)
        write(view, action, units)
        return forward(parameters, widths, units)

    return judge


@functools.cache
def _scorer(features: MoveFeatures) -> Callable[..., None]:
    judge = judge_for(features)

    @entry
    def score(
        views: States,
        parameters: Array,
        widths: Array,
        units: Array,
        judges_all: bool,
        scores: Array,
    ) -> None:
        for row in range(len(views)):
            legal = views[row].legal
            is_forced = count_bits(legal) == 1 and not judges_all
            while legal:
                action = lowest_bit(legal)
                scores[row, action] = (
                    0.0 if is_forced else judge(views[row], action, parameters, widths, units)
                )
                legal = without_lowest(legal)

    return score
