"""The random generator that a heuristic is handed."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np


class MoveRng(np.random.Generator):
    """One generator for all moves, since a new one costs more than most heuristics.

    Even setting its state costs a quarter of a simple one, so that waits for the move's first draw.
    """

    def __init__(self, bit_generator: np.random.BitGenerator | None = None) -> None:
        super().__init__(bit_generator or np.random.PCG64(0))  # `spawn` passes one
        self._state: Any = super().bit_generator.state
        self.next_bits: int | None = None  # the move's, until something is drawn

    @property
    def bit_generator(self) -> np.random.BitGenerator:
        self._catch_up()
        return super().bit_generator

    def _catch_up(self) -> None:
        if self.next_bits is not None:
            self._state["state"]["state"] = self.next_bits << 64 | self.next_bits
            super().bit_generator.state, self.next_bits = self._state, None

    def __reduce__(self) -> Any:
        return np.random.Generator, (self.bit_generator,)

    def choice(self, a: Any, *arguments: Any, **keywords: Any) -> Any:
        """NumPy's own pick, without first making a list of moves into an array, which is slow."""
        if arguments or keywords or type(a) is not list or not (a and hasattr(a[0], "action")):
            self._catch_up()
            return super().choice(a, *arguments, **keywords)
        return a[self.integers(len(a))] if len(a) > 1 else a[0]


def _after_catching_up(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def draw(rng: MoveRng, *arguments: Any, **keywords: Any) -> Any:
        rng._catch_up()
        return method(rng, *arguments, **keywords)

    return draw


for _name, _method in vars(np.random.Generator).items():
    if callable(_method) and _name not in vars(MoveRng) and not _name.startswith("_"):
        setattr(MoveRng, _name, _after_catching_up(_method))
