"""Playing a trained network, without torch."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyragym.agents.base import SamplingAgent
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.perceptron import Layers, clear_inputs, forward, pack
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, States, entry, kernel
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

# A kernel: (view, legal action, parameters, widths, units) -> the network's score for the move.
Judge = Callable[[State, int, Array, Array, Array], float]


@dataclass(frozen=True)
class Network:
    """Layers with ReLU between them, from a move's features to its score and then any extras."""

    features: MoveFeatures
    layers: Layers


class NetworkAgent(SamplingAgent):
    """Takes its best move in a solitaire. At a table it samples, or it could never bluff."""

    thread_safe = True

    def __init__(self, name: str, game: Game, network: Network) -> None:
        super().__init__(name, game)
        self.features = network.features
        self.packed = pack(network.layers)
        self.samples = not game.is_solitaire

    def scores(self, views: States) -> Array:
        """A score for every action: minus infinity for an illegal one, 0 for the only legal one."""
        scores = np.full((len(views), self.game.action_count), -np.inf, np.float32)
        _scorer(self.features)(views, *self.packed, self.packed.new_units(), scores)
        if np.count_nonzero(np.isfinite(scores)) != np.bitwise_count(views["legal"]).sum():
            raise UserError(f"the weights of {self.name} are so large that its scores overflow")
        return scores

    def probabilities(self, views: States, keys: Array) -> Array:
        scores = self.scores(views)
        best = scores.max(axis=1, keepdims=True)
        weights = (np.exp(scores - best) if self.samples else scores == best).astype(float)
        probabilities: Array = weights / weights.sum(axis=1, keepdims=True)
        return probabilities

    def act(self, views: States, keys: Array) -> Array:
        if self.samples:
            return super().act(views, keys)
        actions: Array = self.scores(views).argmax(axis=1)
        return actions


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
    def score(views: States, parameters: Array, widths: Array, units: Array, scores: Array) -> None:
        for row in range(len(views)):
            legal = views[row].legal
            is_forced = count_bits(legal) == 1
            while legal:
                action = lowest_bit(legal)
                scores[row, action] = (
                    0.0 if is_forced else judge(views[row], action, parameters, widths, units)
                )
                legal = without_lowest(legal)

    return score
