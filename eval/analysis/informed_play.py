"""Playouts by a player who knows just what a position names, and the cards that come to show."""

import numpy as np

from pyragym.agents.core.limits import QUICK_LIMITS
from pyragym.agents.families import planning_for
from pyragym.agents.neural.shipped import best_agent
from pyragym.agents.planning import foresight
from pyragym.agents.planning.beliefs import Knowledge
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.compiled.jit import Array, States, copy_states
from pyragym.envs.games import Game
from pyragym.envs.solitaire.position import Position


class InformedPlayer:
    """It plays as `best`, and searches if the position names face-down cards."""

    def __init__(self, game: Game, position: Position) -> None:
        self._game, self._position = game, position
        self.best = best_agent(self._game)
        self._looks_through_stock = planning_for(game.family).free_look(game) is not None
        self._searches = bool(position.foreseen) and not self._looks_through_stock
        self.name = "a search" if self._searches else "best"

    def wins_after(self, worlds: States, keys: Array, action: int) -> Array:
        """1 or 0 for each world. Once it knows every card in play, it wins if that can be done."""
        states, knowledge = copy_states(worlds), Knowledge(self._game, self._position, len(worlds))
        rows, actions = np.arange(len(states)), np.full(len(states), action)
        wins = np.zeros(len(states))
        while len(rows):
            knowledge.step(states, rows, actions)
            wins[rows] = states["cards_left"][rows] == 0
            for row in rows[knowledge.is_complete(rows) & (states["legal"][rows] != 0)]:
                verdict = solve_state(self._game, states[row : row + 1], limits=QUICK_LIMITS)
                if verdict.solvable is not None:
                    wins[row], states["legal"][row] = verdict.solvable, 0
            rows = rows[states["legal"][rows] != 0]
            actions = self._act(knowledge.views(states, rows, keys[rows]), keys[rows])
        return wins

    def _act(self, views: States, keys: Array) -> Array:
        without_foresight = self._game.views(views)
        actions = self.best.act(without_foresight, keys)
        if self._looks_through_stock:
            is_in_doubt = np.count_nonzero(views["unseen"][:, 1:], axis=1) > 1
            actions[is_in_doubt] = self._game.notation.first_draw
        return foresight.improve(self.best, views, keys, actions) if self._searches else actions
