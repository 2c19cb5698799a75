"""What each move of a solitaire costs, by an agent's lights."""

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.planning.values import chances_of_winning
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import random_bits, uniform
from pyragym.envs.core import loops
from pyragym.envs.games import Game
from pyragym.eval.explanation.choices import Choices, Examples, labelled

# The network's values differ by noise between moves that only change the order of play. A few moves
# on, those have led to the same position.
_MOVES_AHEAD = 6
_OPEN = 0.1  # turns with a lower chance of winning are thinned out, and weigh more to make up
_WORLD_STREAM, _THINNING_STREAM = np.array([2**40]), np.array([2**40 + 1])  # beyond those of moves


def cost_of_differing(game: Game, choices: Choices) -> Examples:
    """For an agent without values: 0 for its likeliest moves, and 1 for those it never makes."""
    likeliest = choices.chances.max(axis=1, keepdims=True)
    return labelled(game, choices.views, 1 - choices.chances / likeliest)


def chance_given_up(game: Game, choices: Choices, player: Agent, judge: Agent) -> Examples:
    """Each move is tried on one deal of the unseen cards, and `player` goes on a little from it."""
    keys = random_bits(choices.keys, choices.views["moves"])
    kept_share = np.minimum(chances_of_winning(judge, choices.views) / _OPEN, 1)
    kept = np.flatnonzero(uniform(random_bits(keys, _THINNING_STREAM)) < kept_share)
    views, keys = choices.views.take(kept), random_bits(keys[kept], _WORLD_STREAM)
    turns, actions = np.nonzero(game.masks(views))
    worlds = game.resample(views, keys).take(turns)
    values = np.zeros((len(views), game.action_count))
    values[turns, actions] = _value_ahead(game, worlds, actions, keys[turns], player, judge)
    costs = values.max(axis=1, keepdims=True) - values
    return labelled(game, views, costs / kept_share[kept, None])


def _value_ahead(
    game: Game, worlds: States, actions: Array, keys: Array, player: Agent, judge: Agent
) -> Array:
    step, rewards = loops.stepper(game.family), np.zeros((len(worlds), 1))
    values, rows, moves = np.zeros(len(worlds)), np.arange(len(worlds)), 0
    while len(rows):
        step(worlds, rows, np.ascontiguousarray(actions), rewards)
        moves += 1
        values[rows] = worlds["cards_left"][rows] == 0
        options = np.bitwise_count(worlds["legal"][rows])
        is_judged = (options > 1) & (moves > _MOVES_AHEAD)
        values[rows[is_judged]] = chances_of_winning(judge, game.views(worlds, rows[is_judged]))
        rows = rows[(options > 0) & ~is_judged]
        actions = player.act(game.views(worlds, rows), keys[rows])
    return values
