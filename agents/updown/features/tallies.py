"""Counts that several versions of the features share."""

from pyragym.envs.compiled.jit import inline
from pyragym.envs.updown.rules import HIGHER, LOWER
from pyragym.envs.updown.state import NO_RANK, UpDownState


@inline
def unseen_of(view: UpDownState, rank: int) -> int:
    return 0 if rank == NO_RANK else int(view.unseen[rank])


@inline
def supply_of(view: UpDownState, rank: int) -> int:
    """The unseen cards that a card of this rank could go on."""
    wrap = int(view.wrap)
    return unseen_of(view, LOWER[wrap, rank]) + unseen_of(view, HIGHER[wrap, rank])
