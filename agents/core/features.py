"""A description of each legal move, from which a network scores it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.intrinsics import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, States, entry


class DescribedMoves(NamedTuple):
    """The legal moves of many views, in order of view and then of action."""

    features: Array
    rows: Array
    actions: Array


@dataclass(frozen=True)
class MoveFeatures:
    """Saved weights name their features, so a released set never changes: add a new version."""

    family: str
    version: int
    size: int
    write: Callable[[State, int, Array], None]  # a kernel: (view, legal action, zeroed row)

    def describe(self, views: States) -> DescribedMoves:
        count = int(np.bitwise_count(views["legal"]).sum())
        moves = DescribedMoves(
            np.zeros((count, self.size), np.float32),
            np.empty(count, np.int64),
            np.empty(count, np.int64),
        )
        _describer(self)(views, *moves)
        return moves


@functools.cache
def _describer(features: MoveFeatures) -> Callable[..., None]:
    write = features.write

    @entry
    def describe(views: States, out: Array, rows: Array, actions: Array) -> None:
        move = 0
        for row in range(len(views)):
            legal = views[row].legal
            while legal:
                rows[move], actions[move] = row, lowest_bit(legal)
                write(views[row], actions[move], out[move])
                legal = without_lowest(legal)
                move += 1

    return describe
