"""A MaskablePPO policy in which one small network scores each legal move.

Its observations are the bytes of the agent's view. From those it describes each legal move, and
the network gives that move a score and a value. The policy is the softmax of the scores, and the
critic is the policy's average of the values.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.network import Network
from pyragym.envs.compiled.jit import Array

_NO_MOVE = -1e9  # the score of a column that pads a game with fewer moves


class _Choice(NamedTuple):
    """A row a game, and a column for each of its legal moves."""

    log_probabilities: Tensor
    probabilities: Tensor
    actions: Tensor
    values: Tensor  # one a game


class MoveScoringPolicy(MaskableActorCriticPolicy):
    def __init__(
        self,
        *args: Any,
        features: MoveFeatures,
        state_dtype: np.dtype[Any],
        hidden: tuple[int, ...],
        values_are_chances: bool,
        **keywords: Any,
    ) -> None:
        self.move_features = features
        self.state_dtype = state_dtype
        self.hidden = hidden
        self.values_are_chances = values_are_chances
        super().__init__(*args, **keywords)

    def _build(self, lr_schedule: Any) -> None:
        widths = (self.move_features.size, *self.hidden, 2)
        self.layers = nn.ModuleList(nn.Linear(*shape) for shape in itertools.pairwise(widths))
        for layer in self.layers:
            self.init_weights(layer, gain=0.01 if layer is self.layers[-1] else 1.0)
        self.optimizer = torch.optim.Adam(self.parameters(), lr=lr_schedule(1), fused=True)

    def export(self) -> Network:
        arrays = [parameter.detach().numpy().copy() for parameter in self.layers.parameters()]
        weights = [weight.T for weight in arrays[::2]]
        return Network(self.move_features, list(zip(weights, arrays[1::2], strict=True)))

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Array | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        choice = self._choose(obs)
        noise = 0 if deterministic else torch.rand_like(choice.probabilities).clamp(1e-20).log()
        columns = (choice.probabilities / (1e-12 - noise)).argmax(1, keepdim=True)
        log_probabilities = choice.log_probabilities.gather(1, columns)[:, 0]
        return choice.actions.gather(1, columns)[:, 0], choice.values, log_probabilities

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        choice = self._choose(obs)
        log_probabilities = choice.log_probabilities[choice.actions == actions[:, None]]
        entropy = -(choice.probabilities * choice.log_probabilities).sum(1)
        return choice.values, log_probabilities, entropy

    def predict_values(self, obs: Any) -> Tensor:
        return self._choose(obs).values

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Array | None = None
    ) -> Tensor:
        return self.forward(observation, deterministic)[0]

    def _choose(self, obs: Tensor) -> _Choice:
        views = obs.to(torch.uint8).contiguous().numpy().view(self.state_dtype)[:, 0]
        moves = self.move_features.describe(views)
        outputs = torch.from_numpy(moves.features)
        for index, layer in enumerate(self.layers):
            outputs = layer(outputs.relu_() if index else outputs)
        if not outputs.detach().abs().max() < -_NO_MOVE / 10:  # true of NaN too
            raise FloatingPointError("the network's outputs have grown without bound")
        scores, move_values = outputs.unbind(1)
        if self.values_are_chances:
            move_values = (move_values - 2).sigmoid()  # most games are lost, so start low

        counts = np.bitwise_count(views["legal"])
        is_move = torch.from_numpy(np.arange(counts.max()) < counts[:, None])

        def pad(values: Tensor, padding: float) -> Tensor:
            padded = torch.full(is_move.shape, padding, dtype=values.dtype)
            return padded.masked_scatter(is_move, values)

        log_probabilities = pad(scores, _NO_MOVE).log_softmax(1)
        probabilities = log_probabilities.exp()
        values = (probabilities.detach() * pad(move_values, 0)).sum(1, keepdim=True)
        actions = pad(torch.from_numpy(moves.actions), -1)
        return _Choice(log_probabilities, probabilities, actions, values)
