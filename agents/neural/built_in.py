"""The built-in torch modules, from an env's observation to a policy and a value."""

import itertools
import math
from collections.abc import Sequence

import torch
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


def linear(inputs: int, outputs: int, gain: float = math.sqrt(2), bias: bool = True) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias)
    nn.init.orthogonal_(layer.weight, gain)
    if bias:
        nn.init.zeros_(layer.bias)
    return layer


class Gru(nn.Module):
    """The later layers read both the first layer and the GRU, which is as wide as the last layer.

    Most moves need only what is in sight, and that need not pass through the GRU.
    """

    def __init__(self, observation_size: int, action_count: int, hidden: Sequence[int]) -> None:
        super().__init__()
        first, memory = hidden[0], hidden[-1]
        self.first = linear(observation_size, first)
        self.cell = nn.GRUCell(first, memory)
        self.rest = Mlp(first + memory, action_count, hidden[1:])
        # An update gate that begins nearly shut keeps a card for long enough to learn its worth.
        nn.init.uniform_(self.cell.bias_hh[memory : 2 * memory], 0, 4)

    def initial_state(self, games: int) -> Tensor:
        return torch.zeros(games, self.cell.hidden_size)

    def forward(self, observations: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        units = self.first(observations).relu_()
        state = self.cell(units, state)
        return *self.rest(torch.cat([units, state], -1)), state

    def unroll(self, observations: Tensor, starts: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        """As `forward` at each step, but faster. All but the state are [step, game, ...]."""
        units, states = self.first(observations).relu_(), []
        for step_units, goes_on in zip(units, ~starts[..., None], strict=True):
            state = self.cell(step_units, state * goes_on)
            states.append(state)
        return *self.rest(torch.cat([units, torch.stack(states)], -1)), state
