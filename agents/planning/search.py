"""`search`: the strongest player that never sees a hidden card."""

import numpy as np

from pyragym.agents.neural.network import NetworkAgent
from pyragym.agents.planning import expectimax
from pyragym.agents.planning.plans import SolvingAgent
from pyragym.agents.planning.solver import Limits
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.games import Game

DEFAULT_NODES = {"tripeaks": 1000, "pyramid": 600}  # moves judged by the network, for each choice
MOST_NODES = 100_000
_SOLVER_LIMITS = Limits(nodes=5_000_000, memory_mb=128)


class SearchAgent(SolvingAgent):
    """Looks ahead with the network while cards are hidden, and then plays the exact solution."""

    def __init__(
        self, name: str, game: Game, guide: NetworkAgent, nodes: int | None = None
    ) -> None:
        super().__init__(name, game, _SOLVER_LIMITS)
        self.guide = guide
        self.nodes = nodes or DEFAULT_NODES[game.family.name]
        # With unlimited redeals, a first pass that removes nothing costs nothing.
        options = game.options
        self._scouts = options.get("redeals") == "unlimited" and not options["must_remove"]

    def act(self, views: States, keys: Array) -> Array:
        actions = self.guide.act(views, keys)
        is_known = np.count_nonzero(views["unseen"][:, 1:], axis=1) <= 1
        known, hidden = np.flatnonzero(is_known), np.flatnonzero(~is_known)
        if self._scouts:
            actions[hidden] = self.game.family.rules.DRAW
        elif len(hidden):
            actions[hidden] = self._look_ahead(views.take(hidden), actions[hidden])
        if len(known):
            states = self.game.resample(views.take(known), keys[known])
            actions[known] = self.planner.follow(states, keys[known], actions[known])
        return actions

    def _look_ahead(self, views: States, actions: Array) -> Array:
        packed = self.guide.packed
        tree = np.empty(expectimax.tree_size(self.nodes), expectimax.NODE)
        expectimax_search = expectimax.make_expectimax(self.guide.features)
        expectimax_search(views, self.nodes, tree, *packed, packed.new_units(), actions)
        return actions
