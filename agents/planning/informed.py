"""Playouts by a player who knows just what a position names, and the cards that come to show."""

import numpy as np

from pyragym.agents.core.agent import Decision, Memory, certain
from pyragym.agents.core.limits import QUICK_LIMITS
from pyragym.agents.families import planning_for
from pyragym.agents.neural.players import MoveScorer
from pyragym.agents.planning import foresight
from pyragym.agents.planning.beliefs import Knowledge
from pyragym.agents.planning.plans import PLAN, SolvingAgent
from pyragym.agents.planning.playouts import Playouts
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.solitaire.position import Position


class InformedPlayouts(Playouts):
    """For the view of one position, whose player may know more than that view shows, or less."""

    def __init__(self, best: MoveScorer, position: Position, worlds: States, threads: int) -> None:
        super().__init__(_InformedPlayer(best, position), len(worlds), threads=threads)
        self._dealt = worlds

    def _count(self, views: States) -> Array:
        return np.full(len(views), self._worlds)

    def _deal(self, _views: States, _keys: Array, numbers: Array) -> States:
        return take_states(self._dealt, numbers)


class _InformedPlayer(SolvingAgent):
    """It plays as `best`, and searches if the position names face-down cards.

    Once it knows every card in play, it wins if that can be done.
    """

    sees_every_card = True  # but only to learn those that show

    def __init__(self, best: MoveScorer, position: Position) -> None:
        self._best, self._knowledge = best, Knowledge(best.game, position)
        self._free_look = planning_for(best.game.family).free_look(best.game)
        self._searches = bool(position.foreseen) and self._free_look is None
        super().__init__("a search" if self._searches else best.name, best.game, QUICK_LIMITS)

    def initial_memory(self, games: int) -> Memory:
        memory = np.zeros(games, [("plans", PLAN), ("known", self._knowledge.at_first.dtype)])
        memory["plans"], memory["known"] = super().initial_memory(games), self._knowledge.at_first
        return memory

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        states, memory = views, memory.copy()
        memory["known"] = known = self._knowledge.after_seeing(states, memory["known"])
        views = self._knowledge.views(states, known, keys)
        actions = self._best.act(self.game.views(views), keys)
        if self._free_look is not None:
            actions[np.count_nonzero(views["unseen"][:, 1:], axis=1) > 1] = self._free_look
        if self._searches:
            actions = foresight.improve(self._best, views, keys, actions)
        rows = np.flatnonzero(self._knowledge.is_complete(known))
        plans = memory["plans"]
        actions[rows], plans[rows] = self.follow_plans(
            states.take(rows), plans[rows], actions[rows]
        )
        return Decision(certain(actions, self.game), memory=memory)
