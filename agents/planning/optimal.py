"""`optimal`: the best fair play, where no card of the layout is face down."""

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, Pace, certain
from pyragym.agents.core.limits import FAIR_LIMITS
from pyragym.agents.families import planning_for
from pyragym.agents.planning.exact import best_actions, optimum
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


def starts_open(game: Game) -> bool:
    """Whether this is one level, in which only the order of the stock is ever unknown."""
    has_solver = planning_for(game.family).open_solver is not None
    return has_solver and len(game.variants) == 1 and not game.notation.layout.face_down


class OptimalAgent(Agent):
    """Among moves that are equally good, as in a game that is lost, it follows `tie_breaker`."""

    thread_safe = True
    pace = Pace.SOLVER

    def __init__(self, game: Game, tie_breaker: Agent) -> None:
        super().__init__("optimal", game)
        self._tie_breaker, self.solver_memory = tie_breaker, FAIR_LIMITS.memory

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        actions = self._tie_breaker.act(views, keys)
        choosing = np.flatnonzero(np.bitwise_count(views["legal"]) > 1)
        values = self.action_values(views.take(choosing))
        actions[choosing] = best_actions(values, actions[choosing])
        return Decision(certain(actions, self.game))

    def action_values(self, views: States) -> Array:
        game, values = self.game, np.zeros((len(views), self.game.action_count))
        for row, view in enumerate(views):
            found = optimum(game, game.notation.position.of_view(game, view), FAIR_LIMITS)
            if found.chances is None:
                raise UserError(
                    f"a position of {game} is undecided within the limits of solve --fair, and "
                    "optimal never guesses; use search"
                )
            values[row] = found.chances[0]
        return values
