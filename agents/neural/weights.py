"""From a network to its files or its agent. NAME.json says what NAME.safetensors is for."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from pyragym.agents.core.agent import check_fit
from pyragym.agents.families import agents_for, move_features, number_of_tier
from pyragym.agents.neural.aiming import AimScorer
from pyragym.agents.neural.network import MOVE_SCORER, Architecture, Network, Tensors
from pyragym.agents.neural.perceptron import WIDEST_LAYER, Layers
from pyragym.agents.neural.players import MoveScorer, NetworkAgent
from pyragym.envs import migrations
from pyragym.envs.core.options import Options
from pyragym.envs.errors import UserError
from pyragym.envs.files import write_atomically
from pyragym.envs.games import Game, as_preset, make_game
from pyragym.envs.stored import check_version, read_json, write_json

FORMAT_VERSION = 1
_LARGEST = np.finfo(np.float32).max


@dataclass(frozen=True, kw_only=True)
class _Description:
    """NAME.json."""

    format_version: int
    rules_version: int
    encoding_version: int
    game: str
    options: Options
    layer_sizes: list[int] | None  # of a built-in network, the outputs included
    network: str
    observation: str | None
    all_table_sizes: bool
    training: Mapping[str, Any] = field(default_factory=dict)  # for people to read


def save_network(
    path: Path,
    network: Network,
    game: Game,
    training: Mapping[str, Any],
    all_table_sizes: bool = False,
) -> None:
    architecture = network.architecture
    outputs = game.action_count + 1 if architecture.is_module else len(network.layers[-1][1])
    description = _Description(
        format_version=FORMAT_VERSION,
        rules_version=game.family.rules_version,
        encoding_version=number_of_tier(architecture.features) if architecture.features else 1,
        game=game.preset,
        options=game.options,
        layer_sizes=None if architecture.factory else [*architecture.hidden, outputs],
        network=architecture.name,
        observation=architecture.observation,
        all_table_sizes=all_table_sizes,
        training=training,
    )
    # In this order, a crash between the two leaves no tensors without their description.
    write_json(path.with_suffix(".json"), asdict(description))
    tensors = safetensors.numpy.save(dict(network.tensors))
    write_atomically(path.with_suffix(".safetensors"), tensors)


def network_agent(name: str, game: Game, network: Network) -> NetworkAgent:
    if not network.architecture.is_module:
        return (AimScorer if network.features.shorthand else MoveScorer)(name, game, network)
    from pyragym.agents.neural.modules import ModuleAgent  # imports torch

    return ModuleAgent(name, game, network)


def load_network(path: Path, game: Game | None = None) -> Network:
    """Read the weights that a file names, and check that they can play `game`, if one is given.

    A network of someone's own comes without its code.
    """
    saved, path = _read_description(path), path.with_suffix(".safetensors")
    own_game = make_game(saved.game)
    if game is not None:
        _check_game(path, saved, game)
    _check_versions(path.with_suffix(".json"), saved, own_game)
    try:
        tensors = safetensors.numpy.load_file(path)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged: {error!r}") from error

    if saved.network == MOVE_SCORER:
        features = move_features(own_game, saved.encoding_version)
        layers = _checked_layers(path, tensors, features.size)
        _check_whole(path, [len(bias) for _, bias in layers], saved.layer_sizes)
        return Network.of_layers(features, layers)
    hidden = tuple((saved.layer_sizes or [])[:-1])
    if not all(1 <= width <= WIDEST_LAYER for width in hidden):
        raise UserError(f"{path} is damaged: no layers have the sizes {hidden}")
    return Network(Architecture(saved.network, hidden, observation=saved.observation), tensors)


def _read_description(path: Path) -> _Description:
    for needed in (path.with_suffix(".safetensors"), path.with_suffix(".json")):
        if not needed.is_file():
            raise UserError(
                f"{needed} is missing; saved weights are a .safetensors and a .json, and a run "
                "from track has none"
            )
    return read_json(path.with_suffix(".json"), _Description, FORMAT_VERSION, migrations.weights)


def _check_game(path: Path, saved: _Description, game: Game) -> None:
    as_known = as_preset(game, saved.game)  # to a network for levels, Golf is a level
    check_fit(str(path), saved.game, saved.options, as_known, saved.all_table_sizes)
    if saved.network != MOVE_SCORER and as_known.preset != game.preset:
        raise UserError(
            f"{path} reads a level's observation; play the game level with layout={game.preset}"
        )


def _check_versions(path: Path, saved: _Description, game: Game) -> None:
    newest_encoding = max(len(agents_for(game).features), 1)
    check_version(f"{path} has rules version", saved.rules_version, game.family.rules_version)
    check_version(f"{path} has encoding version", saved.encoding_version, newest_encoding)


def _checked_layers(path: Path, tensors: Tensors, inputs: int) -> Layers:
    """The compiled forward pass checks no index."""
    layers = []
    for index in range(max(math.ceil(len(tensors) / 2), 1)):
        try:
            weight, bias = tensors[f"layers.{index}.weight"], tensors[f"layers.{index}.bias"]
        except KeyError as error:
            raise UserError(f"{path} is damaged: {error!r}") from error
        fits = bias.ndim == 1 and weight.shape == (inputs, len(bias))
        if not (fits and 1 <= len(bias) <= WIDEST_LAYER):
            raise UserError(
                f"{path} does not match its encoding: layer {index} has the shape {weight.shape}, "
                f"where {inputs} inputs and at most {WIDEST_LAYER} outputs belong"
            )
        if not all(
            part.dtype.kind == "f" and (abs(part) < _LARGEST).all() for part in (weight, bias)
        ):
            raise UserError(
                f"{path} is damaged: layer {index} holds values that are not finite floats"
            )
        layers.append((weight, bias))
        inputs = len(bias)
    return layers


def _check_whole(path: Path, sizes: list[int], described: list[int] | None) -> None:
    """With its last layer gone, a network would play by one of its hidden units."""
    if described is not None and sizes != described:
        raise UserError(f"{path} is damaged: its layers have the sizes {sizes}, not {described}")
    if sizes[-1] > 2:  # a score, and from PPO a value
        raise UserError(f"{path} is damaged: a layer is missing after the one of {sizes[-1]} units")
