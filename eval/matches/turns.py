"""The turns that an agent took in its games, each with its view and what it made of that."""

from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.seating import Turn
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.games import Game
from pyragym.eval.matches.play import play_deals


class TurnsTaken(NamedTuple):
    """A row a turn, in order of game and then of move."""

    rows: Array  # the place of its game among the deals
    views: States
    keys: Array
    probabilities: Array  # [turn, action]
    actions: Array
    payoffs: Array  # one a game


def turns_taken(
    game: Game, seats: list[Agent], deals: Array, seed: int, seat: int = 0
) -> TurnsTaken:
    """Play each deal once, and keep the turns of one seat."""
    parts = []

    def keep_own(turn: Turn) -> None:
        own = np.flatnonzero(turn.views["seat"] == seat)
        views = game.views(turn.views, own)  # a ceiling is shown more than a view
        probabilities = turn.decision.probabilities[own]
        parts.append((turn.rows[own], views, turn.keys[own], probabilities, turn.actions[own]))

    payoffs = play_deals(game, seats, deals, seed, seat, on_turn=keep_own).payoffs[:, seat]
    # Left to itself, NumPy would drop the padding of a state's record.
    columns = [np.concatenate(each, dtype=each[0].dtype) for each in zip(*parts, strict=True)]
    order = columns[0].argsort(kind="stable")
    rows, views, keys, probabilities, actions = (each.take(order, axis=0) for each in columns)
    return TurnsTaken(rows, views, keys, probabilities, actions, payoffs)
