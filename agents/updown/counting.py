"""Counting cards, to see that a game is lost before it ends."""

from pyragym.envs.compiled.bits import count_bits
from pyragym.envs.compiled.jit import inline, kernel
from pyragym.envs.core.cards import KING
from pyragym.envs.updown.rules import HIGHER, LOWER, NO_RANK, TriPeaksState, top_rank


@inline
def _to_come(view: TriPeaksState, rank: int) -> int:
    """How many cards of a rank may yet be the waste top."""
    if rank == NO_RANK:
        return 0
    return (
        count_bits(view.face_up_by_rank[rank]) + int(view.unseen[rank]) + (top_rank(view) == rank)
    )


@kernel
def is_hopeless(view: TriPeaksState) -> bool:
    """Whether some rank has more cards face up than cards to go on. It reads no hidden card."""
    wrap = int(view.wrap)
    for rank in range(1, KING + 1):
        room = _to_come(view, LOWER[wrap, rank]) + _to_come(view, HIGHER[wrap, rank])
        if count_bits(view.face_up_by_rank[rank]) > room:
            return True
    return False
