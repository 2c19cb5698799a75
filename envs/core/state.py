"""A game's state is one NumPy record, declared as a class so that mypy knows its fields."""

import inspect
from typing import Annotated, Any

import numpy as np
from typing_extensions import TypeVar

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import DECK_SIZE

# A field is annotated with its type in Python, its type in the record, and any shape.
Bool = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]


class State:
    """The fields that every game has. It types a NumPy record, and is never instantiated."""

    legal: Int64  # bit a is set while action a is legal, so 0 means that play is over
    rewards: Annotated[Array, np.float64]  # what the last step paid, with an item for each seat
    moves: Int32
    seat: Int8  # whose turn it is
    forfeited: Bool  # `seat` ended the game with an illegal action
    cards: Annotated[Array, np.int8, (DECK_SIZE,)]

    def __getitem__(self, field: str) -> Any:
        """From Python, NumPy reads a field faster by its key."""

    def __setitem__(self, field: str, value: Any) -> None: ...


# In the description of a game: its own subclass, which all its kernels must agree on. Shared code,
# which leaves it out, reads only the fields of `State`.
OwnState = TypeVar("OwnState", bound=State, default=Any)


def record_fields(*parts: type) -> dict[str, tuple[Any, ...]]:
    """As NumPy takes them. A later part may declare a field again, to widen it."""
    return {
        name: (name, *hint.__metadata__)
        for part in parts
        for name, hint in inspect.get_annotations(part).items()
    }


def state_dtype(seats: int, *parts: type[State]) -> np.dtype[Any]:
    """The record with the fields of `State`, and then each part's own."""
    fields = record_fields(State, *parts)
    fields["rewards"] += ((seats,),)
    return np.dtype((np.record, np.dtype(list(fields.values()), align=True)), align=True)


def offset_of(dtype: np.dtype[Any], field: str) -> int:
    """The first byte of a field."""
    assert dtype.fields
    return int(dtype.fields[field][1])
