"""Torch modules that take an env's observation: `--network mlp`, and people's own."""

import copy
import functools

import numpy as np
import torch
from torch import Tensor, nn

from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.families import encoding_for
from pyragym.agents.neural.mlp import Mlp
from pyragym.agents.neural.network import Architecture, Network, Tensors
from pyragym.agents.neural.players import NetworkAgent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

_TRIAL_ROWS = 3


def as_arrays(tensors: dict[str, Tensor]) -> dict[str, Array]:
    """Copies, in main memory."""
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


def as_tensors(arrays: Tensors) -> dict[str, Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


def build_module(architecture: Architecture, observation_size: int, actions: int) -> nn.Module:
    """A new one, which is tried once."""
    name = architecture.name
    factory = architecture.factory or functools.partial(Mlp, hidden=architecture.hidden)
    try:
        module = factory(observation_size, actions)
    except FAILURES as error:
        raise AgentFailure(f"{name}(observation_size, action_count) raised {error!r}") from error
    if not isinstance(module, nn.Module):
        raise UserError(f"{name} must return a torch.nn.Module, not {type(module).__name__}")
    module = module.to("cpu", torch.float32).eval()
    with torch.no_grad():  # a lazy layer takes its size here, too
        run_module(name, module, torch.zeros(_TRIAL_ROWS, observation_size), actions)
    if not any(parameter.requires_grad for parameter in module.parameters()):
        raise UserError(f"{name} has no parameter to train")
    return module


def run_module(
    name: str, module: nn.Module, observations: Tensor, actions: int
) -> tuple[Tensor, Tensor]:
    """Logits with a column for each action, and a value for each row."""
    try:
        outputs = module(observations.float())
    except FAILURES as error:
        raise AgentFailure(
            f"{name} raised {error!r}, given observations of shape {tuple(observations.shape)}"
        ) from error
    rows, shapes = len(observations), _shape_of(outputs)
    if shapes not in ([(rows, actions), (rows,)], [(rows, actions), (rows, 1)]):
        raise UserError(
            f"{name} must return (logits, values), for {rows} observations of the shapes "
            f"({rows}, {actions}) and ({rows},), and it returned {shapes}"
        )
    return outputs[0], outputs[1].reshape(rows)


def _shape_of(outputs: object) -> object:
    if isinstance(outputs, tuple | list):
        return [_shape_of(part) for part in outputs]
    return tuple(outputs.shape) if isinstance(outputs, Tensor) else f"a {type(outputs).__name__}"


def blank_module(architecture: Architecture, game: Game) -> nn.Module:
    """One to load weights into. Making it draws none of the program's random numbers."""
    size = encoding_for(game, str(architecture.observation)).size
    return copy.deepcopy(_template(architecture, size, game.action_count))


@functools.lru_cache(4)  # self-play makes an agent after every update
def _template(architecture: Architecture, observation_size: int, actions: int) -> nn.Module:
    with torch.random.fork_rng(devices=[]):
        return build_module(architecture, observation_size, actions)


class ModuleAgent(NetworkAgent):
    """Plays on the CPU, wherever it was trained."""

    def __init__(self, name: str, game: Game, network: Network) -> None:
        super().__init__(name, game, network)
        self._encoding = encoding_for(game, str(network.architecture.observation))
        self._module = blank_module(network.architecture, game)
        self._module.load_state_dict(as_tensors(network.tensors))

    def scores(self, views: States) -> Array:
        observations, masks = self.game.observe(views, self._encoding)
        name, inputs = self.network.architecture.name, torch.from_numpy(observations)
        with torch.no_grad():
            logits = run_module(name, self._module, inputs, self.game.action_count)[0].numpy()
        if not np.isfinite(logits[masks == 1]).all():
            raise UserError(f"{self.name} gave a legal action a logit that is not finite")
        return np.where(masks, logits, -np.inf)
