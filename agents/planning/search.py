"""`search`: the strongest player that never sees a hidden card."""

import numpy as np

from pyragym.agents.core.agent import Decision, Memory, certain
from pyragym.agents.core.limits import QUICK_LIMITS
from pyragym.agents.families import agents_for, planning_for
from pyragym.agents.neural.players import MoveScorer
from pyragym.agents.planning import expectimax
from pyragym.agents.planning.exact import is_known
from pyragym.agents.planning.plans import SolvingAgent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.games import Game

MOST_NODES = 100_000


class SearchAgent(SolvingAgent):
    """Looks ahead with the network while cards are hidden, and then plays the exact solution."""

    def __init__(self, name: str, game: Game, guide: MoveScorer, nodes: int | None = None) -> None:
        super().__init__(name, game, QUICK_LIMITS)
        self.guide = guide
        self.nodes = nodes or planning_for(game.family).search_nodes
        self._looks_through_stock = agents_for(game).first_pass_is_free(game)

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        actions, memory = self.guide.act(views, keys), memory.copy()
        hides_nothing = is_known(self.game, views)
        known, hidden = np.flatnonzero(hides_nothing), np.flatnonzero(~hides_nothing)
        if self._looks_through_stock:
            actions[hidden] = self.game.solitaire.first_draw
        elif len(hidden):
            actions[hidden] = self._look_ahead(views.take(hidden), actions[hidden])
        if len(known):
            states = self.game.resample(views.take(known), keys[known])
            actions[known], memory[known] = self.follow_plans(states, memory[known], actions[known])
        return Decision(certain(actions, self.game), memory=memory)

    def _look_ahead(self, views: States, actions: Array) -> Array:
        packed = self.guide.packed
        tree = np.empty(expectimax.tree_size(self.nodes), expectimax.NODE)
        expectimax_search = expectimax.make_expectimax(self.game.solitaire, self.guide.features)
        expectimax_search(views, self.nodes, tree, *packed, packed.new_units(), actions)
        return actions
