"""The turns that an agent took in its games, each with the view that it had."""

from typing import NamedTuple

import numpy as np

from pyragym.agents.core.answers import Policy
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core import drivers
from pyragym.envs.games import Game
from pyragym.eval.matches.play import play_deals


class TurnsTaken(NamedTuple):
    """A row a turn, in order of game and then of move."""

    views: States
    actions: Array
    rows: Array  # the place of its game among the deals
    payoffs: Array  # one a game


def turns_taken(
    game: Game, seats: list[Policy], deals: Array, seed: int, seat: int = 0
) -> TurnsTaken:
    """Play each deal once, and then go through its moves again for the turns of one seat."""
    played = play_deals(game, seats, deals, seed, seat, keep_moves=True)
    assert played.log is not None
    lengths, states = np.diff(played.log.starts), game.deal(deals)
    actions, rows = played.log.moves.astype(np.int64), np.repeat(np.arange(len(deals)), lengths)
    numbers = np.arange(len(rows)) - played.log.starts[rows]
    views, is_own = np.empty(len(rows), states.dtype), np.zeros(len(rows), bool)
    for move in range(lengths.max()):
        now = np.flatnonzero(numbers == move)
        own = now[states["seat"][rows[now]] == seat]
        views[own], is_own[own] = game.views(states, rows[own]), True
        drivers.stepper(game.family)(states, rows[now], actions[now], np.zeros_like(played.payoffs))
    own = np.flatnonzero(is_own)
    return TurnsTaken(views.take(own), actions[own], rows[own], played.payoffs[:, seat])
