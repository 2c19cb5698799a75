"""What an agent makes of each position of a replay, whoever played it."""

import copy
import functools
import threading

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, Pace, checked_decision
from pyragym.agents.core.valuer import Valuer
from pyragym.agents.families import agents_for
from pyragym.agents.neural.players import NetworkAgent
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError
from pyragym.envs.notation.replays import Replay
from pyragym.eval.results import Json
from pyragym.web.rivals import keys_of, rivals_in

_MOST_MARKS = 5
_COSTLY_CHANCE, _COSTLY_SIPS = 0.01, 0.5


def choices_of(replay: Replay) -> dict[int, list[int]]:
    """By seat, the moves at which it had more than one to choose from."""
    choices = {seat: list[int]() for seat in range(replay.game.players)}
    for move, (state,) in enumerate(replay.states()[:-1]):
        if np.bitwise_count(state.legal) > 1:
            choices[int(state.seat)].append(move)
    return choices


class Commentary:
    def __init__(self, replay: Replay, name: str, agent: Agent) -> None:
        self._replay, self._name, self._agent = replay, name, agent
        self.opinion = functools.cache(self._opinion)
        # In a solitaire a policy network takes its likeliest move, which hides its probabilities.
        self._takes_likeliest = isinstance(agent, NetworkAgent) and not agent.samples
        if isinstance(agent, NetworkAgent) and not agent.network.gives_only_a_value:
            self._agent = copy.copy(agent)
            self._agent.samples = True
        self._states, self._keys = replay.states(), keys_of(replay)
        self._decisions: dict[int, Decision] = {}
        # At a table values come from playouts, for which an agent must be quick and need no past.
        is_quick = agent.pace is Pace.BATCHED and not agent.remembers
        self._has_values = replay.game.is_solitaire or is_quick
        self._lock = threading.Lock()  # the agent may not be safe to share

    def costly_moves(self, seat: int) -> list[int]:
        """Those of one seat that gave up the most, by this agent's values."""
        least = _COSTLY_CHANCE if self._replay.game.is_solitaire else _COSTLY_SIPS
        costs = {}
        for move in choices_of(self._replay).get(seat, []):
            values = {a: each["value"] for a, each in self.opinion(move)["moves"].items()}
            costs[move] = max(values.values()) - values.get(self._replay.moves[move], -np.inf)
        costliest = sorted(costs, key=lambda move: -costs[move])[:_MOST_MARKS]
        return sorted(move for move in costliest if costs[move] >= least)

    def _opinion(self, move: int) -> Json:
        """Of the position after so many moves: a probability and a value for each legal action."""
        with self._lock:
            decision = self._decision(move)
            judge, values, meaning = self._values(decision, self._states[move])
        probabilities = decision.probabilities[0] / decision.probabilities[0].sum()
        legal = bit_indices(self._states[move][0].legal)
        if not np.isfinite([probabilities[legal], values[legal]]).all():
            raise UserError(f"{self._name} gave a probability or a value that is not finite")
        is_certain = probabilities.max() == 1
        return {
            "agent": self._name,
            "sees_every_card": self._agent.sees_every_card,
            "plays": probabilities.argmax() if is_certain or self._takes_likeliest else None,
            # A value network or a search has no policy. Its own figures are its chances of winning.
            "has_policy": not (is_certain and decision.values is not None),
            "judge": judge,
            "meaning": meaning,
            "moves": {a: {"probability": probabilities[a], "value": values[a]} for a in legal},
        }

    def _decision(self, move: int) -> Decision:
        """An agent with a memory is first taken through that seat's earlier turns."""
        agent, seat = self._agent, self._states[move][0].seat
        memory = agent.initial_memory(1)
        for earlier in range(0 if memory is None else move):
            if self._states[earlier][0].seat == seat:
                decision = self._decide(earlier, memory)
                # A solver's memory is a plan, which holds only while it is followed.
                is_followed = decision.probabilities[0, self._replay.moves[earlier]] > 0
                holds = agent.remembers or is_followed
                memory = decision.memory if holds else agent.initial_memory(1)
        return self._decide(move, memory)

    def _decide(self, move: int, memory: Memory) -> Decision:
        if move not in self._decisions:
            agent, state = self._agent, self._states[move]
            views = state if agent.sees_every_card else self._replay.game.views(state)
            keys = self._keys[:, state[0].seat]
            self._decisions[move] = checked_decision(agent, views, keys, memory)
        return self._decisions[move]

    def _values(self, decision: Decision, state: States) -> tuple[str, Array, str]:
        """Whose they are, the values and their meaning. The expert's stand in for any it lacks."""
        game = self._replay.game
        valuer_of, views = agents_for(game).analysis.valuer, game.views(state)
        if decision.values is not None:
            meaning = Valuer.meaning if game.is_solitaire else "the score"
            return self._name, np.asarray(decision.values)[0], meaning
        if self._has_values:
            try:
                valuer = valuer_of(self._agent)
                return self._name, valuer.appraise_one(views).values, valuer.meaning
            except UserError:
                self._has_values = False
        _, stand_in = rivals_in(game)
        valuer = valuer_of(make_agent(stand_in, game))
        return stand_in, valuer.appraise_one(views).values, valuer.meaning
