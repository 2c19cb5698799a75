"""The turns at which a player had a real choice, and what each move there costs an agent."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.families import countables_for
from pyragym.agents.planning.exact import are_hopeless
from pyragym.agents.planning.playouts import Horizon, Playouts, chances_of_winning
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import random_bits, uniform
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import numbers_of
from pyragym.eval.matches.play import SLOW_CHUNK, chunks, seat_order, turns_taken
from pyragym.seeds import TRAINING


class Choices(NamedTuple):
    """A row a turn."""

    views: States
    keys: Array
    chances: Array  # [turn, action]: the player's own, or certainty on the move that it made


class Examples(NamedTuple):
    """A row for each legal move, in order of turn."""

    counts: Array  # [move, countable]
    turns: Array  # numbered from 0
    labels: Array


def choices_of(
    game: Game, table: list[Agent], deals: range | Array, seed: int
) -> Iterator[Choices]:
    """Those of the table's first player, from every seat. A lost solitaire has no real choice."""
    for chunk in map(numbers_of, chunks(deals, SLOW_CHUNK)):
        for seat in range(game.players):
            turns = turns_taken(game, seat_order(table, seat), chunk, seed, seat)
            is_real = np.bitwise_count(turns.views["legal"]) > 1
            if game.is_solitaire:
                is_real &= ~are_hopeless(game, turns.views)
            real = np.flatnonzero(is_real)
            yield Choices(turns.views.take(real), turns.keys[real], turns.probabilities[real])


def labelled(game: Game, views: States, labels: Array) -> Examples:
    """`labels` has a column for every action."""
    moves = countables_for(game).features.describe(views)
    return Examples(moves.features, moves.rows, labels[moves.rows, moves.actions])


def joined(parts: Iterable[Examples]) -> Examples:
    counts, turns, labels = zip(*parts, strict=True)
    firsts = np.cumsum([0, *(each.max(initial=-1) + 1 for each in turns)])
    renumbered = [each + first for each, first in zip(turns, firsts, strict=False)]
    return Examples(np.concatenate(counts), np.concatenate(renumbered), np.concatenate(labels))


# The network's values differ by noise between moves that only change the order of play. A few moves
# on, those have led to the same position.
_MOVES_AHEAD = 6
_OPEN = 0.1  # turns with a lower chance of winning are thinned out, and weigh more to make up
_WORLD_STREAM, _THINNING_STREAM = 2**40, np.array([2**40 + 1])  # beyond those of moves


def cost_of_differing(game: Game, choices: Choices) -> Examples:
    """For an agent without values: 0 for its likeliest moves, and 1 for those it never makes."""
    likeliest = choices.chances.max(axis=1, keepdims=True)
    return labelled(game, choices.views, 1 - choices.chances / likeliest)


def chance_given_up(game: Game, choices: Choices, player: Agent, judge: Agent) -> Examples:
    """Each move is tried on one deal of the unseen cards, and `player` goes on a little from it."""
    keys = random_bits(choices.keys, choices.views["moves"])
    kept_share = np.minimum(chances_of_winning(judge, choices.views) / _OPEN, 1)
    kept = np.flatnonzero(uniform(random_bits(keys, _THINNING_STREAM)) < kept_share)
    views, horizon = choices.views.take(kept), Horizon(_MOVES_AHEAD, judge)
    playouts = Playouts(player, 1, horizon=horizon, first_stream=_WORLD_STREAM)
    found = playouts.appraise(views, keys[kept], game.masks(views))
    values = np.reshape([each.values for each in found], (len(views), game.action_count))
    costs = values.max(axis=1, keepdims=True) - values
    return labelled(game, views, costs / kept_share[kept, None])


def gives_values(agent: Agent) -> bool:
    """Only a batched agent is asked, since values are wanted for a great many positions."""
    views, keys = agent.game.views(agent.game.deal([TRAINING[0]])), np.zeros(1, np.uint64)
    return agent.pace is Pace.BATCHED and agent.decide_afresh(views, keys).values is not None
