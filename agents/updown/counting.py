"""Counting cards, to see that a game is lost before it ends."""

import numpy as np

from pyragym.agents.updown.ranks import RANK_TABLE_SIZE, is_cut_off, is_short_of_cards
from pyragym.envs.updown.rules import HIGHER, LOWER, is_dead, stock_size, top_rank
from pyragym.envs.updown.state import NO_RANK, UpDownState
from pyragym.kit import KING, Array, States, count_bits, inline, kernel, scratch


@inline
def _to_come(view: UpDownState, rank: int) -> int:
    """How many cards of a rank may yet be the waste top."""
    if rank == NO_RANK:
        return 0
    return (
        count_bits(view.face_up_by_rank[rank]) + int(view.unseen[rank]) + (top_rank(view) == rank)
    )


@kernel
def is_hopeless(view: UpDownState) -> bool:
    """Whether some rank has more cards face up than cards to go on. It reads no hidden card."""
    wrap = int(view.wrap)
    for rank in range(1, KING + 1):
        room = _to_come(view, LOWER[wrap, rank]) + _to_come(view, HIGHER[wrap, rank])
        if count_bits(view.face_up_by_rank[rank]) > room:
            return True
    return False


@inline
def count_hidden(view: UpDownState) -> int:
    """The unseen cards that are in the game, with any that a move tried on a view has turned."""
    unknown = view.remaining & ~view.face_up | view.face_up_by_rank[0]
    return stock_size(view) + count_bits(unknown) + (top_rank(view) == 0)


def hides_nothing(views: States) -> Array:
    has_no_stock = views["cursor"] == views["level"]["dealt"]
    is_all_seen: Array = has_no_stock & (views["remaining"] == views["face_up"])
    return is_all_seen


@kernel
def is_level_hopeless(view: UpDownState) -> bool:
    """As `is_hopeless`, for all the ranks together."""
    demand, supply = scratch(RANK_TABLE_SIZE, np.int64), scratch(RANK_TABLE_SIZE, np.int64)
    hidden, ranks, starts = count_hidden(view), 0, 1 << top_rank(view)
    for rank in range(1, KING + 1):
        demand[rank] = count_bits(view.face_up_by_rank[rank])
        supply[rank] = demand[rank] + min(view.unseen[rank], hidden)
        ranks |= int(demand[rank] > 0) << rank
        starts |= int(supply[rank] > demand[rank]) << rank
    supply[top_rank(view)] += 1
    if is_dead(view, KING):
        supply[KING] = 0
    return is_short_of_cards(demand, supply, view.wrap) or is_cut_off(ranks, starts, view.wrap)
