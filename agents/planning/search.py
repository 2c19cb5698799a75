"""`search`: the strongest player that never sees a hidden card, short of `optimal`."""

from collections.abc import Iterator

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, certain
from pyragym.agents.core.kernel_agent import KernelAgent
from pyragym.agents.core.limits import FAIR_LIMITS, QUICK_LIMITS
from pyragym.agents.core.planning import Optimum
from pyragym.agents.families import planning_for
from pyragym.agents.neural.aiming import AimScorer
from pyragym.agents.neural.clearing import NEGLIGIBLE
from pyragym.agents.neural.players import MoveScorer
from pyragym.agents.planning.exact import are_hopeless, is_known, known_optimum
from pyragym.agents.planning.guides import search_compiled, search_in_batches
from pyragym.agents.planning.plans import SolvingAgent
from pyragym.agents.planning.playouts import Playouts
from pyragym.agents.planning.stretches import STRETCH_NODES, Stretches
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import Game

_MOST_NODES = 100_000
_GUIDE_WORLDS = 32


def search_agent(name: str, game: Game, guide: Agent, nodes: int | None = None) -> "SearchAgent":
    game.require_solitaire("a search is for a solitaire")
    if guide.sees_every_card or guide.remembers:
        raise UserError(f"{guide.name} cannot guide a search, whose leaves are views with no past")
    if isinstance(guide, AimScorer):
        return _StretchSearch(name, game, guide, STRETCH_NODES if nodes is None else nodes)
    if isinstance(guide, KernelAgent):  # it has no values of its own, but is quick to play out
        guide = Playouts(guide, _GUIDE_WORLDS)
    usual = planning_for(game.family).search_nodes
    return _TreeSearch(name, game, guide, usual if nodes is None else nodes)


class SearchAgent(SolvingAgent):
    def __init__(self, name: str, game: Game, guide: Agent, nodes: int) -> None:
        super().__init__(name, game, QUICK_LIMITS)
        self.guide, self.thread_safe = guide, guide.thread_safe
        self.nodes = whole_number("the nodes in search:NODES", nodes, 1, _MOST_NODES)


class _StretchSearch(SearchAgent):
    """Follows the best plan up to the next card that turns up. Without one, its guide plays on."""

    guide: AimScorer

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        stretches, memory = Stretches(self.guide, views, self.nodes), memory.copy()
        actions, plans = np.empty(len(views), np.int64), memory["plan"]
        for row, plan in enumerate(plans):
            view = views[row : row + 1]
            plan = plan or stretches.best(view) or self.guide.act(view, keys[:1]).tolist()
            actions[row], plans[row] = plan[0], plan[1:]
        return Decision(certain(actions, self.game), memory=memory)

    def action_values(self, views: States) -> Array:
        values = np.zeros((len(views), self.game.action_count))
        stretches = Stretches(self.guide, views, self.nodes)
        for row in range(len(views)):
            for action, chance in stretches.values(views[row : row + 1]).items():
                values[row, action] = chance
        return values


class _TreeSearch(SearchAgent):
    """Looks ahead with a guide while cards are hidden, and plays exactly once that is cheap."""

    def __init__(self, name: str, game: Game, guide: Agent, nodes: int) -> None:
        super().__init__(name, game, guide, nodes)
        self._planning = planning_for(game.family)
        self._free_look = self._planning.free_look(game)

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        actions, memory = self.guide.act(views, keys).copy(), memory.copy()
        hides_nothing = is_known(self.game, views)
        known, hidden = np.flatnonzero(hides_nothing), np.flatnonzero(~hides_nothing)
        choosing = hidden[np.bitwise_count(views["legal"][hidden]) > 1]
        if self._free_look is not None:
            actions[hidden] = self._free_look
        elif len(choosing):
            values = self._look_ahead(views.take(choosing), only_to_choose=True)
            gains = values.max(axis=1) - values[np.arange(len(values)), actions[choosing]]
            actions[choosing] = np.where(
                gains > NEGLIGIBLE, values.argmax(axis=1), actions[choosing]
            )
        if len(known):
            states = self.game.resample(views.take(known), keys[known])
            actions[known], memory[known] = self.follow_plans(states, memory[known], actions[known])
        return Decision(certain(actions, self.game), memory=memory)

    def action_values(self, views: States) -> Array:
        """Unlike a choice, these take the whole budget, even where a move is forced or clear."""
        return self._look_ahead(views, only_to_choose=False)

    def _look_ahead(self, views: States, only_to_choose: bool) -> Array:
        values = np.full((len(views), self.game.action_count), np.nan)
        is_lost = are_hopeless(self.game, views)
        values[is_lost] = 0
        for row, found in self._solutions(views, ~is_lost):
            if found.chances is not None:
                values[row] = found.chances[0]
        rest = np.flatnonzero(np.isnan(values[:, 0]))
        if isinstance(self.guide, MoveScorer):
            grown = search_compiled(self.guide.critic, views.take(rest), self.nodes, only_to_choose)
        else:
            grown = search_in_batches(self.guide, views.take(rest), self.nodes, only_to_choose)
        values[rest] = grown
        return values

    def _solutions(self, views: States, in_doubt: Array) -> Iterator[tuple[int, Optimum]]:
        """By row, for the views that hide nothing, and for endgames that suit the budget."""
        game, hides_nothing = self.game, is_known(self.game, views)
        for row in np.flatnonzero(in_doubt & hides_nothing).tolist():
            world = game.resample(views[row : row + 1], np.zeros(1, np.uint64))
            yield row, known_optimum(game, world, self.limits)
        if solver := self._planning.open_solver:
            is_small = solver.sizes(views) <= self._planning.endgame_a_node * self.nodes
            is_endgame = solver.is_open(views) & is_small
            for row in np.flatnonzero(in_doubt & is_endgame & ~hides_nothing).tolist():
                yield row, solver.solve(game, views[row : row + 1], FAIR_LIMITS)
