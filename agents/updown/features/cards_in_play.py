"""Part of a level's features: its cards, tallied by how they lie and what they could go on."""

import numpy as np

from pyragym.agents.core.features import Axis, Feature, Record, capped_axis, count_axis
from pyragym.agents.updown.features.supply import supply_of
from pyragym.envs.compiled.bits import count_bits, has_bit, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.envs.updown.rules import HIGHER, LOWER
from pyragym.envs.updown.state import NO_RANK, UpDownState, level_of

DEPTH = Axis("depth", ("0", "1", "2", "3 or 4", "5 or more"))
DEPTHS = len(DEPTH.labels)
BY_DEPTH_SIZE = (NO_RANK + 1) * DEPTHS  # of a count of the known cards, by rank and then depth

_BENEATH = Axis("cards beneath", ("0", "1", "2", "3 to 5", "6 or more"))
_SHALLOW = capped_axis("depth of the lower card", 1, 3)
FIELDS = (
    Feature(
        "known_cards",
        "face-up cards",
        (DEPTH, _BENEATH, capped_axis("cards expected to take it, less its rivals, plus 2", 0, 5)),
    ),
    Feature(
        "ways_through",
        "face-up cards",
        (
            capped_axis("cards that it could follow", 0, 5),
            capped_axis("layout cards that could follow it", 0, 5),
        ),
    ),
    Feature("unknown_cards", "face-down or newly turned cards", (DEPTH, _BENEATH)),
    Feature(
        "stacked",
        "face-up cards that lie directly on another",
        (capped_axis("ranks apart", 0, 5), _SHALLOW),
    ),
    Feature(
        "buried",
        "face-up cards that lie over another, but not directly",
        (count_axis("ranks apart", 0, 2),),
    ),
)


@kernel
def describe(
    after: UpDownState, played: int, share_in_play: float, by_depth: Array, out: Record
) -> None:
    """Also counts the known cards into `by_depth`."""
    level, left = level_of(after), after.remaining & ~played
    known = left & after.face_up & ~after.face_up_by_rank[0]
    over, under = raw_scratch(MOST_SLOTS, np.int64), raw_scratch(MOST_SLOTS, np.int64)
    upwards = downwards = left
    while upwards:  # each pass meets a card after all those that it builds on
        low, high = _deepest(upwards, level.below_top), _shallowest(downwards, level.below_top)
        under[low] = _with_their_own(level.lies_on[low], under)
        over[high] = _with_their_own(level.covers[high] & left, over)
        upwards, downwards = upwards ^ 1 << low, downwards ^ 1 << high
    while left:
        slot, left = lowest_bit(left), without_lowest(left)
        cards_over, cards_under = count_bits(over[slot]), level.beneath[slot]
        depth = min(cards_over, 3) + (cards_over > 4)
        beneath = min(cards_under, 3) + (cards_under > 5)
        if not has_bit(known, slot):
            out.unknown_cards[depth, beneath] += 1 / 4
            continue
        rank = rank_of(after.cards[slot])
        by_depth[rank * DEPTHS + depth] += 1
        beside = _ranked_apart(after, rank, 1) & known
        unseen = int(supply_of(after, rank) * share_in_play + 0.5)
        before, rivals = (
            count_bits(beside & ~under[slot]) + unseen,
            after.face_up_by_rank[rank] & known,
        )
        chances = min(max(before - count_bits(rivals) + 2, 0), 5)
        out.known_cards[depth, beneath, chances] += 1 / 3
        out.ways_through[min(before, 5), min(count_bits(beside & ~over[slot]), 5)] += 1 / 4
        _describe_covers(
            after, slot, level.covers[slot] & known, over[slot] & known, cards_over, out
        )


@inline
def _deepest(slots: int, below_top: int) -> int:
    """One of the slots that lies on none of the others."""
    return highest_bit(slots) if slots & below_top else lowest_bit(slots)


@inline
def _shallowest(slots: int, below_top: int) -> int:
    """One of the slots that lies under none of the others."""
    return highest_bit(slots & ~below_top) if slots & ~below_top else lowest_bit(slots)


@inline
def _with_their_own(slots: int, links: Array) -> int:
    found = slots
    while slots:
        found, slots = found | links[lowest_bit(slots)], without_lowest(slots)
    return found


@inline
def _ranked_apart(after: UpDownState, rank: int, distance: int) -> int:
    """The face-up slots whose ranks are this far from `rank`."""
    wrap, lower, higher = int(after.wrap), rank, rank
    for _ in range(distance):
        lower = NO_RANK if lower == NO_RANK else LOWER[wrap, lower]
        higher = NO_RANK if higher == NO_RANK else HIGHER[wrap, higher]
    return int(after.face_up_by_rank[lower] | after.face_up_by_rank[higher])


@inline
def _describe_covers(
    after: UpDownState, slot: int, covers: int, over: int, depth: int, out: Record
) -> None:
    rank = rank_of(after.cards[slot])
    for distance in range(3):
        out.buried[distance] += (
            count_bits(over & ~covers & _ranked_apart(after, rank, distance)) / 3
        )
    while covers:
        apart = abs(rank - rank_of(after.cards[lowest_bit(covers)]))
        apart = min(apart, KING - apart if after.wrap else KING, 5)
        out.stacked[apart, min(depth, 3) - 1] += 1 / 3
        covers = without_lowest(covers)
