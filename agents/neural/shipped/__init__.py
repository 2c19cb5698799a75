"""The networks behind `best` and `solid`. Each one's JSON holds the command that trained it."""

import functools
from pathlib import Path

from pyragym.agents.families import agents_for
from pyragym.agents.neural.clearing import ClearingAgent
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.players import MoveScorer
from pyragym.agents.neural.weights import load_network
from pyragym.envs.games import PRESETS, Game, make_game

FOLDER = Path(__file__).parent


def best_agent(game: Game) -> MoveScorer:
    kind = ClearingAgent if agents_for(game).planning else MoveScorer
    return kind("best", game, shipped_network(name_of_best(game)))


def solid_agent(game: Game) -> MoveScorer:
    return MoveScorer("solid", game, shipped_network(agents_for(game).networks(game)["solid"]))


def name_of_best(game: Game) -> str:
    """The network of the preset that has these very rules, or else one for any options."""
    for preset in PRESETS:
        if (FOLDER / f"{preset}.json").exists() and make_game(preset).rules == game.rules:
            return preset
    return agents_for(game).networks(game)["best"]


@functools.cache
def shipped_network(name: str) -> Network:
    return load_network(FOLDER / f"{name}.json")
