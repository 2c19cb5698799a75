"""The objects that a run's config only names: its network, first weights and opponents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyragym.agents.core.agent import Agent
from pyragym.agents.custom.saved_agents import read_architecture, without_file
from pyragym.agents.families import agents_for
from pyragym.agents.neural.network import MLP, MOVE_SCORER, Architecture, Network
from pyragym.agents.neural.players import network_of
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


class Parts(NamedTuple):
    architecture: Architecture = Architecture()  # the settings add its sizes and its inputs
    init: Agent | None = None  # whose weights the run starts from
    opponents: Sequence[Agent] = ()  # if they stay the same throughout

    @property
    def start(self) -> Network | None:
        return network_of(self.init) if self.init else None


def make_parts(game: Game, network: Any = None, init: Any = None, against: Any = None) -> Parts:
    """From the arguments of `train` with these names."""
    opponents = [] if against is None else make_opponents(against, game)
    if init is None:
        usual = MOVE_SCORER if agents_for(game).features else MLP
        return Parts(read_architecture(usual if network is None else network), None, opponents)
    agent = make_agent(init, game)
    own = network_of(agent).architecture
    if own.features and own.features not in agents_for(game).features:
        raise UserError(
            f"{agent.name} plays {game} with the move features of another game, so this run "
            "cannot start from it; TriPeaks has its own, and Golf and the levels share theirs"
        )
    given = own if network is None else read_architecture(network)
    if without_file(given.name) != without_file(own.name):
        raise UserError(f"{agent.name} has the network {own.name}, so it cannot start {given.name}")
    return Parts(given, agent, opponents)
