"""The two baselines that need no thought."""

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.kernel_agent import KernelAgent
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.core.state import State
from pyragym.envs.games import Game


@kernel
def legal_below(view: State, first_shunned: Array) -> int:
    return int(view.legal & ((1 << int(first_shunned[0])) - 1))


def random_agent(game: Game) -> Agent:
    """Picks evenly among the legal actions."""
    return KernelAgent("random", game, legal_below, np.array([game.action_count], float))


def greedy_agent(game: Game) -> Agent:
    """Picks evenly among the legal removals, and draws only when there is none."""
    # Both solitaires number their removals first, and a draw and a redeal are never both legal.
    return KernelAgent("greedy", game, legal_below, np.array([game.solitaire.first_draw], float))
