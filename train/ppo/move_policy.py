"""The move scorer, as PPO trains it."""

import itertools

import numpy as np
import torch
from torch import Tensor, nn

from pyragym.agents.core.agent import Memory
from pyragym.agents.families import move_features
from pyragym.agents.neural.heads import VALUE_OFFSET, with_policy_and_value
from pyragym.agents.neural.modules import as_arrays, as_tensors
from pyragym.agents.neural.network import Network
from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import Game
from pyragym.train.ppo.inputs import LegalMoves, view_encoding
from pyragym.train.ppo.policy import NO_MOVE, Choice, Policy, check_bounded
from pyragym.train.settings import Settings


class MoveScoringPolicy(Policy):
    """Its observations are the bytes of the agent's view, from which it describes each legal move.

    The network gives that move a score and a value. The policy is the softmax of the scores, and
    the critic is the policy's average of the values.
    """

    def __init__(self, game: Game, settings: Settings) -> None:
        super().__init__()
        self.encoding = view_encoding(game.family)
        self.move_features = move_features(game, settings.encoding)
        self.state_dtype, self.values_are_chances = game.family.state_dtype, game.is_solitaire
        widths = (self.move_features.size, *settings.hidden, 2)
        layers = [nn.Linear(*shape) for shape in itertools.pairwise(widths)]
        for layer in layers:
            nn.init.orthogonal_(layer.weight, gain=0.01 if layer is layers[-1] else 1.0)
            nn.init.zeros_(layer.bias)
        self.layers = nn.ModuleList(layers)

    def export(self) -> Network:
        arrays = list(as_arrays(self.layers.state_dict()).values())
        weights = [weight.T for weight in arrays[::2]]
        return Network.of_layers(self.move_features, list(zip(weights, arrays[1::2], strict=True)))

    def start_from(self, network: Network) -> None:
        tensors = with_policy_and_value(network).tensors
        self.load_state_dict(as_tensors({name: array.T for name, array in tensors.items()}))

    def read(self, observations: Array, starts: Array, memory: Memory) -> LegalMoves:
        views = observations.view(self.state_dtype)[:, 0]
        features, _, actions = self.move_features.describe(views)
        return LegalMoves(features, actions, np.bitwise_count(views["legal"]).astype(np.int64))

    def forward(self, inputs: LegalMoves, masks: Array) -> Choice:
        device = self.device
        outputs = torch.from_numpy(inputs.features).to(device)
        for index, layer in enumerate(self.layers):
            outputs = layer(outputs.relu_() if index else outputs)
        check_bounded(outputs)
        scores, move_values = outputs.unbind(1)
        if self.values_are_chances:
            move_values = (move_values + VALUE_OFFSET).sigmoid()

        cells = torch.as_tensor(inputs.cells, device=device)
        actions = torch.as_tensor(inputs.grid_of_actions, device=device)

        def in_grid(values: Tensor, padding: float) -> Tensor:
            blank = values.new_full((actions.numel(),), padding)
            return blank.scatter_(0, cells, values).view_as(actions)

        logits = in_grid(scores, NO_MOVE)
        log_probabilities, probabilities = logits.log_softmax(0), logits.softmax(0)
        values = (probabilities.detach() * in_grid(move_values, 0)).sum(0)
        return Choice(log_probabilities.T, probabilities.T, actions.T, values)
