"""The networks behind `best` and `solid`. Each one's JSON holds the command that trained it."""

from pathlib import Path

from pyragym.agents.neural.network import NetworkAgent
from pyragym.agents.neural.weights import move_scorer_from, read_network
from pyragym.envs.games import Game, make_game

FOLDER = Path(__file__).parent


def shipped_presets(game: Game) -> list[str]:
    """Those of the game's family that have a network."""
    return [name for name in game.family.presets if (FOLDER / f"{name}.json").exists()]


def best_agent(game: Game) -> NetworkAgent:
    return _load("best", FOLDER / f"{_nearest_preset(game)}.json", game)


def has_solid(game: Game) -> bool:
    return _solid_path(game).exists()


def solid_agent(game: Game) -> NetworkAgent:
    return _load("solid", _solid_path(game), game)


def _solid_path(game: Game) -> Path:
    return FOLDER / f"{_nearest_preset(game)}-solid.json"


def _nearest_preset(game: Game) -> str:
    """Of those with a network, the one whose options differ least from the game's."""

    def distance(preset: str) -> tuple[int, bool]:
        options = make_game(preset).options
        differences = sum(game.options.get(name) != value for name, value in options.items())
        return differences + len(game.options.keys() - options.keys()), preset != game.preset

    return min(shipped_presets(game), key=distance)


def _load(name: str, path: Path, game: Game) -> NetworkAgent:
    return NetworkAgent(name, game, move_scorer_from(read_network(path, game, name)))
