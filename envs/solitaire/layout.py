"""Layouts as data. Sets of slots are bit masks."""

from collections.abc import Sequence

import numpy as np

from pyragym.envs.compiled.jit import Array

SLOTS = 28  # a layout holds the first 28 cards of the deck
ALL_SLOTS = (1 << SLOTS) - 1


class Layout:
    """Which card lies on which."""

    def __init__(
        self,
        row_sizes: tuple[int, ...],
        first_cover: Sequence[int],
        *,
        covered_lie_face_down: bool,
        can_be_read_bottom_up: bool,
    ) -> None:
        """Slot i lies under slots `first_cover[i]` and the next; later slots lie under none."""
        self.row_sizes = row_sizes
        self.covered_lie_face_down = covered_lie_face_down
        self._can_be_read_bottom_up = can_be_read_bottom_up
        bare = SLOTS - len(first_cover)
        self.covers = np.array([3 << slot for slot in first_cover] + [0] * bare)
        self.lies_on = _inverse(self.covers)
        # Everything that must go before a slot is free, and everything that waits for it.
        self.blockers = self.covers.copy()
        for slot, cover in reversed(list(enumerate(first_cover))):
            self.blockers[slot] |= self.blockers[cover] | self.blockers[cover + 1]
        self.blocks = _inverse(self.blockers)

    def is_face_up(self, slot: int, remaining: int) -> bool:
        return not (self.covered_lie_face_down and self.covers[slot] & remaining)

    def is_bottom_up(self, row_sizes: Sequence[int]) -> bool:
        """Whether typed rows of these sizes can only be this layout, upside down."""
        return self._can_be_read_bottom_up and tuple(reversed(row_sizes)) == self.row_sizes

    def name_slot(self, slot: int) -> str:
        """Such as "row 3, card 2". Rows count from the top, and gaps count as cards."""
        row = 0
        while slot >= self.row_sizes[row]:
            slot, row = slot - self.row_sizes[row], row + 1
        return f"row {row + 1}, card {slot + 1}"


def _inverse(masks: Array) -> Array:
    slots = np.arange(SLOTS)
    inverse: Array = ((masks[None, :] >> slots[:, None] & 1) << slots).sum(axis=1)
    return inverse
