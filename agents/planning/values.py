"""The chances of winning that counting and a value network give to positions in a solitaire."""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.agents.families import planning_for
from pyragym.agents.neural.network import NetworkAgent
from pyragym.envs.compiled.jit import Array, States, entry
from pyragym.envs.core.family import Family
from pyragym.envs.games import Game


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


def chances_of_winning(agent: NetworkAgent, views: States) -> Array:
    """Each view must have a choice, since the network does not judge a forced move."""
    chances = agent.values(views).max(axis=1)
    return np.where(are_hopeless(agent.game, views), 0, chances)  # it never learned those
