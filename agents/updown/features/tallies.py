"""Counts that several versions of the features share."""

from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import inline
from pyragym.envs.updown.rules import COVERS, HIGHER, LOWER, NO_RANK, TriPeaksState

RANK_TABLE_SIZE = 16  # of an array by rank, with zeros for the ranks that do not exist


@inline
def unseen_of(view: TriPeaksState, rank: int) -> int:
    return 0 if rank == NO_RANK else int(view.unseen[rank])


@inline
def supply_of(view: TriPeaksState, rank: int) -> int:
    """The unseen cards that a card of this rank could go on."""
    wrap = int(view.wrap)
    return unseen_of(view, LOWER[wrap, rank]) + unseen_of(view, HIGHER[wrap, rank])


@inline
def count_free(slots: int, remaining: int) -> int:
    count = 0
    while slots:
        count += COVERS[lowest_bit(slots)] & remaining == 0
        slots = without_lowest(slots)
    return count
