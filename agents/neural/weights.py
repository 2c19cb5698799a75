"""Saved networks: NAME.safetensors holds the numbers, and NAME.json says what they are for."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from pyragym.agents.core.fit import check_fit
from pyragym.agents.families import agents_for, move_features
from pyragym.agents.neural.network import Network, layers_in
from pyragym.agents.neural.perceptron import WIDEST_LAYER, Layers
from pyragym.agents.neural.trained import MOVE_SCORER, Design, Tensors, TrainedNetwork
from pyragym.envs.core.options import Options
from pyragym.envs.errors import UserError
from pyragym.envs.files import write_atomically
from pyragym.envs.games import Game, as_preset, make_game, stored_options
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
    layer_sizes: list[int] | None = None  # the first release did not record them
    network: str = MOVE_SCORER
    observation: str | None = None
    all_table_sizes: bool = False
    training: Mapping[str, Any] = field(default_factory=dict)  # for people to read


class SavedNetwork(NamedTuple):
    design: Design
    tensors: Tensors
    path: Path  # of the tensors
    game: Game  # in the form that the network knows: to one for levels, Golf is a level


def save_network(
    path: Path,
    network: TrainedNetwork,
    game: Game,
    training: Mapping[str, Any],
    all_table_sizes: bool = False,
) -> None:
    description = _Description(
        format_version=FORMAT_VERSION,
        rules_version=game.family.rules_version,
        game=game.preset,
        options=game.options,
        **network.design()._asdict(),
        all_table_sizes=all_table_sizes,
        training=training,
    )
    # In this order, a crash between the two leaves no tensors without their description.
    write_json(path.with_suffix(".json"), asdict(description))
    tensors = safetensors.numpy.save(dict(network.tensors()))
    write_atomically(path.with_suffix(".safetensors"), tensors)


def read_network(path: Path, game: Game, name: str | None = None) -> SavedNetwork:
    """Read a run folder's best weights, or the weights that a file names, for playing `game`."""
    if path.is_dir():
        path = path / "best.safetensors"
    saved = _read_description(path)
    game = as_preset(game, saved.game)
    options = stored_options(saved.game, saved.options)
    check_fit(name or str(path), saved.game, options, game, saved.all_table_sizes)
    return _with_tensors(path, saved, game)


def read_any_network(path: Path) -> SavedNetwork:
    """The same for a caller who knows that the network suits the game."""
    saved = _read_description(path)
    return _with_tensors(path, saved, make_game(saved.game))


def _read_description(path: Path) -> _Description:
    for needed in (path.with_suffix(".safetensors"), path.with_suffix(".json")):
        if not needed.is_file():
            raise UserError(
                f"{needed} is missing; saved weights are a .safetensors and a .json, and a run "
                "from track has none"
            )
    return read_json(path.with_suffix(".json"), _Description, FORMAT_VERSION)


def _with_tensors(path: Path, saved: _Description, game: Game) -> SavedNetwork:
    description_path, tensor_path = path.with_suffix(".json"), path.with_suffix(".safetensors")
    newest_rules, newest_encoding = game.family.rules_version, len(agents_for(game).features)
    check_version(f"{description_path} has rules version", saved.rules_version, newest_rules)
    encoding = saved.encoding_version
    check_version(f"{description_path} has encoding version", encoding, newest_encoding)
    try:
        tensors = safetensors.numpy.load_file(tensor_path)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        raise UserError(f"{tensor_path} is damaged: {error!r}") from error
    design = Design(saved.network, saved.layer_sizes, encoding, saved.observation)
    return SavedNetwork(design, tensors, tensor_path, game)


def move_scorer_from(saved: SavedNetwork) -> Network:
    features = move_features(saved.game, saved.design.encoding_version)
    try:
        layers = layers_in(saved.tensors)
    except KeyError as error:
        raise UserError(f"{saved.path} is damaged: {error!r}") from error
    _check_layers(saved.path, layers, features.size)
    _check_whole(saved.path, [len(bias) for _, bias in layers], saved.design.layer_sizes)
    return Network(features, layers)


def _check_layers(path: Path, layers: Layers, inputs: int) -> None:
    """The compiled forward pass checks no index."""
    for index, (weight, bias) in enumerate(layers):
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
        inputs = len(bias)


def _check_whole(path: Path, sizes: list[int], described: list[int] | None) -> None:
    """With its last layer gone, a network would play by one of its hidden units."""
    if described is not None and sizes != described:
        raise UserError(f"{path} is damaged: its layers have the sizes {sizes}, not {described}")
    if sizes[-1] > 2:  # a score, and from PPO a value
        raise UserError(f"{path} is damaged: a layer is missing after the one of {sizes[-1]} units")
