"""The whole of a small game of two players, in sequence form, and the passes over it.

An *infoset*, or information set, is what a seat knows when it acts: a node of the public tree, and
one of the hands that it can hold there. No infoset has more than two actions, and *sequence*
2 x i + c stands for a seat's own moves up to its choice c in infoset i. The last two sequences are
the empty ones of seat 0 and seat 1. A *strategy* is an array of chances, as [infoset, choice].
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyragym.envs.compiled.bits import count_bits, lowest_bit, widened, without_lowest
from pyragym.envs.compiled.jit import Array, States, entry, inline
from pyragym.envs.games import Game

# A node of the public tree. Where there are two of a field, each seat has one.
NODE = np.dtype(
    [
        ("first", np.int32, 2),  # the first infoset of the node at which it last acted, or -1
        ("held", np.int32, 2),  # a bit for each hand that it could hold there, and so each infoset
        ("hands", np.int32, 2),  # the same for here
        ("choice", np.int8, 2),  # that it made there, or else its seat
        ("flips", np.int16),  # the public cards so far, as an index into `PublicTree.chances`
        ("payoff", np.float32),  # to seat 0 and from seat 1, for the move that led here
    ],
    align=True,
)


class Infosets(NamedTuple):
    """Some with consecutive numbers, all after the same number of moves."""

    depth: int
    views: States


@dataclass(frozen=True)
class PublicTree:
    game: Game
    # All the infosets in order, depth first. Their views would not fit in memory together, so each
    # batch overwrites the last.
    walk: Callable[[], Iterator[Infosets]]
    # For each infoset: the sequence that leads to it, whose it is, and how many choices it has.
    earlier: Array
    seats: Array
    choices: Array
    payments: Array  # the nodes that have a payoff
    chances: Array  # [flips, hand of seat 0, hand of seat 1]: that all of these are dealt

    def __len__(self) -> int:
        return len(self.earlier)

    def plan(self, strategy: Array) -> Array:
        """For each sequence, the chance that its seat makes all of those moves."""
        plan = np.ones(2 * len(self) + 2)
        _multiply_down(self.earlier, strategy, plan)
        return plan

    def payoffs_against(self, plan: Array) -> Array:
        """What each sequence earns before its seat moves again, times the chance of all else."""
        payoffs = np.zeros(len(plan))
        _pay(self.payments, self.chances, plan, payoffs)
        return payoffs

    def values(self, payoffs: Array, strategy: Array) -> Array:
        """The counterfactual value of each sequence, if play goes on by a strategy."""
        values = payoffs.copy()
        _average_up(self.earlier, strategy, values)
        return values

    def best_values(self, payoffs: Array) -> Array:
        """The same if it goes on by a best response."""
        values = payoffs.copy()
        _maximise_up(self.earlier, self.choices, values)
        return values

    def strategy_from(self, weights: Array) -> Array:
        """From a weight for each sequence. It is even where an infoset has none."""
        strategy = np.empty((len(self), 2))
        _normalise(weights, self.choices, strategy)
        return strategy


@inline
def sequence_of(node: Any, seat: int, hand: int) -> int:
    infoset = node.first[seat] + count_bits(node.held[seat] & ((1 << hand) - 1))
    return int(2 * infoset + node.choice[seat])


@entry
def _multiply_down(earlier: Array, strategy: Array, plan: Array) -> None:
    for infoset in range(len(earlier)):
        for choice in range(2):
            plan[2 * infoset + choice] = plan[earlier[infoset]] * strategy[infoset, choice]


@entry
def _pay(payments: Array, chances: Array, plan: Array, payoffs: Array) -> None:
    """Each public node settles every pair of hands at once."""
    for node in payments:
        firsts = widened(node.hands[0])
        while firsts:
            first, firsts = lowest_bit(firsts), without_lowest(firsts)
            ours, seconds = sequence_of(node, 0, first), widened(node.hands[1])
            while seconds:
                second, seconds = lowest_bit(seconds), without_lowest(seconds)
                theirs = sequence_of(node, 1, second)
                payoff = node.payoff * chances[node.flips, first, second]
                payoffs[ours] += payoff * plan[theirs]
                payoffs[theirs] -= payoff * plan[ours]


@entry
def _average_up(earlier: Array, strategy: Array, values: Array) -> None:
    for infoset in range(len(earlier) - 1, -1, -1):
        for choice in range(2):
            values[earlier[infoset]] += strategy[infoset, choice] * values[2 * infoset + choice]


@entry
def _maximise_up(earlier: Array, choices: Array, values: Array) -> None:
    for infoset in range(len(earlier) - 1, -1, -1):
        first = 2 * infoset
        values[earlier[infoset]] += max(values[first], values[first + choices[infoset] - 1])


@entry
def _normalise(weights: Array, choices: Array, strategy: Array) -> None:
    for infoset in range(len(choices)):
        first, second = max(weights[2 * infoset], 0), max(weights[2 * infoset + 1], 0)
        chance = second / (first + second) if first + second > 0 else 0.5
        strategy[infoset, 1] = chance if choices[infoset] == 2 else 0
        strategy[infoset, 0] = 1 - strategy[infoset, 1]


def actions_of(views: States) -> Array:
    """The action of each choice, as [infoset, choice]. An only action stands twice."""
    legal = views["legal"]
    first, rest = legal & -legal, legal & (legal - 1)
    actions: Array = np.bitwise_count(np.stack([first, np.where(rest, rest, first)], 1) - 1)
    return actions
