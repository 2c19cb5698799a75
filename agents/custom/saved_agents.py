"""Saved weights of any kind as an agent. Only `py:` before its name lets a run's code run."""

from pathlib import Path

from pyragym.agents.core.agent import Agent
from pyragym.agents.custom.architecture import stored_architecture
from pyragym.agents.neural.trained import MLP, MOVE_SCORER, Architecture
from pyragym.agents.neural.weights import move_scorer_from, read_network
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


def saved_agent(name: str, path: Path, game: Game, code: Architecture | bool = False) -> Agent:
    """`code` makes a network of someone's own. True allows the code in the folder to."""
    saved = read_network(path, game)
    network = saved.design.network
    if network == MOVE_SCORER:
        return move_scorer_from(saved).agent(name, game)
    if saved.game.preset != game.preset:
        raise UserError(
            f"{name} reads a level's observation; play the game level with layout={game.preset}"
        )
    if isinstance(code, Architecture):
        architecture = code
    elif network == MLP:
        architecture = Architecture(MLP)
    elif network.startswith("py:") and not code:
        raise UserError(
            f"{name} has a network of someone's own, and loading it runs the code in that folder; "
            f"if you trust it, write py:{name}"
        )
    else:
        architecture = stored_architecture(network, saved.path.parent)
    from pyragym.agents.custom.modules import module_from  # imports torch

    return module_from(saved, architecture, game).agent(name, game)
