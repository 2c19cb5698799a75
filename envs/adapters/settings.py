"""What happens when someone sets one of an env's keywords after it was made."""

from typing import Any

from pyragym.envs.engine.batch import Batch
from pyragym.envs.errors import UserError

_CHANGEABLE = ("opponents", "pool")
_FIXED = ("preset", "observation", "illegal_action", "reward", "suite", "seat", "threads", "copy")


class OnlyOpponentsChange:
    """An attribute that nothing reads would let someone believe that the env had changed."""

    batch: Batch

    def _is_keyword(self, name: str) -> bool:
        if name.startswith("_") or "batch" not in self.__dict__:
            return False
        rules = (option.name for option in self.batch.game.family.options)
        return name in _CHANGEABLE or name in _FIXED or name in rules

    def __setattr__(self, name: str, value: Any) -> None:
        if not self._is_keyword(name):
            super().__setattr__(name, value)
        elif name in _CHANGEABLE:
            self.batch.change_opponents(name, value)
        else:
            raise UserError(f"{name} cannot change once an env is made; make another env")

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """As Gymnasium's, which would put a name that the env lacks on its outermost wrapper."""
        is_set = force or self._is_keyword(name) or hasattr(self, name)
        if is_set:
            setattr(self, name, value)
        return is_set

    @property
    def opponents(self) -> list[Any] | None:
        """Those of the games to come, unless they are drawn from a pool."""
        return self.batch.opponents_given_as("opponents")

    @property
    def pool(self) -> list[Any] | None:
        return self.batch.opponents_given_as("pool")
