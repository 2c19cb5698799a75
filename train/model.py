"""What a run trains: which network, from which weights, and on which device."""

from typing import Any, NamedTuple

from pyragym.agents.custom.architecture import read_architecture, without_file
from pyragym.agents.families import agents_for
from pyragym.agents.neural.network import MOVE_SCORER, Architecture
from pyragym.agents.neural.players import MoveScorer, NetworkAgent
from pyragym.agents.registry import make_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


class Model(NamedTuple):
    architecture: Architecture = Architecture()
    init: NetworkAgent | None = None  # whose weights it starts from
    device: str = "cpu"


def choose_model(game: Game, network: Any, init: Any) -> Model:
    if init is None:
        return Model(read_architecture(MOVE_SCORER if network is None else network))
    agent = make_agent(init, game)
    if not isinstance(agent, NetworkAgent):
        raise UserError(f"{agent.name} has no weights to start from; give a run folder or best")
    if isinstance(agent, MoveScorer) and agent.features not in agents_for(game).features:
        raise UserError(
            f"{agent.name} plays {game} with the move features of another game, so this run "
            "cannot start from it; TriPeaks has its own, and Golf and the levels share theirs"
        )
    own = agent.network.architecture
    given = own if network is None else read_architecture(network)
    if without_file(given.name) != without_file(own.name):
        raise UserError(f"{agent.name} has the network {own.name}, so it cannot start {given.name}")
    return Model(given, agent)
