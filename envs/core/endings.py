"""The info of finished games."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array, Direct, States, entry
from pyragym.envs.core.state import OwnState


class Columns(NamedTuple):
    """Room for the ending of each game in a batch."""

    counts: Array  # [key, row, seat]
    flags: Array
    forfeited: Array  # [row]


@dataclass(frozen=True, eq=False)
class Endings(Generic[OwnState]):
    counts: tuple[str, ...]  # fields of the state, which every seat may know at any time
    flags: tuple[str, ...]
    write: Callable[[OwnState, int, Array, Array], None]  # a kernel: (state, row, counts, flags)

    def __call__(self, states: States) -> dict[str, Array]:
        """A value for each game, or at a table for each game and seat."""
        seats = states["players"].max(initial=1) if "players" in (states.dtype.names or ()) else 1
        found = self.of_rows(np.ascontiguousarray(states), np.arange(len(states)), seats)
        del found["illegal_action"]
        return found

    def of_rows(self, states: States, rows: Array, seats: int) -> dict[str, Array]:
        """With zeros for the other rows."""
        columns = self.blank(len(states), seats)
        _reporter(self, states.dtype).call(states, rows, *columns)
        return self.by_key(columns)

    def blank(self, size: int, seats: int) -> Columns:
        return Columns(
            np.zeros((len(self.counts), size, seats), np.int64),
            np.zeros((len(self.flags), size, seats), np.bool_),
            np.zeros(size, np.bool_),
        )

    def by_key(self, columns: Columns) -> dict[str, Array]:
        counts, flags, forfeited = columns
        seats = slice(None) if counts.shape[2] > 1 else 0
        info = {key: counts[index, :, seats] for index, key in enumerate(self.counts)}
        info |= {key: flags[index, :, seats] for index, key in enumerate(self.flags)}
        return info | {"illegal_action": forfeited}


@functools.cache
def _reporter(endings: Endings, _state_dtype: np.dtype[Any]) -> Direct:
    """Games may share their `Endings`, but a `Direct` takes only one type of state."""
    write = endings.write

    @entry
    def report(states: States, rows: Array, counts: Array, flags: Array, forfeited: Array) -> None:
        for row in rows:
            write(states[row], row, counts, flags)
            forfeited[row] = states[row].forfeited

    return Direct(report)
