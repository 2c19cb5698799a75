"""A game's state is one NumPy record, declared as a class so that mypy knows its fields."""

import functools
import inspect
from typing import Annotated, Any

import numpy as np
from typing_extensions import TypeVar

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.errors import UserError

MOST_SEATS = 8

# A field is annotated with its type in Python, its type in the record, and any shape.
Bool = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
_PLAIN_TYPES = {bool: (np.bool_,), int: (np.int64,), float: (np.float64,)}


class State:
    """The fields that every game has. It types a NumPy record, and is never instantiated."""

    legal: Int64  # bit a is set while action a is legal, so 0 means that play is over
    rewards: Annotated[Array, np.float64, (1,)]  # what the last step paid to each seat
    moves: Int32
    seat: Int8  # whose turn it is
    forfeited: Bool  # `seat` ended the game with an illegal action
    cards: Annotated[Array, np.int8, (DECK_SIZE,)]  # the deck; an index into it is a *place*

    def __getitem__(self, field: str) -> Any:
        """From Python, NumPy reads a field faster by its key."""

    def __setitem__(self, field: str, value: Any) -> None: ...


class TableState(State):
    """The fields of a game of several players."""

    rewards: Annotated[Array, np.float64, (MOST_SEATS,)]
    players: Int8


# In the description of a game: its own subclass, which all its kernels must agree on. Shared code,
# which leaves it out, reads only the fields of `State`.
OwnState = TypeVar("OwnState", bound=State, default=Any)


@functools.cache
def dtype_of(kind: type) -> np.dtype[Any]:
    """With the fields of its base classes first. A subclass may declare one again, to widen it."""
    fields = {}
    for part in reversed(kind.__mro__):
        for name, hint in inspect.get_annotations(part, eval_str=True).items():
            if not (stored := getattr(hint, "__metadata__", _PLAIN_TYPES.get(hint))):
                raise UserError(
                    f"the field {name} of {kind.__name__} must be an int, a bool, a float, or an "
                    "array such as Annotated[Array, np.int8, (7,)]"
                )
            fields[name] = name, *stored
    return np.dtype((np.record, np.dtype(list(fields.values()), align=True)), align=True)


def offset_of(dtype: np.dtype[Any], field: str) -> int:
    """The first byte of a field."""
    assert dtype.fields
    return int(dtype.fields[field][1])
