"""The chance of winning that a move gives up, judged without hindsight.

It is exact wherever the best fair play can be computed. Elsewhere the judge picks its own move
first, from the view alone. Only then are the two moves played out, on the same fresh deals of the
unseen cards. Taking the best of several estimates instead would count their noise as regret; this
way the noise averages out, and a cost can come out below zero.
"""

from typing import NamedTuple

import numpy as np

from pyragym.agents.built_in import expert_agent
from pyragym.agents.core.agent import Pace
from pyragym.agents.core.valuer import best_actions
from pyragym.agents.families import planning_for
from pyragym.agents.planning.exact import is_known, starts_open
from pyragym.agents.planning.playouts import Playouts
from pyragym.agents.planning.search import search_agent
from pyragym.envs.compiled.bits import bit_indices, has_bit
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.core.cards import rank_of
from pyragym.envs.core.family import FORFEIT
from pyragym.envs.core.state import State
from pyragym.envs.games import Game
from pyragym.eval import statistics
from pyragym.eval.statistics import Estimate, Moments

KINDS = (
    "drew when a play was better",
    "played when a draw was better",
    "played the wrong card of a rank",
    "played the wrong rank",
    "made an illegal move",
    "made a worse move",
)
_DREW, _PLAYED, _WRONG_CARD, _WRONG_RANK, _ILLEGAL, _OTHER = range(len(KINDS))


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
        """It is `best`, unless a search must take over once all is known, or the game has none."""
        search = search_agent("search:1", game, expert_agent(game), nodes=1)
        shows_all = planning_for(game.family).comes_to_show_all(game)
        shows_all = shows_all or is_known(game, game.views(game.deal([0])))[0]
        self.game, self._network = game, search.guide
        self.player = search if shows_all or isinstance(search.guide, Playouts) else search.guide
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
        rows, wanted = np.arange(len(better)), np.zeros((len(better), FORFEIT + 1), bool)
        wanted[rows, better] = wanted[rows, turns.actions] = True
        found = Playouts(self.player, samples).appraise(turns.views, turns.keys, wanted)
        pairs = zip(found, better, turns.actions, strict=True)
        return [each.samples[:, own] - each.samples[:, action] for each, own, action in pairs]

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
        if not self.game.has_notation:  # the other kinds are for moves that remove cards or draw
            return _OTHER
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
    values = np.pad(values, [(0, 0), (0, FORFEIT + 1 - values.shape[1])])  # a forfeit is worth 0
    differences: Array = values[rows, better] - values[rows, actions]
    return differences
