"""Telling what someone's function, class or object is, by its parameters and methods."""

import inspect
from collections.abc import Callable
from typing import Any

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.keywords import REQUIRED, defaults_of, signature_of, unwrapped
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

PLACE = ("game", "seed", "track", "task", "observation")  # what a factory may ask for


def takes_observations(code: Callable[..., Any], if_unclear: bool) -> bool:
    """Whether it is a policy of (observations, masks), and no heuristic of (view, rng)."""
    kind: Any = unwrapped(code)
    called = getattr(kind, "forward", kind.__call__ if inspect.isclass(kind) else code)
    names = " ".join([name for name in signature_of(called).parameters if name != "self"][:2])
    if hasattr(kind, "initial_state") or "mask" in names:
        return True
    if any(word in names for word in ("view", "rng", "rand")):
        return False
    return if_unclear or "obs" in names or hasattr(kind, "observation") or hasattr(kind, "forward")


def is_agent_class(code: Any) -> bool:
    kind = unwrapped(code)
    return inspect.isclass(kind) and issubclass(kind, Agent)


def is_factory(code: Any, of_a_policy: bool = False) -> bool:
    """Whether calling it makes a player. A class of heuristics is one itself."""
    kind = unwrapped(code)
    if inspect.isclass(kind):
        return is_agent_class(code) or takes_observations(code, of_a_policy)
    if not callable(code) or hasattr(kind, "forward") or hasattr(kind, "action_probabilities"):
        return False
    names = [*signature_of(code).parameters]
    if {"view", "rng", "masks"} & set(names):
        return False
    needs_little = of_a_policy and len(_required(code)) < 2 and "args" not in names
    return needs_little or set(names) <= set(PLACE) or names[0] in PLACE[:-1]


def call_factory(factory: Callable[..., Any], name: str, **offered: Any) -> Any:
    """With what it has a parameter for. One more that it needs is taken to be for the game."""
    parameters, takes_all = signature_of(factory).parameters, False
    if is_agent_class(factory):
        offered["name"] = name
        takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    arguments = {key: value for key, value in offered.items() if takes_all or key in parameters}
    missing = [key for key in _required(factory) if key not in arguments]
    if len(missing) == 1 and "game" not in arguments and missing[0] not in PLACE:
        arguments[missing.pop()] = offered["game"]
    if missing:
        raise UserError(f"{name} needs a value for {missing[0]}; add :{missing[0]}=VALUE")
    try:
        return factory(**arguments)
    except FAILURES as error:
        raise AgentFailure(f"{name} raised {error!r} as it was being made") from error


def _required(code: Callable[..., Any]) -> list[str]:
    return [name for name, default in defaults_of(code, 0).items() if default is REQUIRED]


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
