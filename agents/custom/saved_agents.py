"""Saved weights of any kind as an agent. Only `py:` before its name lets a run's code run."""

import json
from dataclasses import replace
from pathlib import Path

from pyragym.agents.core.agent import Agent
from pyragym.agents.custom.architecture import SOURCE_FILE, is_own_network, stored_architecture
from pyragym.agents.neural.network import Architecture, Network
from pyragym.agents.neural.weights import load_network, network_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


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
    if is_own_network(own.name):
        agent.source_file = (path.parent / SOURCE_FILE).resolve()
    return agent


def _final_shaping(run: Path) -> float | None:
    """Only a search needs it, so weights that have left their run folder still play."""
    try:
        return float(json.loads((run / "config.json").read_bytes())["settings"]["final_shaping"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
