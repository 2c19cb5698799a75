"""What a solitaire move is worth to a fair player: make it in many worlds, and play each out."""

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.families import planning_for
from pyragym.agents.neural.shipped import best_agent
from pyragym.agents.planning.exact import is_known
from pyragym.agents.planning.search import SearchAgent
from pyragym.agents.seating import Seating
from pyragym.envs.compiled.jit import Array, States, copy_states
from pyragym.envs.core import loops
from pyragym.envs.games import Game


def fair_player(game: Game) -> Agent:
    """`best`; but in a game that comes to hide nothing, one that then plays the exact solution."""
    if (
        planning_for(game.family).comes_to_show_all(game)
        or is_known(game, game.views(game.deal([0])))[0]
    ):
        return SearchAgent("search:1", game, best_agent(game), nodes=1)
    return best_agent(game)


def after(game: Game, worlds: States, actions: int | Array) -> States:
    states, rows = copy_states(worlds), np.arange(len(worlds))
    loops.stepper(game.family)(states, rows, np.full(len(rows), actions), np.zeros((len(rows), 1)))
    return states


def wins_after(
    game: Game, player: Agent, worlds: States, keys: Array, actions: int | Array
) -> Array:
    """1 or 0 for each world. The player sees only its view of it."""
    states, rows = after(game, worlds, actions), np.arange(len(worlds))
    seating = Seating(game, [player], np.zeros((len(rows), 1), np.int64), keys[:, None])
    seating.play(states, rows, rows, np.zeros((len(rows), 1)))
    wins: Array = (states["cards_left"] == 0).astype(float)
    return wins
