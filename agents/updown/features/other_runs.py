"""A level's second tier, which adds two more ways for the run to end.

The first tier describes only what the best run leaves. But the longest run often uses up a card
that a later one needs, and then the move is worth what it leaves by stopping or by turning off.
"""

import numpy as np

from pyragym.agents.updown.chains import (
    LAST_RANK,
    PLAYED,
    TRACE_SIZE,
    begin_trace,
    best_run,
    foresight,
    next_chain,
    traced,
)
from pyragym.agents.updown.features import levels, run_end
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import UpDownState
from pyragym.kit import Array, Group, MoveFeatures, copy_of, inline, kernel, overlay, raw_scratch

FIELDS = (
    *levels.FIELDS,
    Group("at_once", "if the run stops at once", run_end.FIELDS),
    Group("other_way", "after the longest run that turns off from the best", run_end.FIELDS),
)
_as_record = overlay(FIELDS)


@kernel
def write_features(view: UpDownState, action: int, row: Array) -> None:
    levels.write_features(view, action, row)
    after, out = copy_of(view), _as_record(row)
    rules.step(after, action)
    top, most_cards = rules.top_rank(after), foresight(after)
    _, _, best, _ = best_run(after, 0, top, most_cards)
    if best and rules.stock_size(after):  # with no stock, a run that stops has lost
        run_end.describe(after, 0, top, out.share_in_play, out.at_once)
        played, last_rank = _other_way(after, top, best, most_cards)
        if played:
            run_end.describe(after, played, last_rank, out.share_in_play, out.other_way)


@inline
def _other_way(after: UpDownState, top: int, best: int, most_cards: int) -> tuple[int, int]:
    """The slots and the last rank of the longest run that plays a card which `best` does not."""
    trace, longest, played, last_rank = raw_scratch(TRACE_SIZE, np.int64), 0, 0, 0
    begin_trace(trace, rules.fitting(after, top, 0), 0)
    length = next_chain(after, trace, 0, most_cards)
    while length:
        if length > longest and traced(trace, length, PLAYED) & ~best:
            longest = length
            played, last_rank = traced(trace, length, PLAYED), traced(trace, length, LAST_RANK)
        length = next_chain(after, trace, length, most_cards)
    return played, last_rank


TIER = MoveFeatures("runs", FIELDS, write_features)
