"""Agents playing their seats in a batch of games: in evaluation, or as opponents inside `step`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from pyragym.agents.core.answers import (
    AgentFailure,
    Policy,
    check_answer,
    forget,
    is_ceiling,
    name_of,
)
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core import drivers
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

NOBODY = -1  # in `Seating.occupants`: a seat that is played from outside


class PlaysOwnTurns(ABC):
    """A compiled agent of ours, trusted to act on views and to choose only legal actions."""

    @property
    @abstractmethod
    def identity(self) -> Hashable:
        """Agents that share this play alike, so they can be asked together."""

    @abstractmethod
    def play_turns(
        self, states: States, rows: Array, occupants: Array, index: int, keys: Array, payoffs: Array
    ) -> None:
        """As `act`, but playing on in each row for as long as the turn is with occupant `index`."""


def seat_keys(game_keys: Array, players: int) -> Array:
    keys: Array = random_bits(game_keys[:, None], np.arange(players))
    return keys


def first_indices(agents: Sequence[Policy]) -> Array:
    """One index for an agent that is in several seats, so that it is asked once for all of them."""
    identities = [one.identity if isinstance(one, PlaysOwnTurns) else id(one) for one in agents]
    return np.array([identities.index(identity) for identity in identities])


@dataclass
class Seating:
    game: Game
    agents: Sequence[Policy]
    occupants: Array  # [row, seat]: an index into `agents`, or NOBODY
    keys: Array  # [row, seat]
    judged_seat: int = NOBODY  # an illegal action here forfeits the game; elsewhere it is an error
    log: list[tuple[Array, Array]] | None = (
        None  # if given, it gains each batch of rows and actions
    )

    def play(self, states: States, deals: Array, rows: Array, payoffs: Array) -> None:
        """Play each of `rows` until it ends or waits for NOBODY, adding rewards to `payoffs`."""
        legal, to_act, played = states["legal"], states["seat"], rows
        while True:
            rows = rows[legal[rows] != 0]
            acting = self.occupants[rows, to_act[rows]]
            rows, acting = rows[acting != NOBODY], acting[acting != NOBODY]
            if len(rows) == 0:
                self.forget(played[legal[played] == 0])
                return
            for index in np.flatnonzero(np.bincount(acting)).tolist():
                agent, turns = self.agents[index], rows[acting == index]
                if isinstance(agent, PlaysOwnTurns) and self.log is None:
                    agent.play_turns(states, turns, self.occupants, index, self.keys, payoffs)
                else:
                    actions = self._ask(agent, states, deals, turns)
                    drivers.stepper(self.game.family)(states, turns, actions, payoffs)
                    if self.log is not None:
                        self.log.append((turns, actions))

    def forget(self, rows: Array) -> None:
        """For games that are over or about to begin, since a key can come again."""
        keys = self.keys[rows]
        for agent in self.agents:
            forget(agent, keys)

    def _ask(self, agent: Policy, states: States, deals: Array, rows: Array) -> Array:
        seats = states["seat"][rows]
        if is_ceiling(agent):
            views = take_states(states, rows)
        else:
            views = self.game.views(states, rows, seats)
        try:
            answer = agent.act(views, self.keys[rows, seats])
        except AgentFailure as failure:
            raise failure.located(self.game, views, deals[rows]) from failure.__cause__
        actions = check_answer(name_of(agent), answer, len(rows), self.game)
        illegal = ((states["legal"][rows] >> actions) & 1 == 0) & (seats != self.judged_seat)
        if illegal.any():
            turn = illegal.argmax()
            raise UserError(
                f"opponent {name_of(agent)} in seat {seats[turn]} chose action {actions[turn]}, "
                f"which is not legal there; the legal actions were {bit_indices(views[turn].legal)}"
            )
        return actions
