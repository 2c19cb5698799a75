"""Someone's own heuristic: a plain function `fn(view, rng)` that returns a move."""

import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.base import Agent, move_bits
from pyragym.agents.families import family_module, tips_agent
from pyragym.envs.errors import UserError, nearest
from pyragym.envs.games import Game
from pyragym.envs.jit import Array, States
from pyragym.envs.policy import AgentFailure


class Heuristic(Agent):
    """The function returns one of `view.moves`, its name or its action, or None to ask `tips`."""

    thread_safe = False

    def __init__(self, function: Callable[..., Any], game: Game, name: str | None = None) -> None:
        super().__init__(name or getattr(function, "__name__", type(function).__name__), game)
        self.function = function
        self.fallback = tips_agent(game)
        self._readable = family_module(game, "readable").ReadableView

    def act(self, views: States, keys: Array) -> Array:
        actions = self.fallback.act(views, keys)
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
                actions[row] = self._action(answer, view)
        return actions

    def _action(self, answer: Any, view: Any) -> int:
        action = getattr(answer, "action", answer)
        if isinstance(action, numbers.Integral) and not isinstance(action, bool):
            return int(np.clip(int(action), -(2**62), 2**62))
        by_name = {move.name: int(move.action) for move in view.moves}
        if isinstance(answer, str) and answer in by_name:
            return by_name[answer]
        raise UserError(
            f"{self.name} returned {answer!r}, which is not one of view.moves, a move's name or "
            f"None; did you mean {nearest(answer, by_name)!r}? (legal: {', '.join(by_name)})"
        )
