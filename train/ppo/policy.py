"""MaskablePPO policies: one that scores each legal move, and one around any torch module."""

import itertools
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from gymnasium.spaces import flatdim
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.modules import as_arrays, as_tensors, build_module, run_module
from pyragym.agents.neural.network import Architecture, Network
from pyragym.envs.compiled.jit import Array
from pyragym.train.heads import VALUE_OFFSET, with_policy_and_value

_NO_MOVE = -1e9  # the score of a column that stands for no legal move

Masks = Array | Tensor | None


@dataclass(frozen=True)
class LegalMoves:
    """Those of many games, in order of game and then of action."""

    features: Array
    actions: Array
    counts: Array  # one a game

    def __getitem__(self, games: Array) -> "LegalMoves":
        counts = self.counts[games]
        shifts = self.counts.cumsum()[games] - counts.cumsum()  # from their new places to the old
        moves = np.arange(counts.sum()) + shifts.repeat(counts)
        return LegalMoves(self.features.take(moves, axis=0), self.actions[moves], counts)


Inputs: TypeAlias = LegalMoves | Array  # what a policy has read in the observations of many games


def joined(parts: Sequence[Any]) -> Inputs:
    if isinstance(parts[0], LegalMoves):
        columns = zip(*((part.features, part.actions, part.counts) for part in parts), strict=True)
        return LegalMoves(*map(np.concatenate, columns))
    return np.concatenate(parts)


class _Choice(NamedTuple):
    """A row a game, and a column for each move."""

    log_probabilities: Tensor
    probabilities: Tensor
    actions: Tensor
    values: Tensor  # one a game


class TrainablePolicy(MaskableActorCriticPolicy):
    """Without SB3's distribution objects, whose checks cost more than a small network does."""

    @abstractmethod
    def export(self) -> Network: ...

    @abstractmethod
    def start_from(self, network: Network) -> None: ...

    def read(self, observations: Array) -> Inputs:
        """What the other methods take in place of observations."""
        return observations

    @abstractmethod
    def _make_layers(self) -> None: ...

    @abstractmethod
    def _choose(self, inputs: Any, masks: Masks) -> _Choice: ...

    def _build(self, lr_schedule: Any) -> None:
        """SB3's constructor calls this, and has no public way to leave its own layers out."""
        self._make_layers()
        self.optimizer = torch.optim.Adam(self.parameters(), lr=lr_schedule(1), fused=True)

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Masks = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        choice = self._choose(obs, action_masks)
        # From the CPU's generator on every device, so that one checkpoint suits them all.
        uniform = torch.rand(choice.probabilities.shape).to(choice.values.device)
        noise = 0 if deterministic else uniform.clamp(1e-20).log()
        columns = (choice.probabilities / (1e-12 - noise)).max(1, keepdim=True).indices
        log_probabilities = choice.log_probabilities.gather(1, columns)[:, 0]
        return choice.actions.gather(1, columns)[:, 0], choice.values, log_probabilities

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Masks = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        choice = self._choose(obs, action_masks)
        log_probabilities = (choice.log_probabilities * (choice.actions == actions[:, None])).sum(1)
        entropy = -(choice.probabilities * choice.log_probabilities).sum(1)
        return choice.values, log_probabilities, entropy

    def predict_values(self, obs: Any) -> Tensor:
        return self._choose(obs, None).values


def _check_bounded(outputs: Tensor) -> None:
    largest = outputs.detach().abs().max().item()
    if not largest < -_NO_MOVE / 10:  # true of NaN too
        cause = "are NaN" if np.isnan(largest) else "have grown without bound"
        raise FloatingPointError(f"the network's outputs {cause}")


class MoveScoringPolicy(TrainablePolicy):
    """Its observations are the bytes of the agent's view, from which it describes each legal move.

    The network gives that move a score and a value. The policy is the softmax of the scores, and
    the critic is the policy's average of the values.
    """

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

    def _make_layers(self) -> None:
        widths = (self.move_features.size, *self.hidden, 2)
        self.layers = nn.ModuleList(nn.Linear(*shape) for shape in itertools.pairwise(widths))
        for layer in self.layers:
            self.init_weights(layer, gain=0.01 if layer is self.layers[-1] else 1.0)

    def export(self) -> Network:
        arrays = list(as_arrays(self.layers.state_dict()).values())
        weights = [weight.T for weight in arrays[::2]]
        return Network.of_layers(self.move_features, list(zip(weights, arrays[1::2], strict=True)))

    def start_from(self, network: Network) -> None:
        tensors = with_policy_and_value(network).tensors
        self.load_state_dict(as_tensors({name: array.T for name, array in tensors.items()}))

    def read(self, observations: Array) -> LegalMoves:
        views = observations.view(self.state_dtype)[:, 0]
        features, _, actions = self.move_features.describe(views)
        return LegalMoves(features, actions, np.bitwise_count(views["legal"]).astype(np.int64))

    def _choose(self, inputs: LegalMoves, masks: Masks) -> _Choice:
        device = self.device
        outputs = torch.from_numpy(inputs.features).to(device)
        for index, layer in enumerate(self.layers):
            outputs = layer(outputs.relu_() if index else outputs)
        _check_bounded(outputs)
        scores, move_values = outputs.unbind(1)
        if self.values_are_chances:
            move_values = (move_values + VALUE_OFFSET).sigmoid()

        # A column for each game: torch is slow along a last axis as short as a game's moves.
        counts = inputs.counts
        games = np.arange(len(counts)).repeat(counts)
        rows = np.arange(len(games)) - (counts.cumsum() - counts)[games]
        cells = torch.from_numpy(rows * len(counts) + games).to(device)

        def pad(values: Tensor, padding: float) -> Tensor:
            blank = values.new_full((counts.max() * len(counts),), padding)
            return blank.scatter(0, cells, values).view(-1, len(counts))

        logits = pad(scores, _NO_MOVE)
        log_probabilities, probabilities = logits.log_softmax(0), logits.softmax(0)
        values = (probabilities.detach() * pad(move_values, 0)).sum(0)
        actions = pad(torch.from_numpy(inputs.actions).to(device), -1)
        return _Choice(log_probabilities.T, probabilities.T, actions.T, values[:, None])


class ModulePolicy(TrainablePolicy):
    """The module takes the env's observations, and returns logits and values."""

    def __init__(self, *args: Any, architecture: Architecture, **keywords: Any) -> None:
        self.architecture = architecture
        super().__init__(*args, **keywords)

    def _make_layers(self) -> None:
        self._actions = flatdim(self.action_space)
        self.module = build_module(
            self.architecture, flatdim(self.observation_space), self._actions
        )

    def export(self) -> Network:
        return Network(self.architecture, as_arrays(self.module.state_dict()))

    def start_from(self, network: Network) -> None:
        self.module.load_state_dict(as_tensors(network.tensors))

    def _choose(self, inputs: Array, masks: Masks) -> _Choice:
        obs = torch.as_tensor(inputs, device=self.device)
        logits, values = run_module(self.architecture.name, self.module, obs, self._actions)
        _check_bounded(values)
        if masks is not None:
            is_illegal = torch.as_tensor(masks, device=obs.device) == 0
            _check_bounded(logits.masked_fill(is_illegal, 0))
            logits = logits.masked_fill(is_illegal, _NO_MOVE)
        log_probabilities = logits.log_softmax(1)
        actions = torch.arange(logits.shape[1], device=obs.device).expand_as(logits)
        return _Choice(log_probabilities, logits.softmax(1), actions, values)
