"""A torch module as PPO trains it: `mlp`, `gru`, or someone's own."""

from typing import Any

import torch
from torch import Tensor

from pyragym.agents.core.agent import Memory
from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.recurrence import like_state, parts_of
from pyragym.agents.families import encoding_for
from pyragym.agents.neural.modules import ModuleRunner, as_arrays, as_tensors, build_module
from pyragym.agents.neural.network import Architecture, Network
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.train.ppo.inputs import Inputs, Sequences
from pyragym.train.ppo.policy import NO_MOVE, Choice, Policy, check_bounded


class ModulePolicy(Policy):
    """A module from the env's observations to logits and values, which may be recurrent."""

    def __init__(self, game: Game, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.encoding = encoding_for(game, str(architecture.observation))
        self.module = build_module(architecture, self.encoding.size, game.action_count)
        self._runner = ModuleRunner(architecture.name, self.module, game.action_count)
        self.is_recurrent = self._runner.recurrence is not None
        if self.is_recurrent and hasattr(self.module, "unroll"):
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
