"""The networks behind `best` and `solid`. Each one's JSON holds the command that trained it."""

import functools
from collections.abc import Mapping
from pathlib import Path

from pyragym.agents.families import agents_for
from pyragym.agents.neural.aiming import AimScorer
from pyragym.agents.neural.clearing import ClearingAgent
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.players import MoveScorer
from pyragym.agents.neural.weights import load_network
from pyragym.envs.games import Game, make_game
from pyragym.envs.plug_ins import PRESETS


def shipped_names(game: Game) -> Mapping[str, str]:
    """For `best` and `solid`, the name of the network that plays these rules, if there is any."""
    shipped = agents_for(game).shipped
    names = dict(shipped.networks(game) if shipped else {})
    for preset in PRESETS if names else ():
        if network_file(game, preset).exists() and make_game(preset).rules == game.rules:
            return names | {"best": preset}
    return names


def network_file(game: Game, name: str) -> Path:
    shipped = agents_for(game).shipped
    assert shipped, f"{game} ships no network"
    return shipped.folder / "networks" / f"{name}.json"


def best_agent(game: Game) -> MoveScorer:
    network = shipped_network(game, shipped_names(game)["best"])
    if network.features.shorthand:  # `ClearingAgent` cannot judge aims
        return AimScorer("best", game, network)
    return (ClearingAgent if game.is_solitaire else MoveScorer)("best", game, network)


def solid_agent(game: Game) -> MoveScorer:
    return MoveScorer("solid", game, shipped_network(game, shipped_names(game)["solid"]))


def shipped_network(game: Game, name: str) -> Network:
    return _load_once(network_file(game, name))


_load_once = functools.cache(load_network)
