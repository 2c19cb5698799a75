"""What PPO asks of a policy."""

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pyragym.agents.core.agent import Memory
from pyragym.agents.neural.network import Network
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.encoding import Encoding
from pyragym.train.ppo.inputs import Inputs

NO_MOVE = -1e9  # the score of a column that stands for no legal move


class Choice(NamedTuple):
    """A row a step, and a column for each move."""

    log_probabilities: Tensor
    probabilities: Tensor
    actions: Tensor
    values: Tensor  # one a step
    memory: Memory = None  # of each game, after its last step

    def sample(self, generator: torch.Generator) -> Tensor:
        """An action for each row. The CPU draws the noise, so a checkpoint suits any device."""
        uniform = torch.rand(self.probabilities.shape, generator=generator).to(self.values.device)
        noise = uniform.clamp(1e-20).log()
        columns = (self.probabilities / (1e-12 - noise)).max(1, keepdim=True).indices
        return self.actions.gather(1, columns)[:, 0]

    def log_probability_of(self, actions: Tensor) -> Tensor:
        return (self.log_probabilities * (self.actions == actions[:, None])).sum(1)

    def entropy(self) -> Tensor:
        return -(self.probabilities * self.log_probabilities).sum(1)

    def divergence_from(self, other: "Choice") -> Tensor:
        """The KL divergence at each step."""
        return (self.probabilities * (self.log_probabilities - other.log_probabilities)).sum(1)


class Policy(nn.Module):
    """Without distribution objects, whose checks cost more than a small network does."""

    encoding: Encoding  # the observation that it takes
    is_recurrent = False

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def export(self) -> Network: ...

    @abstractmethod
    def start_from(self, network: Network) -> None: ...

    def initial_memory(self, games: int) -> Memory:
        return None

    def read(self, observations: Array, starts: Array, memory: Memory) -> Inputs:
        """What `forward` takes for one step of many games."""
        return observations

    @abstractmethod
    def forward(self, inputs: Any, masks: Array) -> Choice: ...


def check_bounded(outputs: Tensor) -> None:
    largest = outputs.detach().abs().max().item()
    if not largest < -NO_MOVE / 10:  # true of NaN too
        cause = "are NaN" if np.isnan(largest) else "have grown without bound"
        raise FloatingPointError(f"the network's outputs {cause}")
