"""Layouts as data. A *slot* is the place of one card, and a set of slots is a bit mask."""

from collections.abc import Sequence

import numpy as np

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import DECK_SIZE

MOST_SLOTS = DECK_SIZE - 1
FACE_UP_MARK, FACE_DOWN_MARK = "o", "?"


class Layout:
    """Which card lies on which, from a drawing with a mark for each. Slots are in reading order.

    The row `top`, counted from 0 and by default the last, lies on top. A card on any other row lies
    under those on the next row towards it that stand in its own column or one to either side.
    """

    def __init__(
        self, drawing: str, top: int | None = None, can_be_read_bottom_up: bool = False
    ) -> None:
        self.drawing, self._can_be_read_bottom_up = drawing, can_be_read_bottom_up
        lines = drawing.splitlines()
        marks = np.array([list(line.ljust(max(map(len, lines)))) for line in lines])
        self.rows, self.columns = np.nonzero(marks != " ")
        self.size = len(self.rows)
        self.all_slots = (1 << self.size) - 1
        self.row_sizes = tuple(np.bincount(self.rows).tolist())

        rows_to_top = (self.rows.max() if top is None else top) - self.rows
        self.below_top = int(_as_masks(rows_to_top < 0))  # the slots that are drawn below that row
        self.deepest_first = np.argsort(-abs(rows_to_top), kind="stable").tolist()
        next_rows = np.where(rows_to_top, self.rows + np.sign(rows_to_top), -1)
        is_on_next_row = self.rows == next_rows[:, None]
        is_under = is_on_next_row & (abs(self.columns - self.columns[:, None]) <= 1)
        self.covers, self.lies_on = _as_masks(is_under), _as_masks(is_under.T)
        is_buried = is_under.copy()
        for slot in reversed(self.deepest_first):
            is_buried[slot] |= is_buried[is_under[slot]].any(axis=0)
        # Everything that must go before a slot is free, and everything that waits for it.
        self.blockers, self.blocks = _as_masks(is_buried), _as_masks(is_buried.T)
        is_hidden = marks[self.rows, self.columns] == FACE_DOWN_MARK
        self.face_down = int(_as_masks(is_hidden & is_under.any(axis=1)))  # at the deal

    def is_face_up(self, slot: int, remaining: int) -> bool:
        return not (has_bit(self.face_down, slot) and self.covers[slot] & remaining)

    def is_bottom_up(self, row_sizes: Sequence[int]) -> bool:
        """Whether typed rows of these sizes can only be this layout, upside down."""
        return self._can_be_read_bottom_up and tuple(reversed(row_sizes)) == self.row_sizes

    def piles(self) -> list[list[int]]:
        """From the left, each with its free card last. It has none if any card touches two."""
        if np.bitwise_count([self.covers, self.lies_on]).max() > 1:
            return []
        bottoms = sorted(np.flatnonzero(self.lies_on == 0).tolist(), key=self.columns.item)
        piles = (self.blockers[slot] | 1 << slot for slot in bottoms)
        return [[slot for slot in self.deepest_first if has_bit(pile, slot)] for pile in piles]

    def name_slot(self, slot: int) -> str:
        """Such as "row 3, card 2". Rows count from the top, and gaps count as cards."""
        row = self.rows[slot]
        return f"row {row + 1}, card {slot - sum(self.row_sizes[:row]) + 1}"


def _as_masks(flags: Array) -> Array:
    """A bit for each item of the last axis."""
    masks: Array = (flags << np.arange(flags.shape[-1])).sum(axis=-1)
    return masks
