"""What has happened at a table, read back from its state."""

from typing import NamedTuple

import numpy as np

from pyragym.envs.drinking.payoffs import title_share
from pyragym.envs.drinking.state import CLAIMS, DRUNK, FLIPS, OUTCOMES, SEATS, STATE, DrinkingState
from pyragym.kit import Array, Endings, kernel, scratch

TITLE_NAMES = {
    "pyramid_king": "Pyramid King",
    "heavy_hitter": "Heavy Hitter",
    "best_liar": "Best Liar",
    "eagle_eye": "Eagle Eye",
}
QUICK_TITLES = ("pyramid_king", "heavy_hitter")  # the other two need bluffing


class Turn(NamedTuple):
    """One seat's chance to claim."""

    flip: int
    seat: int
    outcome: str  # passed, open, called, drunk, proved or caught
    target: int | None
    slot: int | None
    shown: int | None  # a card
    lacked: bool  # of other seats, known only at the final reveal


def turns(state: DrinkingState, only_flip: int | None = None) -> list[Turn]:
    found = []
    outcomes, targets, slots, cards, lacked = (
        state[field] for field in ("outcomes", "targets", "slots", "shown", "lacked")
    )
    for flip in range(state.flip + 1) if only_flip is None else [only_flip]:
        for seat, claim in np.argwhere(outcomes[flip]).tolist():
            entry = flip, seat, claim
            outcome, shown = OUTCOMES[outcomes[entry]], int(cards[entry]) or None
            target = None if outcome == "passed" else int(targets[entry])
            slot = int(slots[entry]) if shown else None
            found.append(Turn(flip, seat, outcome, target, slot, shown, bool(lacked[entry])))
    return found


@kernel
def _write_ending(state: DrinkingState, row: int, totals: Array, titles: Array) -> None:
    """A forfeited game awards no title."""
    bluffs_that_worked = scratch(SEATS, np.int16)
    for seat in range(state.players):
        totals[0, row, seat], totals[1, row, seat] = state.given[seat], state.drunk[seat]
        for flip in range(FLIPS):
            for claim in range(CLAIMS):
                was_drunk = state.outcomes[flip, seat, claim] == DRUNK
                bluffs_that_worked[seat] += was_drunk * state.lacked[flip, seat, claim]
    for seat in range(0 if state.forfeited else state.players):
        titles[0, row, seat] = title_share(state.given, seat) > 0
        titles[1, row, seat] = title_share(state.drunk, seat) > 0
        titles[2, row, seat] = title_share(bluffs_that_worked, seat) > 0
        titles[3, row, seat] = title_share(state.calls_won, seat) > 0


endings = Endings(("given", "drunk"), tuple(TITLE_NAMES), _write_ending)


def title_holders(view: DrinkingState) -> dict[str, list[int]]:
    """At the end, the seats that share each title of this mode."""
    flags = endings(np.array([view], STATE))
    keys = QUICK_TITLES if view.quick else TITLE_NAMES
    return {key: np.flatnonzero(flags[key][0]).tolist() for key in keys}
