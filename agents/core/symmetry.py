"""A layout and its mirror image play alike, so features read whichever comes first."""

import itertools
from collections.abc import Iterable

import numpy as np

from pyragym.agents.core.features import Axis
from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline


def slot_axis(row_sizes: Iterable[int], phrase: str = "place, or its mirror image") -> Axis:
    """The slots of a layout, counted from the top left."""
    rows = enumerate(row_sizes, 1)
    return Axis(phrase, tuple(f"row {r} card {c + 1}" for r, size in rows for c in range(size)))


def mirror_table(row_sizes: Iterable[int]) -> Array:
    """For each slot, the one opposite it in its row."""
    rows = itertools.pairwise(itertools.accumulate(row_sizes, initial=0))
    return np.array([slot for first, end in rows for slot in reversed(range(first, end))])


@inline
def is_mirror_first(mirror: Array, remaining: int) -> bool:
    mirrored, slots = 0, remaining
    while slots:
        mirrored |= 1 << mirror[lowest_bit(slots)]
        slots = without_lowest(slots)
    return mirrored < remaining
