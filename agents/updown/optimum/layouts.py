"""Every layout that plays can leave, each as a bit mask of its slots."""

from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.bits import bit_indices, has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, States, entry, inline
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.updown.rules import HIGHER, LOWER, is_dead
from pyragym.envs.updown.state import NO_RANK, UpDownState, level_of

_COLUMNS = 128  # of a drawing, at most


class Layouts(NamedTuple):
    """The empty layout is first, and each comes after all that a play can turn it into."""

    masks: Array
    free: Array  # by layout: its slots with nothing on them
    ranks: Array  # by slot
    follows: Array  # by rank: the two ranks that may be played on it, or NO_RANK
    must_remove: bool


def list_layouts(view: UpDownState, most: int) -> Layouts | None:
    """None if there are more than `most`."""
    level, remaining = level_of(view), int(view.remaining)
    masks, free = np.zeros(1, np.int64), np.zeros(1, np.int64)
    for slot in _pile_by_pile(view):
        beneath = int(level.lies_on[slot]) & remaining
        can_hold_it = masks & beneath == beneath
        if len(masks) + np.count_nonzero(can_hold_it) > most:
            return None
        masks = np.append(masks, masks[can_hold_it] | 1 << slot)
        free = np.append(free, free[can_hold_it] & ~beneath | 1 << slot)
    ranks = rank_of(view.cards.astype(np.int64))
    return Layouts(masks, free, ranks, _followers(view), bool(view.must_remove))


@entry
def count_pile_layouts(views: States, counts: Array) -> None:
    """Write how many layouts each view would have, if its columns were piles."""
    heights = raw_scratch(_COLUMNS, np.int64)
    for row in range(len(views)):
        for column in range(_COLUMNS):
            heights[column] = 0
        slots, counts[row] = views[row].remaining, 1.0
        while slots:
            column, slots = level_of(views[row]).columns[lowest_bit(slots)], without_lowest(slots)
            heights[column] += 1
            counts[row] *= (heights[column] + 1) / heights[column]


def useful_ranks(view: UpDownState) -> Array:
    """By rank: whether some card of the layout can go on it."""
    is_in_layout = view.face_up_by_rank != 0
    is_useful: Array = is_in_layout[_followers(view)[: KING + 1]].any(axis=1)
    return is_useful


def _followers(view: UpDownState) -> Array:
    follows, wrap = np.full((NO_RANK + 1, 2), NO_RANK), int(view.wrap)
    follows[1 : KING + 1] = np.column_stack([LOWER[wrap, 1:], HIGHER[wrap, 1:]])
    if is_dead(view, KING):
        follows[KING] = NO_RANK
    return follows


def _pile_by_pile(view: UpDownState) -> list[int]:
    """The slots from left to right, each after those that it lies on.

    Most plays then lead to a layout that is near in the list, so that little waits in memory.
    """
    level, order = level_of(view), list[int]()

    def add(slot: int) -> None:
        if has_bit(int(view.remaining), slot) and slot not in order:
            for lower in bit_indices(level.lies_on[slot]):
                add(lower)
            order.append(slot)

    for slot in sorted(bit_indices(view.remaining), key=level.columns.item):
        add(slot)
    return order


@inline
def may_follow(layouts: Layouts, rank: int, top: int) -> bool:
    return bool((layouts.follows[top, 0] == rank) | (layouts.follows[top, 1] == rank))


@inline
def find(layouts: Layouts, mask: int, cursors: Array, slot: int, direction: int) -> int:
    """The index of a layout that differs by one slot from the one in hand.

    A pass meets those of each slot in order, so a cursor for the slot never has to turn back.
    """
    index = cursors[slot]
    while layouts.masks[index] != mask:
        index += direction
    cursors[slot] = index
    return int(index)
