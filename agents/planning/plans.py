"""Playing out exact solutions, and `clairvoyant`, the ceiling that sees every card."""

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.readable import View
from pyragym.agents.families import planning_for, tips_agent
from pyragym.agents.planning.solver import DEFAULT_LIMITS, Limits, solve_state
from pyragym.envs.compiled.jit import Array, States, copy_states
from pyragym.envs.core import drivers
from pyragym.envs.games import Game


class Planner:
    """Solves each game once, and files the rest of the solution under the position to come."""

    def __init__(self, game: Game, limits: Limits) -> None:
        self.game = game
        self.limits = limits
        self.undecided: set[int] = set()  # the keys of games that a limit left unsolved
        self._plans: dict[tuple[int, bytes], list[int]] = {}

    def follow(self, states: States, keys: Array, fallback: Array) -> Array:
        """The next action of a solution, or the `fallback` action where there is none."""
        actions, plans = fallback.copy(), []
        for row, label in enumerate(self._labels(states, keys)):
            plan = self._plans.pop(label, None)
            if plan is None:
                verdict = solve_state(self.game, states[row : row + 1], limits=self.limits)
                plan = verdict.actions[::-1]
                if verdict.solvable is None:
                    self.undecided.add(label[0])
            if plan:
                actions[row] = plan.pop()
            plans.append(plan)
        after, rows = copy_states(states), np.arange(len(states))
        drivers.stepper(self.game.family)(after, rows, actions, np.zeros((len(rows), 1)))
        for label, plan, legal in zip(
            self._labels(after, keys), plans, after["legal"], strict=True
        ):
            if legal:
                self._plans[label] = plan
        return actions

    def _labels(self, states: States, keys: Array) -> list[tuple[int, bytes]]:
        """Suits are left out, since a view with one card unseen is filled in with any suit."""
        plain = copy_states(states)
        for field in planning_for(self.game.family).card_fields:
            plain[field] >>= 2
        as_bytes = plain.view(f"V{states.dtype.itemsize}").tolist()
        return list(zip(keys.tolist(), as_bytes, strict=True))


class SolvingAgent(Agent):
    """An agent that calls the solver."""

    thread_safe = True  # its plans are filed by game, and no game is on two threads
    takes_milliseconds = True

    def __init__(self, name: str, game: Game, limits: Limits) -> None:
        super().__init__(name, game)
        self.planner = Planner(game, limits)

    def _chances_in(self, view: View, samples: int = 1) -> Array:
        return super()._chances_in(view, 1)  # it draws nothing at random


class Clairvoyant(SolvingAgent):
    """Wins every deal that can be won, and plays the others by the tips."""

    sees_every_card = True

    def __init__(self, game: Game) -> None:
        super().__init__("clairvoyant", game, DEFAULT_LIMITS)
        self._tips = tips_agent(game)

    def act(self, views: States, keys: Array) -> Array:
        return self.planner.follow(views, keys, self._tips.act(self.game.views(views), keys))
