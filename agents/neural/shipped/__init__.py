"""The networks behind `best`. Each one's JSON holds the command that trained it."""

from pathlib import Path

from pyragym.agents.neural.network import NetworkAgent
from pyragym.agents.neural.weights import move_scorer_from, read_network
from pyragym.envs.games import Game, make_game

FOLDER = Path(__file__).parent


def shipped_presets(game: Game) -> list[str]:
    """Those of the game's family that have a network."""
    return [name for name in game.family.presets if (FOLDER / f"{name}.json").exists()]


def best_agent(game: Game) -> NetworkAgent:
    """The network of the preset whose options are nearest to the game's."""

    def distance(preset: str) -> tuple[int, bool]:
        options = make_game(preset).options
        differences = sum(game.options.get(name) != value for name, value in options.items())
        return differences + len(game.options.keys() - options.keys()), preset != game.preset

    path = FOLDER / f"{min(shipped_presets(game), key=distance)}.json"
    return NetworkAgent("best", game, move_scorer_from(read_network(path, game, "best")))
