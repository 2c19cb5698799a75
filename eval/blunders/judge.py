"""The chance of winning that a move gives up, judged without hindsight.

It is exact wherever the best fair play can be computed. Elsewhere the judge picks its own move
first, from the view alone. Only then are the two moves played out, on the same fresh deals of the
unseen cards. Taking the best of several estimates instead would count their noise as regret; this
way the noise averages out, and a cost can come out below zero.
"""

from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Pace
from pyragym.agents.neural.shipped import best_agent
from pyragym.agents.planning.exact import best_actions, is_known
from pyragym.agents.planning.optimal import starts_open
from pyragym.envs.compiled.bits import bit_indices, has_bit
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.cards import rank_of
from pyragym.envs.core.state import State
from pyragym.envs.games import Game
from pyragym.eval import statistics
from pyragym.eval.analysis.playouts import fair_player, wins_after
from pyragym.eval.statistics import Estimate, Moments

KINDS = (
    "drew when a play was better",
    "played when a draw was better",
    "played the wrong card of a rank",
    "played the wrong rank",
    "made an illegal move",
)
_DREW, _PLAYED, _WRONG_CARD, _WRONG_RANK, _ILLEGAL = range(len(KINDS))
_WORLDS_AT_ONCE = 8192


class Turns(NamedTuple):
    """Moves that were made, a row each."""

    views: States
    actions: Array
    keys: Array  # each names the stream of one turn's worlds
    chances: Array  # [turn, action]: the exact chance of winning after each, or a row of NaN

    def take(self, rows: Array) -> "Turns":
        return Turns(take_states(self.views, rows), *(column[rows] for column in self[1:]))

    @property
    def are_solved(self) -> Array:
        solved: Array = ~np.isnan(self.chances[:, 0])
        return solved


class Judge:
    def __init__(self, game: Game) -> None:
        self.game, self.player, self._network = game, fair_player(game), best_agent(game)
        self.is_slow = starts_open(game) or self.player.pace is Pace.SOLVER

    def own_moves(self, turns: Turns) -> Array:
        better, solved = self.player.act(turns.views, turns.keys), turns.are_solved
        better[solved] = best_actions(turns.chances[solved], turns.actions[solved])
        return better

    def are_exact(self, turns: Turns) -> Array:
        exact: Array = turns.are_solved | is_known(self.game, turns.views)
        return exact

    def gaps(self, turns: Turns, better: Array, samples: int) -> list[Array]:
        """How much more the judge's move wins in each turn: exactly, or in each of its worlds."""
        exact = _differences(turns.chances, better, turns.actions)
        unsolved = np.flatnonzero(~turns.are_solved)
        played = iter(self._play_out(turns.take(unsolved), better[unsolved], samples))
        return [next(played) if np.isnan(gap) else np.array([gap]) for gap in exact]

    def _play_out(self, turns: Turns, better: Array, samples: int) -> list[Array]:
        counts = np.where(is_known(self.game, turns.views), 1, samples)
        rows, ends = np.repeat(np.arange(len(counts)), counts), counts.cumsum()
        keys = random_bits(turns.keys[rows], np.arange(len(rows)) - (ends - counts)[rows])
        gaps = np.zeros(len(rows))
        for start in range(0, len(rows), _WORLDS_AT_ONCE):
            part = slice(start, start + _WORLDS_AT_ONCE)
            worlds = self.game.resample(take_states(turns.views, rows[part]), keys[part])
            for actions, sign in ((better, 1), (turns.actions, -1)):
                wins = wins_after(self.game, self.player, worlds, keys[part], actions[rows[part]])
                gaps[part] += sign * wins
        return np.split(gaps, ends)[:-1]

    def costs(self, turns: Turns, better: Array, samples: int, confidence: float) -> list[Estimate]:
        costs, gaps = [], self.gaps(turns, better, samples)
        for own, is_exact in zip(gaps, self.are_exact(turns), strict=True):
            moments = Moments.of(own)
            exact = Estimate(*[own.item(0)] * 3)
            costs.append(exact if is_exact else statistics.win_rate_difference(moments, confidence))
        return costs

    def guesses(self, turns: Turns, better: Array) -> Array:
        """An idea of each cost that has no noise. Where it is the network's, it may be wrong."""
        values = self._network.action_values(turns.views)
        values[turns.are_solved] = turns.chances[turns.are_solved]
        return _differences(values, better, turns.actions)

    def kind(self, view: State, action: int, better: int) -> int:
        """An index into `KINDS`."""
        if not has_bit(view.legal, action):
            return _ILLEGAL
        removed_by = self.game.family.taken_by
        ranks, better_ranks = (
            sorted(rank_of(view.cards[bit_indices(removed_by(view, each))]))
            for each in (action, better)
        )
        if not (ranks and better_ranks):
            return _PLAYED if ranks else _DREW
        return _WRONG_CARD if ranks == better_ranks else _WRONG_RANK

    def name(self, view: State, action: int) -> str:
        is_legal = has_bit(view.legal, action)
        return (
            self.game.family.action_name(view, action) if is_legal else f"illegal action {action}"
        )


def _differences(values: Array, better: Array, actions: Array) -> Array:
    rows = np.arange(len(values))
    differences: Array = values[rows, better] - values[rows, actions]
    return differences
