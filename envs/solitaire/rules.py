"""What both solitaires share: layouts as data, and the reward."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyragym.envs.compiled.jit import Array, State, inline, kernel
from pyragym.envs.core.family import state_dtype

SLOTS = 28  # both layouts hold the first 28 cards of the deck
ALL_SLOTS = (1 << SLOTS) - 1

# The shaped reward spreads this much over the cards and keeps the rest for the win. So every win
# totals 1, and every loss less than this.
SHAPED_SHARE = 0.5


class Layout:
    """Which card lies on which. Sets of slots are bit masks."""

    def __init__(self, first_cover: Sequence[int]) -> None:
        """Slot i lies under slots `first_cover[i]` and the next; later slots lie under none."""
        bare = SLOTS - len(first_cover)
        self.covers = np.array([3 << slot for slot in first_cover] + [0] * bare)
        self.lies_on = self._inverse(self.covers)
        # Everything that must go before a slot is free, and everything that waits for it.
        self.blockers = self.covers.copy()
        for slot, cover in reversed(list(enumerate(first_cover))):
            self.blockers[slot] |= self.blockers[cover] | self.blockers[cover + 1]
        self.blocks = self._inverse(self.blockers)

    @staticmethod
    def _inverse(masks: Any) -> Any:
        slots = np.arange(SLOTS)
        return ((masks[None, :] >> slots[:, None] & 1) << slots).sum(axis=1)


def solitaire_state(fields: list[Any]) -> np.dtype[Any]:
    shared = [
        ("unseen", np.int8, (14,)),  # by rank; index 0 is scrap, for moves tried on a view
        ("cards_left", np.int8),  # how many must still go for a win
        ("shaped", np.bool_),
        ("must_remove", np.bool_),
    ]
    return state_dtype(1, fields + shared)


@inline
def begin(state: State, cards_to_clear: int) -> None:
    state.moves = 0
    state.forfeited = False
    state.rewards[0] = 0.0
    state.cards_left = cards_to_clear
    for rank in range(14):
        state.unseen[rank] = 4


@inline
def score_move(state: State, cleared: int, cards_to_clear: int) -> None:
    state.moves += 1
    state.cards_left -= cleared
    reward = 1.0 if state.cards_left == 0 else 0.0
    if state.shaped:
        reward = SHAPED_SHARE * cleared / cards_to_clear + (1.0 - SHAPED_SHARE) * reward
    state.rewards[0] = reward


@inline
def write_ending(state: State, row: int, counts: Array, flags: Array) -> None:
    counts[0, row, 0], flags[0, row, 0] = state.cards_left, state.cards_left == 0


@kernel
def forfeit(state: State) -> None:
    """No move pays less than nothing, so giving up never pays more than playing on."""
    state.rewards[0] = 0.0
    state.forfeited = True
    state.legal = 0
