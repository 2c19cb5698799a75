"""Torch modules that take an env's observation: the built-in ones, and people's own."""

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from pyragym.agents.core.agent import Decision, Memory
from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.chance import one_move_ahead
from pyragym.agents.core.recurrence import Recurrence
from pyragym.agents.families import encoding_for
from pyragym.agents.neural.built_in import Gru, Mlp
from pyragym.agents.neural.cards import CardsGru, CardsNetwork
from pyragym.agents.neural.network import CARDS, CARDS_GRU, GRU, MLP, Architecture, Network, Tensors
from pyragym.agents.neural.players import NetworkAgent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

_TRIAL_ROWS = 3
_BUILT_IN: dict[str, Callable[[Game, Encoding, Sequence[int]], nn.Module]] = {
    MLP: lambda game, encoding, hidden: Mlp(encoding.size, game.action_count, hidden),
    GRU: lambda game, encoding, hidden: Gru(encoding.size, game.action_count, hidden),
    CARDS: CardsNetwork,
    CARDS_GRU: CardsGru,
}


def as_arrays(tensors: dict[str, Tensor]) -> dict[str, Array]:
    """Copies, in main memory."""
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


def as_tensors(arrays: Tensors) -> dict[str, Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


def build_module(architecture: Architecture, game: Game) -> nn.Module:
    """A new module. Someone's own is tried once."""
    name, encoding = architecture.name, encoding_for(game, str(architecture.observation))
    observation_size, actions = encoding.size, game.action_count
    if architecture.factory is None:
        return _BUILT_IN[name](game, encoding, architecture.hidden).eval()
    try:
        module = architecture.factory(observation_size, actions)
    except FAILURES as error:
        raise AgentFailure(f"{name}(observation_size, action_count) raised {error!r}") from error
    if not isinstance(module, nn.Module):
        raise UserError(f"{name} must return a torch.nn.Module, not {type(module).__name__}")
    module = module.to("cpu", torch.float32).eval()
    with torch.no_grad():  # a lazy layer takes its size here, too
        runner = ModuleRunner(name, module, actions)
        observations = torch.zeros(_TRIAL_ROWS, observation_size)
        runner.step(observations, runner.initial_memory(_TRIAL_ROWS))
    if not any(parameter.requires_grad for parameter in module.parameters()):
        raise UserError(f"{name} has no parameter to train")
    return module


class ModuleRunner:
    """Calls a module, and checks what it returns. One with an `initial_state` is recurrent."""

    def __init__(self, name: str, module: nn.Module, actions: int) -> None:
        self.name, self.module, self._actions = name, module, actions
        self.recurrence = Recurrence.of(name, module)

    def initial_memory(self, games: int) -> Memory:
        return self.recurrence and self.recurrence.initial_memory(games)

    def step(self, observations: Tensor, memory: Memory) -> tuple[Tensor, Tensor, Memory]:
        """Logits with a column for each action, a value for each row, and the new memory."""
        if self.recurrence is None:
            logits, values = self.call(observations)
            return logits, values, None
        logits, values, state = self.call(observations, self.recurrence.unpack(memory))
        return logits, values, self.recurrence.pack(state, len(memory))

    def call(self, observations: Tensor, *state: Any) -> tuple[Any, ...]:
        """The same with the module's own state, if it has one, through which gradients pass."""
        try:
            outputs = self.module(observations.float(), *state)
        except FAILURES as error:
            shape = tuple(observations.shape)
            raise AgentFailure(
                f"{self.name} raised {error!r}, given observations of shape {shape}"
            ) from error
        rows, shapes = len(observations), _shape_of(outputs)
        fitting = [[(rows, self._actions), values] for values in ((rows,), (rows, 1))]
        if shapes[:2] not in fitting or len(shapes) != 2 + len(state):
            raise UserError(
                f"{self.name} must return (logits, values{', state' * len(state)}), for {rows} "
                f"observations of the shapes ({rows}, {self._actions}) and ({rows},), and it "
                f"returned {shapes}"
            )
        return outputs[0], outputs[1].reshape(rows), *outputs[2:]


def _shape_of(outputs: object) -> Any:
    if isinstance(outputs, tuple | list):
        return [_shape_of(part) for part in outputs]
    return tuple(outputs.shape) if isinstance(outputs, Tensor) else f"a {type(outputs).__name__}"


def blank_module(architecture: Architecture, game: Game) -> nn.Module:
    """One to load weights into. Making it draws none of the program's random numbers."""
    return copy.deepcopy(_template(architecture, game))


@functools.lru_cache(4)  # self-play makes an agent after every update
def _template(architecture: Architecture, game: Game) -> nn.Module:
    with torch.random.fork_rng(devices=[]):
        return build_module(architecture, game)


class ModuleAgent(NetworkAgent):
    """Plays on the CPU, wherever it was trained."""

    def __init__(self, name: str, game: Game, network: Network) -> None:
        super().__init__(name, game, network)
        self._encoding = encoding_for(game, str(network.architecture.observation))
        module = blank_module(network.architecture, game)
        module.load_state_dict(as_tensors(network.tensors))
        self._runner = ModuleRunner(network.architecture.name, module, game.action_count)

    def initial_memory(self, games: int) -> Memory:
        return self._runner.initial_memory(games)

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        observations, masks = self.game.observe(views, self._encoding)
        with torch.no_grad():
            logits, _, memory = self._runner.step(torch.from_numpy(observations), memory)
        if not np.isfinite(logits.numpy()[masks == 1]).all():
            raise UserError(f"{self.name} gave a legal action a logit that is not finite")
        return Decision(self.probabilities(np.where(masks, logits.numpy(), -np.inf)), None, memory)

    def action_values(self, views: States) -> Array:
        return one_move_ahead(self.game, views, self._chances_by_critic)

    def _chances_by_critic(self, views: States) -> Array:
        """Less the most that clearing cards can still pay, a value is a lower bound on a chance."""
        shaping = self.network.architecture.shaping
        if self.remembers or shaping is None or shaping == 1:
            raise UserError(
                f"the critic of {self.name} tells no chance of winning: that needs a network with "
                "no memory, beside its run's config.json, and a final_shaping below 1"
            )
        observations, _ = self.game.observe(views, self._encoding)
        with torch.no_grad():
            values = self._runner.step(torch.from_numpy(observations), None)[1].numpy()
        most_cards = self.game.deal(range(len(self.game.variants)))["cards_left"].max()
        chances: Array = (values - shaping * views["cards_left"] / most_cards) / (1 - shaping)
        return chances.clip(0, 1)
