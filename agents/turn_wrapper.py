"""The turn wrapper: one learning seat at each table, with the other seats played inside `step`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from pyragym.agents.core.agent import Memory
from pyragym.agents.registry import make_agents, make_opponents
from pyragym.agents.seating import NOBODY, Seating, first_indices, seat_keys
from pyragym.envs.compiled.jit import Array
from pyragym.envs.compiled.streams import random_bits, uniform
from pyragym.envs.core import loops
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.engine.batch import BatchWithOwnStep, Seed, Snapshot, Transition
from pyragym.envs.engine.threads import in_parts
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import Game

# Streams of a game's key, after those of its seats.
_LEARNER_SEAT_STREAM, _POOL_STREAM = np.array([100]), np.array([101])


class TurnWrapper(BatchWithOwnStep):
    """`opponents` sit in order after the learner. Those of a `pool` are drawn for each game.

    A step pays all that the learner got since its last one, or since the deal.
    """

    reset_options = (*BatchWithOwnStep.reset_options, "seat")

    def __init__(
        self,
        game: Game,
        size: int,
        opponents: Any = None,
        pool: Any = None,
        seat: int | None = None,
        observation: str | Encoding = "float",
        illegal_action: str = "lose",
        **keywords: Any,
    ) -> None:
        super().__init__(game, size, observation, illegal_action, **keywords)
        self.fixed_seat = self._check_seat(seat)
        self.seats = np.zeros(self.size, np.int64)
        seats = (self.size, game.players)
        self.seating = Seating(game, [], np.zeros(seats, np.int64), np.zeros(seats, np.uint64))
        self._unpaid = np.zeros(seats)
        self._has_way_back = False
        self._requested_seat: int | None = None  # during a reset
        if opponents is not None and pool is not None:
            raise UserError("give either opponents or a pool, not both")
        self.change_opponents(*(("opponents", opponents) if pool is None else ("pool", pool)))

    def opponents_given_as(self, keyword: str) -> list[Any] | None:
        is_asked_for = self.is_pool == (keyword == "pool")
        return self.seating.agents[: self._opponent_count] if is_asked_for else None

    def change_opponents(self, keyword: str, agents: Any) -> None:
        """They play from each table's next game on."""
        is_pool = keyword == "pool" and agents is not None
        opponents = make_agents(agents, self.game) if is_pool else make_opponents(agents, self.game)
        if not opponents:
            raise UserError("a pool needs at least one opponent")
        # The former opponents stay, after the new ones, to finish the games that they have begun.
        old = self.seating
        is_playing = (old.occupants != NOBODY) & (self.states["legal"] != 0)[:, None]
        staying, places = np.unique(old.occupants[is_playing], return_inverse=True)
        former = [old.agents[index] for index in staying]
        self.seating = Seating(self.game, opponents + former, old.occupants, old.keys)
        self.seating.occupants[is_playing] = len(opponents) + places
        self.seating.memories[len(opponents) :] = [old.memories[index] for index in staying]
        self._opponent_count, self.is_pool = len(opponents), is_pool

        names = tuple(agent.name for agent in opponents)
        self.settings = {"pool" if is_pool else "opponents": names, "seat": self.fixed_seat}
        if former:
            self.settings["former opponents"] = tuple(agent.name for agent in former)

    def _check_seat(self, seat: Any) -> int | None:
        return None if seat is None else whole_number("seat", seat, 0, self.game.players - 1)

    def reset(
        self, seed: Seed = None, options: Mapping[str, Any] | None = None, rows: Array | None = None
    ) -> None:
        self._requested_seat = self._check_seat((options or {}).get("seat"))
        try:
            with self.all_or_nothing():
                super().reset(seed, options, rows)
        finally:
            self._requested_seat = None

    def step(self, actions: Any) -> Transition:
        actions, legal = self.accept(actions), self.states["legal"]
        playing, finished = np.flatnonzero(legal), np.flatnonzero(legal == 0)
        with self.all_or_nothing():
            loops.stepper(self.game.family)(self.states, playing, actions[playing], self._unpaid)
            self._let_opponents_play(playing)
            rewards = np.take_along_axis(self._unpaid, self.seats[:, None], axis=1)
            rewards[finished] = self._unpaid[playing] = 0
            if len(finished):
                self.restart(finished)
        return Transition(*self.observe(), rewards, self.states["legal"] == 0)

    def observers(self, rows: Array) -> Array:
        return self.seats[rows]

    def reward_columns(self) -> Array:
        return np.zeros(self.size, np.int64)  # there is only the learner's

    def endings(self, rows: Array) -> dict[str, Array]:
        own = np.arange(self.size), self.seats
        endings = super().endings(rows)
        return {key: values[own] if values.ndim == 2 else values for key, values in endings.items()}

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """An opponent can fail when other moves have been made, so keep a way back."""
        if self._has_way_back:
            yield
            return
        before, memories = self.to_bytes(), _copies(self.seating.memories)
        had_begun, self._has_way_back = self.has_begun, True
        try:
            yield
        except BaseException:
            self.load_bytes(before)
            self.seating.memories, self.has_begun = memories, had_begun
            raise
        finally:
            self._has_way_back = False

    def snapshot(self) -> Snapshot:
        return replace(super().snapshot(), memories=_copies(self.seating.memories))

    def restore(self, snapshot: Snapshot) -> None:
        super().restore(snapshot)
        self.seating.memories = _copies(snapshot.memories)

    def _changing_arrays(self) -> list[Array]:
        own = [self.seats, self.seating.occupants, self.seating.keys, self._unpaid]
        return super()._changing_arrays() + own

    def _start(self, rows: Array, typed: bool = False) -> None:
        super()._start(rows, typed)
        keys, players = self.game_keys(rows), self.game.players
        seated = self.states["players"][rows]  # training may leave seats of some tables empty
        drawn_seats = (uniform(random_bits(keys, _LEARNER_SEAT_STREAM)) * seated).astype(np.int64)
        seat = self.fixed_seat if self._requested_seat is None else self._requested_seat
        self.seats[rows] = drawn_seats if seat is None else seat
        steps_after_learner = (np.arange(players) - self.seats[rows, None]) % seated[:, None]
        picks = steps_after_learner - 1
        if self.is_pool:
            chances = uniform(seat_keys(random_bits(keys, _POOL_STREAM), players))
            picks = (chances * self._opponent_count).astype(np.int64)
        opponents = first_indices(self.seating.agents[: self._opponent_count])[picks]
        self.seating.occupants[rows] = np.where(steps_after_learner == 0, NOBODY, opponents)
        self.seating.keys[rows] = seat_keys(keys, players)
        self.seating.clear_memories(rows)
        self._unpaid[rows] = 0
        self._let_opponents_play(rows)

    def _let_opponents_play(self, rows: Array) -> None:
        seating, deals = self.seating, self.dealers["deal"]

        def play_part(first: int, stop: int) -> None:
            seating.play(self.states, deals, rows[first:stop], self._unpaid)

        threads = self.threads if all(agent.thread_safe for agent in seating.agents) else 1
        in_parts(play_part, len(rows), threads)


def _copies(memories: Sequence[Memory]) -> list[Memory]:
    return [None if memory is None else memory.copy() for memory in memories]
