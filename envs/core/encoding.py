"""An observation as a list of named fields, which gives both its offsets and its space."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

import numpy as np
from gymnasium.spaces import Box

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.state import OwnState


class Field(NamedTuple):
    name: str
    size: int
    high: float = 1
    low: float = 0


def offsets(fields: tuple[Field, ...]) -> list[int]:
    """Where each field starts."""
    return [sum(field.size for field in fields[:index]) for index in range(len(fields))]


@dataclass(frozen=True)
class Encoding(Generic[OwnState]):
    """One of the observations that a game offers."""

    fields: tuple[Field, ...]
    write: Callable[[OwnState, int, Array], None]  # a kernel: (state, seat, zeroed row)
    name: str = "float"
    dtype: type[Any] = np.float32
    # If `write` is a closure, which cannot be pickled: the cached factory, and its arguments.
    made_by: tuple[Callable[..., "Encoding"], tuple[Any, ...]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return self.made_by or (Encoding, (self.fields, self.write, self.name, self.dtype))

    def __hash__(self) -> int:
        return hash(self.write)  # loops are looked up by encoding, and the fields are many

    @functools.cached_property
    def size(self) -> int:
        return sum(field.size for field in self.fields)

    def space(self, dtype: Any = None) -> Box:
        dtype = dtype or self.dtype
        bounds = np.array([(field.low, field.high) for field in self.fields], dtype)
        low, high = bounds.repeat([field.size for field in self.fields], axis=0).T
        return Box(low.copy(), high.copy(), dtype=dtype)

    def split(self, observations: Array) -> dict[str, Array]:
        """The fields of one observation, or of a batch, by name."""
        return {
            field.name: observations[..., start : start + field.size]
            for field, start in zip(self.fields, offsets(self.fields), strict=True)
        }
