"""Agents playing their seats in a batch of games: in evaluation, or as opponents inside `step`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, checked_decision
from pyragym.agents.core.answers import AgentFailure, check_answer
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core import loops
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

NOBODY = -1  # in `Seating.occupants`: a seat that is played from outside


class Turn(NamedTuple):
    """One agent's turn in some of the games, a row each."""

    rows: Array
    views: States
    keys: Array
    decision: Decision
    actions: Array


def seat_keys(game_keys: Array, players: int) -> Array:
    keys: Array = random_bits(game_keys[:, None], np.arange(players))
    return keys


def first_indices(agents: Sequence[Agent]) -> Array:
    """One index for an agent that is in several seats, so that it is asked once for all of them."""
    identities = [agent.turn_player() or id(agent) for agent in agents]
    return np.array([identities.index(identity) for identity in identities])


class Seating:
    """Who sits where in each game, and what they remember of it."""

    def __init__(
        self,
        game: Game,
        agents: Sequence[Agent],
        occupants: Array,  # [row, seat]: an index into `agents`, or NOBODY
        keys: Array,  # [row, seat]
        judged_seat: int = NOBODY,  # an illegal action here forfeits; elsewhere it is an error
        on_turn: Callable[[Turn], None] | None = None,
    ) -> None:
        self.game, self.agents, self.occupants, self.keys = game, list(agents), occupants, keys
        self.judged_seat, self.on_turn = judged_seat, on_turn
        self.memories = [self._initial_memory(agent, len(keys)) for agent in agents]

    def _initial_memory(self, agent: Agent, games: int) -> Memory:
        """As [row, seat, ...], or None."""
        memory = agent.initial_memory(games * self.game.players)
        if memory is None:
            return None
        if not isinstance(memory, np.ndarray) or memory.shape[:1] != (games * self.game.players,):
            raise UserError(f"the initial memory of {agent.name} must be an array, a row a game")
        return memory.reshape(games, self.game.players, *memory.shape[1:])

    def clear_memories(self, rows: Array) -> None:
        """For new games."""
        for agent, memory in zip(self.agents, self.memories, strict=True):
            if memory is not None:
                memory[rows] = self._initial_memory(agent, len(rows))

    def play(
        self,
        states: States,
        deals: Array,
        rows: Array,
        payoffs: Array,
        stops: Callable[[Array], Array] | None = None,
    ) -> None:
        """Play each of `rows` until it ends or waits for NOBODY, adding rewards to `payoffs`.

        Before each move, `stops` is given the rows in play, and marks any that are to stop there.
        """
        legal, to_act = states["legal"], states["seat"]
        while True:
            rows = rows[legal[rows] != 0]
            rows = rows[~stops(rows)] if stops else rows
            acting = self.occupants[rows, to_act[rows]]
            rows, acting = rows[acting != NOBODY], acting[acting != NOBODY]
            if len(rows) == 0:
                return
            for index in np.flatnonzero(np.bincount(acting)).tolist():
                play_turns, turns = self.agents[index].turn_player(), rows[acting == index]
                if play_turns and not (self.on_turn or stops):
                    play_turns(states, turns, self.occupants, index, self.keys, payoffs)
                else:
                    actions = self._ask(index, states, deals, turns)
                    loops.stepper(self.game.family)(states, turns, actions, payoffs)

    def play_out(self, worlds: States, stops: Callable[[Array], Array] | None = None) -> Array:
        """Play on in imagined games. Returns the payoffs since the deal, as [row, seat]."""
        rows, payoffs = np.arange(len(worlds)), np.zeros(self.keys.shape)
        self.play(worlds, np.full(len(rows), TYPED_DECK), rows, payoffs, stops)
        loops.payer(self.game.family)(worlds, payoffs)
        return payoffs

    def _ask(self, index: int, states: States, deals: Array, rows: Array) -> Array:
        agent, seats = self.agents[index], states["seat"][rows]
        if agent.sees_every_card:
            views = take_states(states, rows)
        else:
            views = self.game.views(states, rows, seats)
        try:
            actions = self._choose(index, views, rows, seats)
        except AgentFailure as failure:
            raise failure.located(self.game, views, deals[rows]) from failure.__cause__
        illegal = ((states["legal"][rows] >> actions) & 1 == 0) & (seats != self.judged_seat)
        if illegal.any():
            turn = illegal.argmax()
            raise UserError(
                f"opponent {agent.name} in seat {seats[turn]} chose action {actions[turn]}, "
                f"which is not legal there; the legal actions were {bit_indices(views[turn].legal)}"
            )
        return actions

    def _choose(self, index: int, views: States, rows: Array, seats: Array) -> Array:
        agent, keys = self.agents[index], self.keys[rows, seats]
        if self.memories[index] is None and not self.on_turn:
            return check_answer(agent.name, agent.act(views, keys), len(rows), self.game)
        decision = self._decide(index, views, rows, seats)
        actions = agent.draw_actions(decision, views, keys)
        if self.on_turn:
            self.on_turn(Turn(rows, views, keys, decision, actions))
        return actions

    def _decide(self, index: int, views: States, rows: Array, seats: Array) -> Decision:
        agent, memory = self.agents[index], self.memories[index]
        remembered = None if memory is None else memory[rows, seats]
        decision = checked_decision(agent, views, self.keys[rows, seats], remembered)
        if memory is not None:
            memory[rows, seats] = decision.memory
        return decision

    def remind(self, past: Iterable[States]) -> None:
        """Show the agents of one game their earlier turns, when play is taken up in its middle."""
        for state in past:
            index = self.occupants[0, state["seat"].item()]
            if index != NOBODY and self.agents[index].remembers:
                self._decide(index, self.game.views(state), np.arange(1), state["seat"])
