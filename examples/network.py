"""A torch module of your own, which `pyragym train` trains in any game.

pyragym train golf --network py:examples/network.py:make_network:width=64 --out runs/mine
pyragym eval golf py:runs/mine
"""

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
