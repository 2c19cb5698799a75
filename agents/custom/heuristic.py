"""Someone's own heuristic: a plain function `fn(view, rng)` that returns a move."""

import math
import numbers
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from pyragym.agents.base import SamplingAgent, move_bits
from pyragym.agents.families import agents_for, tips_agent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.engine.policy import AgentFailure, action_chances
from pyragym.envs.errors import UserError, did_you_mean, whole_number
from pyragym.envs.games import GameLike


class Heuristic(SamplingAgent):
    """An agent from a plain function, which is shown one position at a time.

    Args:
        function: Takes a readable view and a NumPy generator. It returns one of `view.moves` (or
            its name or action), a dict of moves and weights to draw from, or None to leave the
            choice to `tips`.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        name: What results call it; by default the function's name.

    Example:
        first = pyragym.agents.Heuristic(lambda view, rng: view.moves[0], "tripeaks", "first")
        print(pyragym.evaluate("tripeaks", first, deals=100))
    """

    takes_milliseconds = True

    def __init__(
        self, function: Callable[..., Any], game: GameLike, name: str | None = None
    ) -> None:
        if not callable(function):
            raise UserError(f"a heuristic is a function of (view, rng), not {function!r:.60}")
        super().__init__(name or getattr(function, "__name__", type(function).__name__), game)
        self.function = function
        self.fallback = tips_agent(self.game)
        readable = agents_for(self.game).readable_view
        if readable is None:
            raise UserError(f"{self.game} has no readable view, which a heuristic needs")
        self._readable = readable

    def probabilities(self, views: States, keys: Array) -> Array:
        probabilities = action_chances(self.fallback, views, keys, self.game)
        # One generator, rewound for each move: making a new one costs more than most heuristics.
        rng = np.random.Generator(np.random.PCG64(0))
        rng_state: Any = rng.bit_generator.state
        for row, bits in enumerate(move_bits(views, keys).tolist()):
            rng_state["state"]["state"] = bits << 64 | bits
            rng.bit_generator.state = rng_state
            view = self._readable(self.game, views[row])
            try:
                answer = self.function(view, rng)
            except Exception as error:
                raise AgentFailure(f"{self.name} raised {error!r}", row) from error
            if answer is not None:
                probabilities[row] = 0
                for move, chance in self._chances(answer).items():
                    probabilities[row, self._action(move, view)] += chance
        return probabilities

    def _chances(self, answer: Any) -> dict[Any, float]:
        if not isinstance(answer, Mapping):
            return {answer if isinstance(answer, Hashable) else repr(answer): 1.0}
        weights = [w.item() if isinstance(w, np.generic) else w for w in answer.values()]
        if not (all(map(_is_weight, weights)) and any(weights)):
            raise UserError(f"{self.name} returned weights that are no chances: {weights!r:.200}")
        largest = max(weights)  # their own sum could overflow
        shares = [float(weight / largest) for weight in weights]
        return {move: share / sum(shares) for move, share in zip(answer, shares, strict=True)}

    def _action(self, answer: Any, view: Any) -> int:
        action = getattr(answer, "action", answer)
        if isinstance(action, numbers.Integral) and not isinstance(action, bool):
            return whole_number(f"an action of {self.name}", action, 0, self.game.action_count - 1)
        by_name = {move.name: int(move.action) for move in view.moves}
        if isinstance(answer, str) and answer in by_name:
            return by_name[answer]
        raise UserError(
            f"{self.name} returned {answer!r}, which is not one of view.moves, a move's name or "
            f"None{did_you_mean(answer, by_name)} (legal: {', '.join(by_name)})"
        )


def _is_weight(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not value < 0 and value < math.inf
