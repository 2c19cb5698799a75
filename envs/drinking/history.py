"""What has happened at a table, read back from its state."""

from typing import NamedTuple

import numpy as np

from pyragym.envs.drinking.state import DRUNK, OUTCOMES
from pyragym.envs.jit import Array, State, States

TITLE_NAMES = {
    "pyramid_king": "Pyramid King",
    "heavy_hitter": "Heavy Hitter",
    "best_liar": "Best Liar",
    "eagle_eye": "Eagle Eye",
}


class Turn(NamedTuple):
    """One seat's chance to claim."""

    flip: int
    seat: int
    outcome: str  # passed, open, called, drunk, proved or caught
    target: int | None
    slot: int | None
    shown: int | None  # a card
    lacked: bool  # known only at the final reveal


def turns(state: State) -> list[Turn]:
    found = []
    for flip, seat, claim in np.argwhere(state.outcomes).tolist():
        entry = flip, seat, claim
        outcome, shown = OUTCOMES[state.outcomes[entry]], int(state.shown[entry]) or None
        target = None if outcome == "passed" else int(state.targets[entry])
        slot = int(state.slots[entry]) if shown else None
        found.append(Turn(flip, seat, outcome, target, slot, shown, bool(state.lacked[entry])))
    return found


def endings(states: States) -> dict[str, Array]:
    """Totals and titles, with a column a seat. A forfeited game awards no title."""
    players = states["players"].max(initial=0)
    bluffs_that_worked = ((states["outcomes"] == DRUNK) & states["lacked"]).sum(axis=(1, 3))
    counts = (states["given"], states["drunk"], bluffs_that_worked, states["calls_won"])
    result = {name: states[name][:, :players].astype(int) for name in ("given", "drunk")}
    for title, count in zip(TITLE_NAMES, counts, strict=True):
        leads = (count == count.max(axis=1, keepdims=True)) & (count > 0)
        result[title] = leads[:, :players] & ~states["forfeited"][:, None]
    return result
