"""The fourth tier: what a whole pass or more will bring.

It says whether the cards can still be paired off together. Once the stock has been seen, it also
says how far a fixed rule of thumb gets with that order of the stock and the waste.
"""

from pyragym.agents.core.features import (
    Axis,
    Feature,
    Group,
    Record,
    capped_axis,
)
from pyragym.agents.pyramid import pairing
from pyragym.agents.pyramid.features import playout, summary
from pyragym.envs.compiled.bits import count_bits
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState

_LEFT = Axis(
    "pyramid cards", ("0", "1 or 2", "3 or 4", "5 or 6", "7 or 8", "9 or 10", "11 or more")
)
_PLAYOUT = (
    Feature("wins", "it wins", (capped_axis("redeals to spare", 0, 2),)),
    Feature("leaves", "it loses", (_LEFT,)),
    Feature("cleared", "pyramid cards that it clears"),
)
FIELDS = (
    Feature("is_deadlocked", "the pairs that must form within the pyramid block each other"),
    Feature("knows_stock", "every card had been seen before the move"),
    Group("at_once", "playing on by rule", _PLAYOUT),
    Group("next_pass", "drawing to the end of the stock, and then playing by rule", _PLAYOUT),
)


@kernel
def describe(view: PyramidState, after: PyramidState, rank_places: Array, out: Record) -> None:
    out.knows_stock = view.seen == DECK_SIZE
    if pairing.is_deadlocked(after, rank_places):
        out.is_deadlocked = 2
    elif out.knows_stock:
        _describe_playout(after, copy_of(after), rank_places, out.at_once)
        waiting = copy_of(after)
        playout.finish_pass(waiting)
        _describe_playout(after, waiting, rank_places, out.next_pass)


@inline
def _describe_playout(
    after: PyramidState, state: PyramidState, rank_places: Array, out: Record
) -> None:
    playout.play_out(state, rank_places)
    left = count_bits(state.remaining & ALL_SLOTS)
    out.cleared = (count_bits(after.remaining & ALL_SLOTS) - left) / 8
    if state.cards_left == 0:
        out.wins[min(summary.count_redeals(state), 2)] = 2
    else:
        out.leaves[min((left + 1) // 2, 6)] = 1
