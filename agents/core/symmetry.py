"""A layout and its mirror image play alike, so features read whichever comes first."""

import itertools
from collections.abc import Iterable

import numpy as np

from pyragym.agents.core.features import Axis
from pyragym.envs.compiled.bits import union_of, union_table
from pyragym.envs.compiled.jit import Array, inline


def slot_axis(row_sizes: Iterable[int], phrase: str = "place, or its mirror image") -> Axis:
    """The slots of a layout, counted from the top left."""
    rows = enumerate(row_sizes, 1)
    return Axis(phrase, tuple(f"row {r} card {c + 1}" for r, size in rows for c in range(size)))


def mirror_table(row_sizes: Iterable[int]) -> Array:
    """For each slot, the one opposite it in its row."""
    rows = itertools.pairwise(itertools.accumulate(row_sizes, initial=0))
    return np.array([slot for first, end in rows for slot in reversed(range(first, end))])


def image_table(mirror: Array) -> Array:
    """For `is_mirror_first`."""
    return union_table(1 << mirror)


@inline
def is_mirror_first(images: Array, remaining: int) -> bool:
    return union_of(images, remaining) < remaining
