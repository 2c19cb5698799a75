"""What an agent is: something that chooses for many games in one call."""

from typing import Any, Protocol, runtime_checkable

import numpy as np

from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


@runtime_checkable
class Policy(Protocol):
    def act(self, views: States, keys: Array) -> Array:
        """Choose an action for each view.

        A view is a state with the unseen cards blanked. Each key stays the same for one seat
        through one game, and `random_bits(key, view.moves)` gives the random bits for a move.
        """


# What someone's own code can end in. A `sys.exit` there must not pass for our own success.
FAILURES = (Exception, SystemExit)


class AgentFailure(Exception):
    """Someone's own agent raised. The original error is the `__cause__`."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row  # which of the views it failed on, if known

    def located(self, game: Game, views: States, deals: Array | None = None) -> "AgentFailure":
        """The same failure, with the deal and the position in its message."""
        if self.row is None:
            return AgentFailure(str(self))
        view, where = views[self.row], str(game)
        if deals is not None:
            deal = deals[self.row]
            where = f"{'a typed deck' if deal == TYPED_DECK else f'deal {deal}'} of {game}"
        return AgentFailure(
            f"{self} on {where}, move {view.moves + 1}:\n\n{game.family.describe(view)}"
        )


def name_of(agent: Policy) -> str:
    return str(getattr(agent, "name", type(agent).__name__))


def is_thread_safe(agent: Policy) -> bool:
    """A policy that is no `Agent` may declare this too."""
    return bool(getattr(agent, "thread_safe", False))


def is_ceiling(agent: Policy) -> bool:
    return bool(getattr(agent, "sees_every_card", False))


def forget(agent: Policy, keys: Array) -> None:
    """Tell an agent that remembers that the games with these keys are over, or yet to begin."""
    if getattr(agent, "remembers", False) is True:
        agent.forget(keys)  # type: ignore[attr-defined]


def as_array(name: str, answer: Any) -> Array:
    """An answer from any array library. NumPy has no bfloat16, so that becomes a wider float."""
    if hasattr(answer, "detach"):  # torch
        answer = answer.detach().cpu()
        answer = answer.double() if answer.is_floating_point() else answer
    try:
        array = np.asarray(answer)
    except (ValueError, TypeError) as error:
        raise UserError(
            f"{name} must return one array, not this {type(answer).__name__}"
        ) from error
    return array.astype(float) if array.dtype.name == "bfloat16" else array  # as from JAX


def check_answer(name: str, answer: Any, count: int, game: Game) -> Array:
    """An agent's answer as `count` actions that are in range, legal or not."""
    actions = as_array(name, answer)
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise UserError(
            f"{name} must return {count} whole numbers, one a game, "
            f"not {actions.dtype} of shape {actions.shape}"
        )
    outside = actions[(actions < 0) | (actions >= game.action_count)]
    if outside.size:
        raise UserError(
            f"{name} chose action {outside[0]}, but {game} has actions 0 to "
            f"{game.action_count - 1}; was it made for another game?"
        )
    return actions.astype(np.int64)


def action_chances(agent: Policy, views: States, keys: Array, game: Game) -> Array:
    """The agent's own probabilities if it states them, or else certainty on the action it takes."""
    if callable(stated := getattr(agent, "probabilities", None)):
        return as_array(name_of(agent), stated(views, keys))
    actions = check_answer(name_of(agent), agent.act(views, keys), len(views), game)
    certain: Array = np.eye(game.action_count)[actions]
    return certain
