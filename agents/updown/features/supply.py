"""Counts that several versions of the features share."""

from pyragym.envs.updown.rules import HIGHER, LOWER, is_dead
from pyragym.envs.updown.state import NO_RANK, UpDownState
from pyragym.kit import inline


@inline
def unseen_of(view: UpDownState, rank: int) -> int:
    return 0 if rank == NO_RANK else int(view.unseen[rank])


@inline
def supply_of(view: UpDownState, rank: int) -> int:
    """The unseen cards that a card of this rank could go on."""
    lower, higher = LOWER[int(view.wrap), rank], HIGHER[int(view.wrap), rank]
    return unseen_of(view, lower) + (0 if is_dead(view, higher) else unseen_of(view, higher))
