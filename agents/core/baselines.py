"""The two baselines that need no thought."""

import functools

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.kernel_agent import KernelAgent, Shortlist
from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.state import State
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState


@kernel
def legal_below(view: State, first_shunned: Array) -> int:
    return int(view.legal & ((1 << int(first_shunned[0])) - 1))


def random_agent(game: Game) -> Agent:
    """Picks evenly among the legal actions."""
    return KernelAgent("random", game, legal_below, np.array([game.action_count], float))


def greedy_agent(game: Game) -> Agent:
    """Picks evenly among the moves that remove cards, and makes another only if there is none."""
    if not game.has_notation:
        return KernelAgent("greedy", game, _clearing_moves(game.solitaire), np.zeros(1))
    # Such a game numbers its removals first, and a draw and a redeal are never both legal.
    first_draw = game.variants[0].notation.first_draw
    return KernelAgent("greedy", game, legal_below, np.array([first_draw], float))


@functools.cache
def _clearing_moves(family: Solitaire) -> Shortlist:
    step = family.play

    @kernel
    def clearing_moves(view: SolitaireState, _weights: Array) -> int:
        clearing, legal = 0, view.legal
        while legal:
            after, action, legal = copy_of(view), lowest_bit(legal), without_lowest(legal)
            step(after, action)
            clearing |= int(after.cards_left < view.cards_left) << action
        return clearing or int(view.legal)

    return clearing_moves
