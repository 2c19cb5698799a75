"""Playing out exact solutions, and `clairvoyant`, the ceiling that sees every card."""

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, Pace, certain
from pyragym.agents.core.limits import DEFAULT_LIMITS, Limits
from pyragym.agents.families import baseline_agent
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.family import Counts
from pyragym.envs.games import Game

# A plan is the rest of a solution, as a list of actions. It is None until the game is solved, and
# empty if it cannot be won or if the solver gave up.
PLAN = np.dtype([("plan", object), ("undecided", bool)])


class SolvingAgent(Agent):
    """An agent that solves a game once, and remembers the solution."""

    thread_safe = True
    pace = Pace.SOLVER
    remembers = False  # a plan only saves it from solving again

    def __init__(self, name: str, game: Game, limits: Limits) -> None:
        super().__init__(name, game)
        self.limits, self.solver_memory = limits, limits.memory

    def initial_memory(self, games: int) -> Memory:
        memory = np.zeros(games, PLAN)
        memory["plan"] = None
        return memory

    def follow_plans(self, states: States, memory: Memory, fallback: Array) -> tuple[Array, Memory]:
        """The next action of each solution, or the `fallback` action where there is none."""
        actions, memory = fallback.copy(), memory.copy()
        plans = memory["plan"]
        for row, plan in enumerate(plans):
            if plan is None:
                verdict = solve_state(self.game, states[row : row + 1], limits=self.limits)
                plan, memory["undecided"][row] = verdict.actions, verdict.solvable is None
            if plan:
                actions[row] = plan[0]
            plans[row] = plan[1:]
        return actions, memory


class Clairvoyant(SolvingAgent):
    """Wins every deal that can be won, and plays the others as the baseline does."""

    sees_every_card = True

    def __init__(self, game: Game) -> None:
        super().__init__("clairvoyant", game, DEFAULT_LIMITS)
        self._baseline = baseline_agent(game)

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        otherwise = self._baseline.act(self.game.views(views), keys)
        actions, memory = self.follow_plans(views, memory, otherwise)
        return Decision(certain(actions, self.game), memory=memory)

    def count_conduct(self, memory: Memory) -> Counts:
        return {"undecided": int(memory["undecided"].sum())}
