"""A whole game tree, for rules that are small enough."""

from dataclasses import dataclass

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
