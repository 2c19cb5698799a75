"""Torch modules that take an env's observation: `--network mlp`, and people's own."""

import copy
import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.families import encoding_for
from pyragym.agents.neural.mlp import Mlp
from pyragym.agents.neural.network import ScoringAgent
from pyragym.agents.neural.perceptron import WIDEST_LAYER
from pyragym.agents.neural.trained import Architecture, Design, Tensors, TrainedNetwork
from pyragym.agents.neural.weights import SavedNetwork
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

_TRIAL_ROWS = 3


def as_arrays(tensors: dict[str, Tensor]) -> dict[str, Array]:
    """Copies, in main memory."""
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


def as_tensors(arrays: Tensors) -> dict[str, Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


class Blueprint:
    """Builds the modules of one architecture for one game, and checks what they return."""

    def __init__(
        self, architecture: Architecture, game: Game, observation: str, hidden: Sequence[int]
    ) -> None:
        self.architecture, self.game = architecture, game
        self.encoding = encoding_for(game, observation)
        self._factory = architecture.factory or functools.partial(Mlp, hidden=hidden)
        sizes = None if architecture.factory else [*hidden, game.action_count + 1]
        self.design = Design(architecture.name, sizes, observation=observation)
        with torch.random.fork_rng(devices=[]):  # leave the program's random numbers as they were
            self._template = self.build()

    def build(self) -> nn.Module:
        name = self.architecture.name
        try:
            module = self._factory(self.encoding.size, self.game.action_count)
        except FAILURES as error:
            raise AgentFailure(
                f"{name}(observation_size, action_count) raised {error!r}"
            ) from error
        if not isinstance(module, nn.Module):
            raise UserError(f"{name} must return a torch.nn.Module, not {type(module).__name__}")
        module = module.to("cpu", torch.float32).eval()
        with torch.no_grad():  # a lazy layer takes its size here, too
            self.run(module, torch.zeros(_TRIAL_ROWS, self.encoding.size))
        if not any(parameter.requires_grad for parameter in module.parameters()):
            raise UserError(f"{name} has no parameter to train")
        return module

    def run(self, module: nn.Module, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Logits with a column for each action, and values in one column."""
        name, rows, actions = self.architecture.name, len(observations), self.game.action_count
        try:
            outputs = module(observations.float())
        except FAILURES as error:
            raise AgentFailure(
                f"{name} raised {error!r}, given observations of shape {tuple(observations.shape)}"
            ) from error
        shapes = _shape_of(outputs)
        if shapes not in ([(rows, actions), (rows,)], [(rows, actions), (rows, 1)]):
            raise UserError(
                f"{name} must return (logits, values), for {rows} observations of the shapes "
                f"({rows}, {actions}) and ({rows},), and it returned {shapes}"
            )
        return outputs[0], outputs[1].reshape(rows, 1)

    def with_tensors(self, tensors: Tensors) -> nn.Module:
        module = copy.deepcopy(self._template)
        module.load_state_dict(as_tensors(tensors))
        return module


def _shape_of(outputs: object) -> object:
    if isinstance(outputs, tuple | list):
        return [_shape_of(part) for part in outputs]
    return tuple(outputs.shape) if isinstance(outputs, Tensor) else f"a {type(outputs).__name__}"


@dataclass(frozen=True)
class ModuleNetwork(TrainedNetwork):
    blueprint: Blueprint
    state_dict: Tensors

    def architecture(self) -> Architecture:
        return self.blueprint.architecture

    def design(self) -> Design:
        return self.blueprint.design

    def tensors(self) -> Tensors:
        return self.state_dict

    def with_tensors(self, tensors: Tensors) -> "ModuleNetwork":
        return ModuleNetwork(self.blueprint, tensors)

    def agent(self, name: str, game: Game) -> "ModuleAgent":
        return ModuleAgent(name, game, self)


class ModuleAgent(ScoringAgent):
    """Plays on the CPU, wherever it was trained."""

    def __init__(self, name: str, game: Game, network: ModuleNetwork) -> None:
        super().__init__(name, game, network)
        self._blueprint = network.blueprint
        self._module = network.blueprint.with_tensors(network.state_dict)

    def scores(self, views: States) -> Array:
        observations, masks = self.game.observe(views, self._blueprint.encoding)
        with torch.no_grad():
            logits = self._blueprint.run(self._module, torch.from_numpy(observations))[0].numpy()
        if not np.isfinite(logits[masks == 1]).all():
            raise UserError(f"{self.name} gave a legal action a logit that is not finite")
        return np.where(masks, logits, -np.inf)


def module_from(saved: SavedNetwork, architecture: Architecture, game: Game) -> ModuleNetwork:
    design = saved.design
    hidden = (design.layer_sizes or [])[:-1]
    if not all(1 <= width <= WIDEST_LAYER for width in hidden):
        raise UserError(f"{saved.path} is damaged: no layers have the sizes {hidden}")
    try:
        blueprint = Blueprint(architecture, game, str(design.observation), hidden)
        blueprint.with_tensors(saved.tensors)
    except RuntimeError as error:
        cause = " ".join(str(error).split())
        raise UserError(f"{saved.path} does not fit {design.network}: {cause:.300}") from error
    return ModuleNetwork(blueprint, saved.tensors)
