"""What people's own agents answer, checked, and how they fail."""

from typing import Any

import numpy as np

from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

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


def as_array(name: str, answer: Any) -> Array:
    """An answer from any array library. NumPy has no bfloat16, so that becomes a wider float."""
    if hasattr(answer, "detach"):  # torch
        answer = answer.detach().cpu()
        answer = answer.float() if str(answer.dtype) == "torch.bfloat16" else answer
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
