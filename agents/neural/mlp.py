"""`--network mlp`: a plain network, from an env's observation to a policy and a value."""

import itertools
import math
from collections.abc import Sequence

from torch import Tensor, nn


class Mlp(nn.Module):
    def __init__(self, observation_size: int, action_count: int, hidden: Sequence[int]) -> None:
        super().__init__()
        widths = (observation_size, *hidden)
        self.layers = nn.ModuleList(
            linear(inputs, outputs) for inputs, outputs in itertools.pairwise(widths)
        )
        self.policy = linear(widths[-1], action_count, gain=0.01)  # nearly uniform at first
        self.value = linear(widths[-1], 1, gain=0.1)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        units = observations
        for layer in self.layers:
            units = layer(units).relu_()
        return self.policy(units), self.value(units)


def linear(inputs: int, outputs: int, gain: float = math.sqrt(2)) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer
