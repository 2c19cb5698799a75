"""TriPeaks' move features, which describe the position after a move, before any new card shows.

The *best run* is the one that the cards in sight allow from there. A draw has none, since its card
is unseen. *Neighbours* are one rank apart. Golf, Black Hole and levels have the features of
`levels` instead.
"""

import numpy as np

from pyragym.agents.updown.features import details, summary, tallies
from pyragym.agents.updown.ranks import RANK_TABLE_SIZE
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import UpDownState
from pyragym.kit import Array, MoveFeatures, copy_of, kernel, overlay, scratch

# Each tier's fields, cheapest first. Saved weights name their tier by its place here, from 1, so
# add only at the end.
FIELDS = {
    "summary": (*summary.FIELDS, *summary.LAYOUT),
    "tallies": (*summary.FIELDS, *tallies.FIELDS),  # these say more about the layout
    "details": (*summary.FIELDS, *tallies.FIELDS, *details.FIELDS),
}


def _tier(name: str) -> MoveFeatures:
    as_record = overlay(FIELDS[name])
    # Numba takes these for constants, and compiles only the branches that they allow.
    has_tallies, has_details = name != "summary", name == "details"

    @kernel
    def write_features(view: UpDownState, action: int, row: Array) -> None:
        after, face_up, out = copy_of(view), scratch(RANK_TABLE_SIZE, np.int64), as_record(row)
        rules.step(after, action)
        played, last_rank = summary.describe(after, action, out)
        if has_tallies:
            tallies.describe(after, played, last_rank, face_up, out)
        else:
            summary.describe_layout(after, played, out)
        if has_details:
            details.describe(after, played, last_rank, face_up, out)

    return MoveFeatures(name, FIELDS[name], write_features)


TIERS = tuple(map(_tier, FIELDS))
