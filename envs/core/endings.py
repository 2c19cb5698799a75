"""The info of finished games."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyragym.envs.compiled.jit import Array, Direct, State, States, entry


@dataclass(frozen=True, eq=False)
class Endings:
    counts: tuple[str, ...]
    flags: tuple[str, ...]
    # A kernel: (state, row, counts, flags), whose arrays are indexed [key, row, seat].
    write: Callable[[State, int, Array, Array], None]

    def __call__(self, states: States) -> dict[str, Array]:
        """A value for each game, or at a table for each game and seat."""
        seats = states["players"].max(initial=1) if "players" in (states.dtype.names or ()) else 1
        rows = np.arange(len(states))
        found = self.in_columns(np.ascontiguousarray(states), rows, rows, len(states), seats)
        del found["illegal_action"]
        return found

    def in_columns(
        self, states: States, rows: Array, places: Array, size: int, seats: int
    ) -> dict[str, Array]:
        """Columns of `size` zeros, with the ending of each of `rows` in its one of `places`."""
        counts = np.zeros((len(self.counts), size, seats), np.int64)
        flags = np.zeros((len(self.flags), size, seats), np.bool_)
        forfeited = np.zeros(size, np.bool_)
        _reporter(self, states.dtype).call(states, rows, places, counts, flags, forfeited)
        columns = (*counts, *flags) if seats > 1 else (*counts[:, :, 0], *flags[:, :, 0])
        return dict(zip(self.counts + self.flags, columns, strict=True), illegal_action=forfeited)


@functools.cache
def _reporter(endings: Endings, _state_dtype: np.dtype[Any]) -> Direct:
    """Games may share their `Endings`, but a `Direct` takes only one type of state."""
    write = endings.write

    @entry
    def report(
        states: States, rows: Array, places: Array, counts: Array, flags: Array, forfeited: Array
    ) -> None:
        for index in range(len(rows)):
            write(states[rows[index]], places[index], counts, flags)
            forfeited[places[index]] = states[rows[index]].forfeited

    return Direct(report)
