"""Which network is meant, and its saved weights as an agent. Only `py:` lets a run's code run."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.keywords import name_with_keywords
from pyragym.agents.custom.user_code import existing_file, load_function
from pyragym.agents.neural.network import BUILT_IN, Architecture, Network
from pyragym.agents.neural.weights import load_network, network_agent
from pyragym.agents.spec import Kind, parse_function
from pyragym.envs.errors import UserError, unknown
from pyragym.envs.games import Game

SOURCE_FILE = "network.py"  # in a run folder: a copy of the file that made its module


def is_own_network(name: str) -> bool:
    return name not in BUILT_IN


def read_architecture(network: Any) -> Architecture:
    if isinstance(network, Architecture):
        return network
    if callable(network):
        return Architecture(f"the function {name_with_keywords(network)}", factory=network)
    if network in BUILT_IN:
        return Architecture(network)
    if not (isinstance(network, str) and network.startswith("py:")):
        raise unknown("network", network, [*BUILT_IN, "py:FILE.py:NAME"])
    spec = parse_function(network, Kind.HEURISTIC)
    source = existing_file(spec.file).read_bytes()
    return Architecture(network, factory=load_function(spec), source=source)


def without_file(name: str) -> str:
    """What stays the same about a network's name when its file moves."""
    return name.partition(".py:")[2] or name


def stored_architecture(name: str, folder: Path) -> Architecture:
    """Runs the code that a run folder keeps."""
    if not name.startswith("py:"):
        raise UserError(
            f"{folder} has weights for {name}, whose code it does not hold; they are that module's "
            "state_dict, which safetensors.torch.load_file reads"
        )
    original = Path(parse_function(name, Kind.HEURISTIC).file).expanduser().resolve()
    if str(original.parent) not in sys.path:
        sys.path.append(str(original.parent))  # it may import the files that were beside it
    return replace(read_architecture(f"py:{folder / SOURCE_FILE}:{without_file(name)}"), name=name)


def saved_agent(name: str, path: Path, game: Game, code: Architecture | bool = False) -> Agent:
    """From a run folder's best weights, or those that a file names.

    `code` builds a network of someone's own. True allows the code in the folder to.
    """
    path = path / "best.safetensors" if path.is_dir() else path
    network = load_network(path, game)
    own = network.architecture
    if is_own_network(own.name):
        if not code and own.name.startswith("py:"):
            raise UserError(
                f"{name} has a network of someone's own, and loading it runs the code in that "
                f"folder; if you trust it, write py:{name}"
            )
        given = (
            code if isinstance(code, Architecture) else stored_architecture(own.name, path.parent)
        )
        network = Network(replace(given, observation=own.observation), network.tensors)
    if own.is_module:
        shaped = replace(network.architecture, shaping=_final_shaping(path.parent))
        network = Network(shaped, network.tensors)
    try:
        agent = network_agent(name, game, network)
    except RuntimeError as error:  # from torch
        cause = " ".join(str(error).split())
        raise UserError(f"{path} does not fit {own.name}: {cause:.300}") from error
    agent.folder = path.parent
    if is_own_network(own.name):
        agent.source_file = (path.parent / SOURCE_FILE).resolve()
    return agent


def _final_shaping(run: Path) -> float | None:
    """Only a search needs it, so weights that have left their run folder still play."""
    try:
        return float(json.loads((run / "config.json").read_bytes())["settings"]["final_shaping"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
