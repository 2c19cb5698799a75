"""A whole game tree, for rules that are small enough."""

import functools
from dataclasses import dataclass

import numpy as np

from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.games import Game


@dataclass(frozen=True)
class Level:
    """The nodes after one number of moves. Every move is public, so no infoset spans levels."""

    parents: Array  # into the level before
    actions: Array  # that led here
    infosets: Array  # into `Tree.views`, or -1 where the game is over
    seats: Array
    payoffs: Array  # [node, seat], so far


@dataclass(frozen=True)
class Tree:
    """An infoset, or information set, is what a seat knows when it acts."""

    game: Game
    levels: list[Level]  # the first has the deals, all equally likely
    views: States  # one for each infoset

    @functools.cached_property
    def earlier_infosets(self) -> Array:
        """For each infoset, the one at which its seat last acted before, or -1."""
        earlier = np.full(len(self.views), -1)
        latest = np.full(self.levels[0].payoffs.shape, -1)  # [node, seat]
        for depth, level in enumerate(self.levels):
            latest = latest[level.parents] if depth else latest
            live = np.flatnonzero(level.infosets >= 0)
            earlier[level.infosets[live]] = latest[live, level.seats[live]]
            latest[live, level.seats[live]] = level.infosets[live]
        return earlier
