"""The two baselines that need no thought."""

import numpy as np

from pyragym.agents.base import Agent, KernelAgent, any_of
from pyragym.envs.games import Game
from pyragym.envs.jit import Array, Key, State, States, kernel


@kernel
def choose_random(view: State, _weights: Array, bits: Key) -> int:
    return any_of(view.legal, bits)


@kernel
def choose_greedy(view: State, first_draw_action: Array, bits: Key) -> int:
    # Both solitaires number their removals first, and a draw and a redeal are never both legal.
    return any_of(view.legal & ((1 << int(first_draw_action[0])) - 1), bits)


class RandomAgent(KernelAgent):
    """Picks evenly among the legal actions."""

    def __init__(self, game: Game) -> None:
        super().__init__("random", game, choose_random)

    def probabilities(self, views: States, _keys: Array) -> Array:
        masks = self.game.masks(views)
        probabilities: Array = masks / masks.sum(axis=1, keepdims=True)
        return probabilities


def greedy_agent(game: Game) -> Agent:
    """Picks evenly among the legal removals, and draws only when there is none."""
    return KernelAgent("greedy", game, choose_greedy, np.array([float(game.family.rules.DRAW)]))
