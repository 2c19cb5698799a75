"""What an agent is: something that chooses for many games in one call."""

from typing import Protocol, runtime_checkable

from pyragym.envs.jit import Array, States


@runtime_checkable
class Policy(Protocol):
    def act(self, views: States, keys: Array) -> Array:
        """Choose an action for each view.

        A view is a state with the unseen cards blanked. Each key stays the same for one seat
        through one game, and `draw(key, view.moves)` gives the random bits for a move.
        """


class AgentFailure(Exception):
    """Someone's own agent raised. The original error is the `__cause__`."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row  # which of the views it failed on, if known
