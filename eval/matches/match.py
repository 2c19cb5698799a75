"""A match: some agents, each on the same deals and against the same opponents."""

import contextlib
import itertools
import multiprocessing
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.core.limits import memory_budget
from pyragym.agents.provenance import provenance, record_of
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.family import Counts
from pyragym.envs.games import Game
from pyragym.envs.plug_ins import is_installed
from pyragym.eval import statistics
from pyragym.eval.matches.deals import Deals
from pyragym.eval.matches.play import SLOW_CHUNK, GameLog, chunks_for, play_deals, seat_order
from pyragym.eval.results import Json
from pyragym.eval.workers import Processes, RayCluster, Threads, count_workers

# From this many deals on, processes repay their start: with a solver, with Python, and otherwise.
_LARGE_WITH_SOLVER, _LARGE_IN_PYTHON, _LARGE = 4000, 16_000, 20_000_000


@dataclass(frozen=True)
class Match:
    game: Game
    players: list[Agent]  # each plays every deal by itself, from every seat
    opponents: list[Agent]  # in the other seats, in order after the player
    suite: str
    deals: Deals
    seed: int
    keep_moves: bool = False

    def describe(self, labels: Sequence[str] = ()) -> Json:
        """The keys that a result begins with. `labels` stand for the names of the players."""
        opponents = {id(agent): agent for agent in self.opponents}.values()  # hashed once each
        agents = itertools.zip_longest([*self.players, *opponents], labels)
        return {
            "game": self.game.preset,
            "options": dict(self.game.options),
            "against": [opponent.name for opponent in self.opponents],
            "suite": self.suite,
            "deals": len(self.deals),
            "seed": self.seed,
            "confidence": statistics.CONFIDENCE,
            "provenance": provenance([self.game], itertools.starmap(record_of, agents)),
        }


class Outcome(NamedTuple):
    """One player's, on some deals."""

    payoffs: Array  # one a deal: the mean over the seats
    counts: Counts  # totals over those games
    logs: list[GameLog]  # one for each seat that it played from, if the moves were kept


class Chunk(NamedTuple):
    deals: Deals
    outcomes: list[Outcome]  # one a player

    @property
    def payoffs(self) -> Array:
        """As [player, deal]."""
        return np.array([outcome.payoffs for outcome in self.outcomes])


def play(match: Match, workers: int | None = None, ray: str | None = None) -> Iterator[Chunk]:
    """Play a match a chunk of deals at a time, in order. No result depends on the workers."""
    _warm_up(match)
    pool = _choose_workers(match, workers, ray)

    def play_on_a_worker(deals: Deals) -> Chunk:
        try:
            return Chunk(deals, pool(deals))
        except AgentFailure:
            if type(pool) is Threads:
                raise
        return Chunk(deals, _outcomes(match, deals))  # fails again here, with a traceback to show

    return pool.map(chunks_for(match.players + match.opponents, match.deals), play_on_a_worker)


def _warm_up(match: Match) -> None:
    """So that compiling is not timed. A thread-safe agent keeps nothing, and so is not changed."""
    for player in match.players:
        if player.thread_safe:
            opponents = [each if each.thread_safe else player for each in match.opponents]
            deals = match.deals[: 1 if player.pace is Pace.SOLVER and opponents else 4]
            play_every_seat(replace(match, opponents=opponents, keep_moves=False), player, deals)


def _choose_workers(match: Match, workers: int | None, ray: str | None) -> Threads:
    """Threads start at once and share memory, but only one at a time can run Python code."""
    agents, task = (
        match.players + match.opponents,
        partial(_outcomes, replace(match, deals=range(0))),
    )
    cores, threads = count_workers(workers), count_workers(workers, agents)
    if ray is not None:
        match.game.require_installed("a Ray cluster")
        return RayCluster(task, workers, ray)
    large = _LARGE if threads == cores else _LARGE_IN_PYTHON
    if any(agent.pace is Pace.SOLVER for agent in agents):
        large = _LARGE_WITH_SOLVER
    if workers is not None and threads < cores:  # asked for, as by one whose heuristic is slow
        large = min(large, 2 * SLOW_CHUNK)
    # Only threads can share out memory that is short.
    room = memory_budget() // cores
    can_be_copied = all(agent.can_be_copied and agent.solver_memory <= room for agent in agents)
    can_be_copied = can_be_copied and is_installed(match.game.family)
    may_have_children = not multiprocessing.current_process().daemon
    if can_be_copied and may_have_children and cores > 1 and len(match.deals) >= large:
        with contextlib.suppress(pickle.PicklingError, TypeError):
            return Processes(task, cores)
    return Threads(task, threads)


def _outcomes(match: Match, deals: Deals) -> list[Outcome]:
    return [play_every_seat(match, player, deals) for player in match.players]


def play_every_seat(match: Match, player: Agent, deals: Deals) -> Outcome:
    game, payoffs, counts, logs = match.game, np.zeros(len(deals)), Counts(), []
    for seat in range(game.players):
        seats = seat_order([player, *match.opponents], seat)
        played = play_deals(game, seats, deals, match.seed, seat, match.keep_moves)
        logs += [played.log] if played.log else []
        payoffs += played.payoffs[:, seat]
        more = game.family.scorecard.tally(game.family, played.states, seat) | {
            "games": len(deals),
            "illegal_moves": int(np.count_nonzero(played.states["forfeited"])),
            "seconds": played.seconds,
        }
        counts = add_counts(counts, more | played.conduct)
    payoffs[abs(payoffs) < statistics.ROUNDING] = 0  # shares of titles need not cancel exactly
    return Outcome(payoffs / game.players, counts, logs)


def add_counts(counts: Counts, more: Counts) -> Counts:
    return {key: counts.get(key, 0) + value for key, value in more.items()}
