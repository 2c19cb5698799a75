"""The policies that PPO trains: what they read, and the choice that they make of it."""

import functools
import itertools
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from pyragym.agents.core.agent import Memory
from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.recurrence import like_state, parts_of
from pyragym.agents.families import encoding_for, move_features
from pyragym.agents.neural.modules import ModuleRunner, as_arrays, as_tensors, build_module
from pyragym.agents.neural.network import VALUE_OFFSET, Architecture, Network, with_policy_and_value
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import overwrite
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import State
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.train.settings import Settings


class LegalMoves:
    """Those of many games, in order of game and then of action. `counts` has one number a game."""

    def __init__(self, features: Array, actions: Array, counts: Array) -> None:
        self.features, self.actions, self.counts = features, actions, counts
        # A grid with a column for each game: torch is slow along a last axis as short as the moves.
        games = np.arange(len(counts)).repeat(counts)
        rows = np.arange(len(games)) - (counts.cumsum() - counts)[games]
        self.cells = rows * len(counts) + games
        self.grid_of_actions = np.full((counts.max(), len(counts)), -1)
        self.grid_of_actions.ravel()[self.cells] = actions

    def __getitem__(self, games: Array) -> "LegalMoves":
        counts = self.counts[games]
        shifts = self.counts.cumsum()[games] - counts.cumsum()  # from their new places to the old
        moves = np.arange(counts.sum()) + shifts.repeat(counts)
        return LegalMoves(self.features.take(moves, axis=0), self.actions[moves], counts)


@dataclass(frozen=True)
class Sequences:
    """What a recurrent policy reads: some steps in a row, of many games."""

    observations: Array  # [step, game, number]
    starts: Array  # [step, game]: whether a new game begins there
    memory: Memory  # before the first step

    def __getitem__(self, rows: Array) -> "Sequences":
        """`rows` is [step, game], and holds each of its games' steps."""
        games = rows[0]
        return Sequences(self.observations[:, games], self.starts[:, games], self.memory[games])


# What a policy has read in the observations of many steps.
Inputs: TypeAlias = LegalMoves | Sequences | Array


def joined(parts: Sequence[Any]) -> Inputs:
    """One step after another."""
    if isinstance(parts[0], LegalMoves):
        columns = zip(*((part.features, part.actions, part.counts) for part in parts), strict=True)
        return LegalMoves(*map(np.concatenate, columns))
    if isinstance(parts[0], Sequences):
        observations, starts = zip(*((p.observations, p.starts) for p in parts), strict=True)
        return Sequences(np.concatenate(observations), np.concatenate(starts), parts[0].memory)
    return np.concatenate(parts)


@functools.cache
def view_encoding(family: Family) -> Encoding:
    """The bytes of a seat's view, from which `MoveScoringPolicy` works out its own features."""
    hide, state_dtype = family.hide, family.state_dtype

    @kernel
    def write_view(state: State, seat: int, out: Array) -> None:
        view = out.view(state_dtype)[0]
        overwrite(view, state)
        hide(view, seat)

    return Encoding((Field("bytes", state_dtype.itemsize, 255),), write_view, "view", np.uint8)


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


class ModulePolicy(Policy):
    """A module from the env's observations to logits and values, which may be recurrent."""

    def __init__(self, game: Game, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.encoding = encoding_for(game, str(architecture.observation))
        self.module = build_module(architecture, game)
        self._runner = ModuleRunner(architecture.name, self.module, game.action_count)
        self.is_recurrent = self._runner.recurrence is not None
        if self.is_recurrent and architecture.factory and hasattr(self.module, "unroll"):
            self._check_unroll()

    def export(self) -> Network:
        return Network(self.architecture, as_arrays(self.module.state_dict()))

    def start_from(self, network: Network) -> None:
        self.module.load_state_dict(as_tensors(network.tensors))

    def initial_memory(self, games: int) -> Memory:
        return self._runner.initial_memory(games)

    def read(self, observations: Array, starts: Array, memory: Memory) -> Inputs:
        if self.is_recurrent:
            return Sequences(observations[None], starts[None], memory)
        return observations

    def forward(self, inputs: Array | Sequences, masks: Array) -> Choice:
        if not isinstance(inputs, Sequences):
            logits, values = self._runner.call(torch.as_tensor(inputs, device=self.device))
            return masked_choice(logits, values, masks)
        recurrence = self._runner.recurrence
        assert recurrence is not None
        observations = torch.as_tensor(inputs.observations, device=self.device).float()
        starts = torch.as_tensor(inputs.starts, device=self.device)
        state = self._on_device(recurrence.unpack(inputs.memory))
        unroll = getattr(self.module, "unroll", self._unroll)
        logits, values, state = unroll(observations, starts, state)
        choice = masked_choice(logits.flatten(0, 1), values.flatten(), masks)
        return choice._replace(memory=recurrence.pack(state, len(inputs.memory)))

    def _unroll(self, observations: Tensor, starts: Tensor, state: Any) -> tuple[Any, ...]:
        """Step by step. Where a new game begins, the state is the module's initial one again."""
        module: Any = self.module
        initial, outputs = parts_of(self._on_device(module.initial_state(starts.shape[1]))), []
        for step_observations, is_new in zip(observations, starts, strict=True):
            parts = [
                torch.where(is_new.view(-1, *[1] * (kept.ndim - 1)), new, kept)
                for new, kept in zip(initial, parts_of(state), strict=True)
            ]
            *output, state = self._runner.call(step_observations, like_state(state, parts))
            outputs.append(output)
        return *map(torch.stack, zip(*outputs, strict=True)), state

    @torch.no_grad()
    def _check_unroll(self) -> None:
        """It learns by `unroll` and plays by `forward`, so a difference would go unnoticed."""
        module: Any = self.module
        name, starts = self.architecture.name, torch.tensor([[0, 1], [0, 0], [1, 0], [0, 0]]) == 1
        seen = torch.linspace(0, 1, 8 * self.encoding.size).view(4, 2, -1)
        *expected, state = self._unroll(seen, starts, module.initial_state(2))
        try:
            *found, own_state = module.unroll(seen, starts, module.initial_state(2))
            pairs = zip([*found, *parts_of(own_state)], [*expected, *parts_of(state)], strict=True)
            agrees = all(a.reshape(b.shape).allclose(b, rtol=1e-3, atol=1e-4) for a, b in pairs)
        except FAILURES as error:
            raise AgentFailure(f"the unroll of {name} failed with {error!r}") from error
        if not agrees:
            raise UserError(f"the unroll of {name} does not give what forward gives step by step")

    def _on_device(self, state: Any) -> Any:
        parts = [torch.as_tensor(part, device=self.device) for part in parts_of(state)]
        return like_state(state, parts)


def masked_choice(logits: Tensor, values: Tensor, masks: Array) -> Choice:
    is_illegal = torch.as_tensor(masks == 0, device=logits.device)
    check_bounded(values)
    check_bounded(logits.masked_fill(is_illegal, 0))
    logits = logits.masked_fill(is_illegal, NO_MOVE)
    actions = torch.arange(logits.shape[1], device=logits.device).expand_as(logits)
    return Choice(logits.log_softmax(1), logits.softmax(1), actions, values)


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
