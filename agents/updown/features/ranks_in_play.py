"""Part of a level's features: how each rank stands to its neighbours, and to the waste top."""

import numpy as np

from pyragym.agents.core.features import Axis, Feature, Record, capped_axis, count_axis
from pyragym.agents.updown.features.cards_in_play import DEPTH, DEPTHS
from pyragym.agents.updown.ranks import RANK_TABLE_SIZE
from pyragym.envs.compiled.bits import count_bits
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import scratch
from pyragym.envs.core.cards import KING, RANKS
from pyragym.envs.updown.rules import HIGHER, LOWER, fitting, is_dead, stock_size
from pyragym.envs.updown.state import NO_RANK, UpDownState

_REACH = RANKS // 2  # from the waste top, either way
_ABSENT = 4  # as the depth of a rank's nearest card


def _either_way(phrase: str, labels: tuple[str, ...]) -> Axis:
    """For the two neighbours of a rank, in the order of `_unordered`. Up and down play alike."""
    pairs = (f"{low} and {high}" for i, high in enumerate(labels) for low in labels[: i + 1])
    return Axis(phrase, tuple(pairs))


_COUNTS = ("0", "1", "2", "3", "4")
_NEAREST = ("0", "1", "2", "3 or more", "none in sight")
_FROM_TOP = Axis(
    "ranks from the top, towards the side with more free cards",
    tuple(map(str, range(-_REACH, _REACH + 1))),
)
FIELDS = (
    Feature(
        "ranks_by_supply",
        "ranks in sight",
        (count_axis("cards", 1, 4), _either_way("neighbours expected to come", _COUNTS)),
    ),
    Feature(
        "ranks_by_stock",
        "ranks in sight",
        (
            Axis("depth of its nearest card", _NEAREST[:-1]),
            capped_axis("cards", 1, 2),
            _either_way("unseen neighbours", (*_COUNTS[:3], "3 or more")),
        ),
    ),
    Feature(
        "ranks_by_depth",
        "ranks",
        (
            Axis("depth of its nearest card", _NEAREST),
            _either_way("depths of its nearest neighbours", _NEAREST),
        ),
    ),
    Feature(
        "slack",
        "series of ranks in sight, each two above the last",
        (
            Axis("ranks", ("1", "2", "3", "4 to 6", "7 or more")),
            Axis("cards to go on, beyond their needs", ("-1 or less", "0", "1", "2", "3")),
        ),
    ),
    Feature("near_top", "cards in sight, while a run goes on", (_FROM_TOP, DEPTH)),
    Feature(
        "ranks_near_top", "a rank, while a run goes on", (_FROM_TOP, count_axis("cards", 0, 4))
    ),
)


@kernel
def describe(
    after: UpDownState, played: int, top: int, share_in_play: float, by_depth: Array, out: Record
) -> None:
    cards, supply = scratch(RANK_TABLE_SIZE, np.int64), scratch(RANK_TABLE_SIZE, np.int64)
    unseen, nearest = scratch(RANK_TABLE_SIZE, np.int64), scratch(RANK_TABLE_SIZE, np.int64)
    goes_on = fitting(after, top, played) != 0
    nearest[NO_RANK] = _ABSENT
    for rank in range(1, KING + 1):
        cards[rank], unseen[rank] = (
            count_bits(after.face_up_by_rank[rank] & ~played),
            after.unseen[rank],
        )
        expected = int(unseen[rank] * share_in_play + 0.5)
        supply[rank] = cards[rank] + expected + (goes_on and rank == top)
        nearest[rank] = _ABSENT
        for depth in range(DEPTHS - 1, -1, -1):
            nearest[rank] = min(depth, 3) if by_depth[rank * DEPTHS + depth] else nearest[rank]
    if is_dead(after, KING):
        supply[KING] = unseen[KING] = 0
    for rank in range(1, KING + 1):
        lower, higher = LOWER[int(after.wrap), rank], HIGHER[int(after.wrap), rank]
        out.ranks_by_depth[nearest[rank], _unordered(nearest[lower], nearest[higher])] += 1 / 2
        if cards[rank]:
            out.ranks_by_supply[cards[rank] - 1, _unordered(supply[lower], supply[higher])] += 1 / 2
            _describe_slack(after, rank, cards, supply, out)
        if cards[rank] and stock_size(after):
            sides = _unordered(min(unseen[lower], 3), min(unseen[higher], 3))
            out.ranks_by_stock[nearest[rank], min(cards[rank], 2) - 1, sides] += 1 / 2
    if goes_on:
        _describe_top(after, top, cards, by_depth, out)


@inline
def _unordered(one: int, other: int) -> int:
    low, high = min(one, other), max(one, other)
    return high * (high + 1) // 2 + low


@inline
def _describe_slack(
    after: UpDownState, rank: int, cards: Array, supply: Array, out: Record
) -> None:
    """The series that start at this rank. Their cards compete for the ranks between them."""
    wrap = int(after.wrap)
    slack = supply[LOWER[wrap, rank]]
    for length in range(1, RANKS):
        slack += supply[HIGHER[wrap, rank]] - cards[rank]
        if slack <= 3:
            out.slack[min(length - 1, 3) + (length > 6), max(slack, -1) + 1] += 1 / (1 + length)
        rank = HIGHER[wrap, rank]
        rank = NO_RANK if rank == NO_RANK else HIGHER[wrap, rank]
        if cards[rank] == 0:
            return


@inline
def _rank_at(after: UpDownState, top: int, offset: int) -> int:
    if after.wrap:
        return (top + offset + RANKS - 1) % RANKS + 1
    return top + offset if 1 <= top + offset <= KING else NO_RANK


@kernel
def _describe_top(after: UpDownState, top: int, cards: Array, by_depth: Array, out: Record) -> None:
    lean = 0
    for offset in range(1, _REACH + 1):  # a nearer rank outweighs all the further ones
        above, below = _rank_at(after, top, offset), _rank_at(after, top, -offset)
        lean = 10 * lean + by_depth[above * DEPTHS] - by_depth[below * DEPTHS]
    for offset in range(-_REACH, _REACH + 1):
        rank = _rank_at(after, top, offset if lean >= 0 else -offset)
        out.ranks_near_top[offset + _REACH, cards[rank]] = 1 / 2
        for depth in range(DEPTHS):
            out.near_top[offset + _REACH, depth] = by_depth[rank * DEPTHS + depth] / 2
