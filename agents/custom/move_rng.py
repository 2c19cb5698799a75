"""The random generator that a heuristic is handed."""

from typing import Any

import numpy as np


class MoveRng(np.random.Generator):
    """One generator for all moves, rewound for each: a new one costs more than most heuristics."""

    def __init__(self, bit_generator: np.random.BitGenerator | None = None) -> None:
        super().__init__(bit_generator or np.random.PCG64(0))  # `spawn` passes one
        self._start: Any = self.bit_generator.state

    def rewind(self, bits: int) -> None:
        self._start["state"]["state"] = bits << 64 | bits
        self.bit_generator.state = self._start

    def has_drawn(self) -> bool:
        return bool(self.bit_generator.state != self._start)

    def choice(self, a: Any, *arguments: Any, **keywords: Any) -> Any:
        """NumPy's own pick, without first making a list of moves into an array, which is slow."""
        if arguments or keywords or type(a) is not list or not (a and hasattr(a[0], "action")):
            return super().choice(a, *arguments, **keywords)
        return a[self.integers(len(a))] if len(a) > 1 else a[0]
