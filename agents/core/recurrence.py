"""The state of a recurrent policy, from any array library, kept as an agent's memory."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.core.answers import FAILURES, AgentFailure, as_array
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError

_TRIAL_GAMES = 7  # unlike any usual number of layers, which torch puts on a state's first axis


def parts_of(state: Any) -> list[Any]:
    """A state is one array, or a tuple of them."""
    return list(state) if isinstance(state, tuple | list) else [state]


def like_state(example: Any, parts: list[Any]) -> Any:
    if not isinstance(example, tuple | list):
        return parts[0]
    return getattr(example, "_make", type(example))(parts)  # a named tuple has `_make`


class Recurrence:
    """Packs a state into a record array, with a row for each game and a field for each part.

    The policy gets it back as arrays of the library, type and device that it began with.
    """

    def __init__(self, name: str, initial_state: Callable[[int], Any]) -> None:
        self._name, self._initial_state = name, initial_state
        self._example = self._new_state(_TRIAL_GAMES)
        arrays = [as_array(name, part) for part in parts_of(self._example)]
        if not arrays or any(
            array.shape[:1] != (_TRIAL_GAMES,) or array.dtype.kind not in "biuf" for array in arrays
        ):
            raise UserError(
                f"the initial_state of {name} must return an array of numbers with a row for each "
                f"game, or a tuple of them; for {_TRIAL_GAMES} games it gave {_describe(arrays)}"
            )
        self._record = np.dtype([("", array.dtype, array.shape[1:]) for array in arrays])
        self._fields = self._record.names or ()

    @classmethod
    def of(cls, name: str, policy: Any) -> "Recurrence | None":
        return cls(name, policy.initial_state) if hasattr(policy, "initial_state") else None

    def initial_memory(self, games: int) -> Array:
        return self.pack(self._new_state(games), games)

    def pack(self, state: Any, games: int) -> Array:
        memory = np.zeros(games, self._record)
        places = [memory[field] for field in self._fields]
        arrays = [as_array(self._name, part) for part in parts_of(state)]
        if len(arrays) != len(places) or not all(map(_fits, arrays, places)):
            raise UserError(
                f"{self._name} returned a state of {_describe(arrays)}, and its initial_state has "
                f"{_describe(places)} for {games} games"
            )
        for array, place in zip(arrays, places, strict=True):
            if np.isnan(array).any():
                raise UserError(f"{self._name} returned a state with NaN in it")
            place[:] = array
        return memory

    def unpack(self, memory: Array) -> Any:
        """A copy, which the policy is free to change."""
        pairs = zip(self._fields, parts_of(self._example), strict=True)
        return like_state(self._example, [_like(part, memory[f].copy()) for f, part in pairs])

    def _new_state(self, games: int) -> Any:
        try:
            return self._initial_state(games)
        except FAILURES as error:
            raise AgentFailure(f"the initial_state of {self._name} raised {error!r}") from error


def _fits(array: Array, place: Array) -> bool:
    """Floats may be rounded on their way in, but no whole number may change."""
    casting: Any = "same_kind" if place.dtype.kind == "f" else "safe"
    return array.shape == place.shape and np.can_cast(array.dtype, place.dtype, casting)


def _like(example: Any, array: Array) -> Any:
    if hasattr(example, "new_tensor"):  # torch
        return example.new_tensor(array)
    return example.__array_namespace__().asarray(array, dtype=example.dtype)


def _describe(arrays: list[Array]) -> str:
    return " and ".join(f"{array.dtype} of shape {array.shape}" for array in arrays) or "nothing"
