"""What a solitaire move is worth to a player: make it in many worlds, and play each out."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.kernel_agent import KernelAgent
from pyragym.agents.core.valuer import Appraisal, Valuer
from pyragym.agents.planning.exact import are_hopeless, is_known
from pyragym.agents.seating import Seating
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.engine.threads import map_in_order

_WORLDS_AT_ONCE = 8192


class Horizon(NamedTuple):
    """A playout stops at its first choice after so many moves, and the judge values that view."""

    moves: int
    judge: Agent


class Playouts(Valuer):
    """Every move of a view is played out in the same worlds, so that their luck cancels."""

    def __init__(
        self,
        player: Agent,
        worlds: int,
        *,
        horizon: Horizon | None = None,
        first_stream: int = 0,  # of a view's key, for its worlds
        threads: int = 1,
    ) -> None:
        super().__init__(player)
        self._worlds, self._horizon = worlds, horizon
        self._first_stream, self._threads = first_stream, threads

    def appraise(self, views: States, keys: Array, wanted: Array) -> Sequence[Appraisal]:
        samples = np.zeros((len(views), self._worlds, wanted.shape[1]))
        is_played = (
            wanted[:, None] & (np.arange(self._worlds) < self._count(views)[:, None])[..., None]
        )

        def play(jobs: Array) -> None:
            rows, numbers, actions = jobs.T
            own_keys = random_bits(keys[rows], self._first_stream + numbers)
            worlds = self._deal(take_states(views, rows), own_keys, numbers)
            samples[rows, numbers, actions] = self._play(self.game.after(worlds, actions), own_keys)

        jobs = np.argwhere(is_played)
        parts = np.array_split(jobs, self._threads * math.ceil(len(jobs) / _WORLDS_AT_ONCE) or 1)
        list(map_in_order(play, filter(len, parts), self._threads))
        return [
            Appraisal(own[:count], self.name)
            for own, count in zip(samples, self._count(views), strict=True)
        ]

    def _count(self, views: States) -> Array:
        """A view that hides nothing needs only one world, unless the player moves at random."""
        may_vary = isinstance(self.player, KernelAgent)
        return np.where(is_known(self.game, views) & (not may_vary), 1, self._worlds)

    def _deal(self, views: States, keys: Array, _numbers: Array) -> States:
        return self.game.resample(views, keys)

    def _play(self, worlds: States, keys: Array) -> Array:
        occupants = np.zeros((len(worlds), 1), np.int64)
        seating = Seating(self.game, [self.player], occupants, keys[:, None])
        if self._horizon is None:
            return seating.play_out(worlds).reshape(-1)
        last_moves = worlds["moves"] + self._horizon.moves

        def stops(rows: Array) -> Array:
            is_late = worlds["moves"][rows] >= last_moves[rows]
            return np.asarray(is_late & (np.bitwise_count(worlds["legal"][rows]) > 1))

        wins: Array = seating.play_out(worlds, stops)[:, 0]
        cut_short = np.flatnonzero(worlds["legal"])
        wins[cut_short] = chances_of_winning(
            self._horizon.judge, self.game.views(worlds, cut_short)
        )
        return wins


def chances_of_winning(agent: Agent, views: States) -> Array:
    chances = agent.action_values(views).max(axis=1)
    return np.where(are_hopeless(agent.game, views), 0, chances)  # no network has learned those
