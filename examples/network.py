"""A torch module of your own, which `pyragym train` trains in any game.

pyragym train golf --network py:examples/network.py:make_network:width=64 --out runs/mine
pyragym eval golf py:runs/mine
"""

import torch
from torch import nn


class Residual(nn.Module):
    def __init__(self, observation_size, action_count, width):
        super().__init__()
        self.embed = nn.Linear(observation_size, width)
        self.block = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU())
        self.policy, self.value = nn.Linear(width, action_count), nn.Linear(width, 1)

    def forward(self, observations):
        units = self.embed(observations).relu()
        units = units + self.block(units)
        return self.policy(units), self.value(units)  # the learner masks the logits


def make_network(observation_size, action_count, width=128):
    return Residual(observation_size, action_count, width)


class Lstm(nn.Module):
    """One that remembers: py:examples/network.py:Lstm."""

    def __init__(self, observation_size, action_count, width=64):
        super().__init__()
        self.embed, self.cell = nn.Linear(observation_size, width), nn.LSTMCell(width, width)
        self.policy, self.value = nn.Linear(width, action_count), nn.Linear(width, 1)

    def initial_state(self, games):
        return torch.zeros(games, self.cell.hidden_size), torch.zeros(games, self.cell.hidden_size)

    def forward(self, observations, state):
        units = self.embed(observations).relu()
        state = self.cell(units, state)
        units = units + state[0]
        return self.policy(units), self.value(units), state
