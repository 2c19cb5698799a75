"""Playing a trained network, without torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyragym.agents.base import SamplingAgent
from pyragym.agents.features import MoveFeatures
from pyragym.envs.games import Game
from pyragym.envs.intrinsics import scratch
from pyragym.envs.jit import Array, States, entry

WIDEST_LAYER = 1024


@dataclass(frozen=True)
class Network:
    """Layers with ReLU between them, from a move's features to its score and then any extras."""

    features: MoveFeatures
    layers: Sequence[tuple[Array, Array]]  # each a weight of shape (inputs, outputs), and a bias


class NetworkAgent(SamplingAgent):
    """Takes its best move in a solitaire. At a table it samples, or it could never bluff."""

    def __init__(self, name: str, game: Game, network: Network) -> None:
        super().__init__(name, game)
        self.features = network.features
        self._widths = np.array([self.features.size, *(len(bias) for _, bias in network.layers)])
        parts = [part.ravel() for weight, bias in network.layers for part in (bias, weight)]
        self._parameters = np.concatenate(parts).astype(np.float32)

    def scores(self, views: States) -> Array:
        """A score for every action: minus infinity for an illegal one, 0 for the only legal one."""
        scores = np.where(self.game.masks(views), np.float32(0), np.float32(-np.inf))
        choices = np.flatnonzero(np.bitwise_count(views["legal"]) > 1)
        moves = self.features.describe(views.take(choices))
        move_scores = np.empty(len(moves.rows), np.float32)
        _score(moves.features, self._parameters, self._widths, move_scores)
        scores[choices[moves.rows], moves.actions] = move_scores
        return scores

    def probabilities(self, views: States, keys: Array) -> Array:
        scores = self.scores(views)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True)).astype(float)
        probabilities: Array = weights / weights.sum(axis=1, keepdims=True)
        return probabilities

    def act(self, views: States, keys: Array) -> Array:
        if not self.game.is_solitaire:
            return super().act(views, keys)
        actions: Array = self.scores(views).argmax(axis=1)
        return actions


@entry()
def _score(features: Array, parameters: Array, widths: Array, scores: Array) -> None:
    """Row by row: BLAS rounds differently for different batch sizes, which could flip a choice."""
    inputs = scratch(WIDEST_LAYER, np.float32)
    outputs = scratch(WIDEST_LAYER, np.float32)
    for move in range(len(features)):
        for index in range(widths[0]):
            inputs[index] = features[move, index]
        at = 0
        for layer in range(1, len(widths)):
            width = widths[layer]
            bias = parameters[at : at + width]
            for index in range(width):
                outputs[index] = bias[index]
            for source in range(widths[layer - 1]):
                at += width
                activation = inputs[source]
                if activation != 0:
                    weights = parameters[at : at + width]
                    for index in range(width):
                        outputs[index] += activation * weights[index]
            at += width
            for index in range(width):
                inputs[index] = max(outputs[index], np.float32(0))
        scores[move] = outputs[0]
