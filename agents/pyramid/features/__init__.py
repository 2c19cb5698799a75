"""Pyramid's move features, which describe the position after a move, before any new card shows.

No feature names a rank. A card's *partners* total 13 with it, and unseen cards count as stock.
"""

import numpy as np

from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import RANK_PLACES_SIZE
from pyragym.agents.pyramid.features import details, lookahead, rule_options, summary, tallies
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import PyramidState
from pyragym.kit import Array, MoveFeatures, copy_of, kernel, overlay, scratch

# Every field, cheapest first. A tier has its own and all those before it. Saved weights name their
# tier by its place here, from 1, so add only at the end.
FIELDS = {
    "summary": summary.FIELDS,
    "tallies": tallies.FIELDS,
    "details": details.FIELDS,
    "lookahead": lookahead.FIELDS,
    "options": rule_options.FIELDS,
}


def _tier(number: int) -> MoveFeatures:
    names = list(FIELDS)[:number]
    fields = tuple(field for name in names for field in FIELDS[name])
    as_record = overlay(fields)
    # Numba takes these for constants, and compiles only the branches that they allow.
    has_tallies, has_details = "tallies" in names, "details" in names
    has_lookahead, has_options = "lookahead" in names, "options" in names

    @kernel
    def write_features(view: PyramidState, action: int, row: Array) -> None:
        after, rank_places, out = copy_of(view), scratch(RANK_PLACES_SIZE, np.int64), as_record(row)
        rules.step(after, action)
        counting.find_rank_places(view, rank_places)
        summary.describe(view, action, after, rank_places, out)
        if has_tallies:
            tallies.describe(after, rank_places, out)
        if has_details:
            details.describe(after, rank_places, out)
        if has_lookahead:
            lookahead.describe(view, after, rank_places, out)
        if has_options:
            rule_options.describe(view, action, out)

    return MoveFeatures(names[-1], fields, write_features)


TIERS = tuple(_tier(number) for number in range(1, len(FIELDS) + 1))
