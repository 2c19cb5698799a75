"""Agents playing their seats in a batch of games: in evaluation, or as opponents inside `step`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyragym.envs import drivers
from pyragym.envs.deals import TYPED_DECK
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.jit import Array, States
from pyragym.envs.policy import AgentFailure, Policy
from pyragym.envs.streams import draw

NOBODY = -1  # in `Seating.occupants`: a seat that is played from outside


def seat_keys(game_keys: Array, players: int) -> Array:
    keys: Array = draw(game_keys[:, None], np.arange(players))
    return keys


def name_of(agent: Policy) -> str:
    return str(getattr(agent, "name", type(agent).__name__))


@dataclass
class Seating:
    game: Game
    agents: Sequence[Policy]
    occupants: Array  # [row, seat]: an index into `agents`, or NOBODY
    keys: Array  # [row, seat]
    refuse_illegal: bool = False

    def play(self, states: States, deals: Array, rows: Array, payoffs: Array) -> None:
        """Play each of `rows` until it ends or waits for NOBODY, adding rewards to `payoffs`."""
        legal, to_act = states["legal"], states["seat"]
        step = drivers.stepper(self.game.family)
        while True:
            rows = rows[legal[rows] != 0]
            acting = self.occupants[rows, to_act[rows]]
            rows, acting = rows[acting != NOBODY], acting[acting != NOBODY]
            if len(rows) == 0:
                return
            actions = np.empty(len(rows), np.int64)
            for index in np.flatnonzero(np.bincount(acting)).tolist():
                turns = acting == index
                actions[turns] = self._ask(self.agents[index], states, deals, rows[turns])
            step(states, rows, actions, payoffs)

    def _ask(self, agent: Policy, states: States, deals: Array, rows: Array) -> Array:
        seats = states["seat"][rows]
        views = self.game.views(states, rows, seats)
        try:
            actions = np.asarray(agent.act(views, self.keys[rows, seats]))
        except AgentFailure as failure:
            if failure.row is None:
                raise
            deal, view = deals[rows[failure.row]], views[failure.row]
            where = "a typed deck" if deal == TYPED_DECK else f"deal {deal}"
            position = self.game.family.draw(view)
            message = f"{failure} on {where} of {self.game}, move {view.moves + 1}:\n\n{position}"
            raise AgentFailure(message) from failure.__cause__
        self._check(agent, actions, states["legal"][rows], seats)
        return actions

    def _check(self, agent: Policy, actions: Array, legal: Array, seats: Array) -> None:
        if actions.shape != legal.shape or actions.dtype.kind not in "iu":
            raise UserError(
                f"{name_of(agent)} must return {len(legal)} whole numbers, one a game, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        outside = (actions < 0) | (actions >= self.game.action_count)
        if outside.any():
            raise UserError(
                f"{name_of(agent)} chose action {actions[outside][0]}, but {self.game} has actions "
                f"0 to {self.game.action_count - 1}; was it made for another game?"
            )
        if self.refuse_illegal:
            illegal = (legal >> actions.astype(np.int64)) & 1 == 0
            if illegal.any():
                raise UserError(
                    f"opponent {name_of(agent)} in seat {seats[illegal][0]} chose action "
                    f"{actions[illegal][0]}, which its mask forbids"
                )
