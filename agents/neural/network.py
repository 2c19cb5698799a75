"""A network is what it is, its `Architecture`, and its weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.perceptron import Layers
from pyragym.envs.compiled.jit import Array

BUILT_IN = MOVE_SCORER, MLP, GRU, CARDS, CARDS_GRU = "moves", "mlp", "gru", "cards", "cards-gru"

Tensors = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class Architecture:
    """The move scorer is compiled, and reads `features`. The others are torch modules."""

    name: str = MOVE_SCORER  # a built-in one, or someone's own as it was given
    hidden: tuple[int, ...] = ()  # the widths of a built-in one's hidden layers
    features: MoveFeatures | None = None
    observation: str | None = None  # what a module reads
    factory: Callable[[int, int], Any] | None = None  # (observation size, action count) -> module
    source: bytes | None = None  # of the factory's file
    shaping: float | None = None  # the share of the reward that its critic learned card by card

    @property
    def is_module(self) -> bool:
        return self.name != MOVE_SCORER


@dataclass(frozen=True)
class Network:
    architecture: Architecture
    tensors: Tensors  # they never change; a module's are its state_dict

    @classmethod
    def of_layers(cls, features: MoveFeatures, layers: Layers) -> "Network":
        """A move scorer: ReLU layers from a move's features to its score, and from PPO a value."""
        hidden = tuple(len(bias) for _, bias in layers[:-1])
        tensors = {
            f"layers.{index}.{part}": np.array(array, np.float32, order="C")
            for index, layer in enumerate(layers)
            for part, array in zip(("weight", "bias"), layer, strict=True)
        }
        return cls(Architecture(MOVE_SCORER, hidden, features), tensors)

    @property
    def layers(self) -> Layers:
        """Of a move scorer."""
        return [
            (self.tensors[f"layers.{index}.weight"], self.tensors[f"layers.{index}.bias"])
            for index in range(len(self.architecture.hidden) + 1)
        ]

    @property
    def features(self) -> MoveFeatures:
        assert self.architecture.features, "only a move scorer has features"
        return self.architecture.features

    @property
    def gives_only_a_value(self) -> bool:
        """As from value learning, so that a move's score is the logit of its chance of winning."""
        return not self.architecture.is_module and len(self.layers[-1][1]) == 1

    def with_tensors(self, tensors: Tensors) -> "Network":
        if _shapes(tensors) != _shapes(self.tensors):
            raise ValueError("its weights have other shapes")
        return Network(self.architecture, tensors)


def _shapes(tensors: Tensors) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in tensors.items()}


VALUE_OFFSET = -2.0  # added to the logit of a chance of winning: most games are lost, so start low
_SHARPNESS = 30.0  # rival moves differ so little in value that their softmax would be nearly even


def with_policy_and_value(network: Network) -> Network:
    """PPO's move scorer has a score and a value. Value learning's has one output for both.

    The new network prefers the same moves.
    """
    *hidden, (weight, bias) = network.layers
    if len(bias) == 2:
        return network
    weight, bias = np.hstack([_SHARPNESS * weight, weight]), np.append(0, bias - VALUE_OFFSET)
    return Network.of_layers(network.features, [*hidden, (weight, bias)])


def with_only_a_value(network: Network) -> Network:
    """PPO's policy is dropped, and its critic plays."""
    *hidden, (weight, bias) = network.layers
    if len(bias) == 1:
        return network
    return Network.of_layers(network.features, [*hidden, (weight[:, 1:], bias[1:] + VALUE_OFFSET)])
