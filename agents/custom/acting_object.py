"""Someone's own object with `act(views, keys)`, which need not subclass `Agent`."""

import inspect
from typing import Any

from pyragym.agents.core.agent import Agent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.games import Game


def can_act(thing: Any) -> bool:
    return hasattr(thing, "act") and not inspect.isclass(thing)


class ActingObject(Agent):
    def __init__(self, player: Any, game: Game) -> None:
        super().__init__(str(getattr(player, "name", type(player).__name__)), game)
        self.player = player
        self.thread_safe = bool(getattr(player, "thread_safe", False))

    def act(self, views: States, keys: Array) -> Array:
        actions: Array = self.player.act(views, keys)
        return actions
