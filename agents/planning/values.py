"""The chances of winning that counting and a value network give to positions in a solitaire."""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.families import planning_for
from pyragym.envs.compiled.jit import Array, States, entry
from pyragym.envs.core.family import Family
from pyragym.envs.games import Game
from pyragym.seeds import TRAINING


def are_hopeless(game: Game, views: States) -> Array:
    verdicts = np.empty(len(views), bool)
    _counter(game.family)(views, verdicts)
    return verdicts


@functools.cache
def _counter(family: Family) -> Callable[[States, Array], None]:
    is_hopeless = planning_for(family).is_hopeless

    @entry
    def count_cards(views: States, verdicts: Array) -> None:
        for row in range(len(views)):
            verdicts[row] = is_hopeless(views[row])

    return count_cards


def gives_values(agent: Agent) -> bool:
    """Only a batched agent is asked, since values are wanted for a great many positions."""
    views, keys = agent.game.views(agent.game.deal([TRAINING[0]])), np.zeros(1, np.uint64)
    return agent.pace is Pace.BATCHED and agent.decide_afresh(views, keys).values is not None


def chances_of_winning(agent: Agent, views: States) -> Array:
    chances = agent.action_values(views).max(axis=1)
    return np.where(are_hopeless(agent.game, views), 0, chances)  # no network has learned those
