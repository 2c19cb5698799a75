"""The turns at which a player had a real choice, and what an agent makes of each move there."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.families import countables_for
from pyragym.agents.planning.exact import are_hopeless
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import numbers_of
from pyragym.eval.matches.play import SLOW_CHUNK, chunks, seat_order
from pyragym.eval.matches.turns import turns_taken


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
