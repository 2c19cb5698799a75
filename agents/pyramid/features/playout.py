"""Playing a known stock out by a fixed rule of thumb, to see how its order suits the pyramid.

Version 4 of the features rests on this rule, so it never changes.
"""

from pyragym.agents.pyramid import counting, pairing
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, DRAW, REMOVALS, PyramidState

_BLOCKS = rules.LAYOUT.blocks
_NO_MOVE = -1
# The kinds of removal, from the least wanted to the most.
_NEEDLESS, _STOCK_TO_PYRAMID, _WASTE_TO_PYRAMID, _WITHIN_PILES, _WITHIN_PYRAMID, _KING = range(6)


@kernel
def play_out(state: PyramidState, rank_places: Array) -> None:
    """Make every removal that is needed and keeps the cards pairable, and draw when none is."""
    while state.legal:
        action = _removal(state, rank_places)
        if action == _NO_MOVE:
            if not state.legal & ~REMOVALS:
                return
            action = lowest_bit(state.legal & ~REMOVALS)
        rules.step(state, action)


@kernel
def finish_pass(state: PyramidState) -> None:
    """Draw on to the end of the stock, or until the rules force a removal."""
    while state.legal >> DRAW & 1:
        rules.step(state, DRAW)


@inline
def _removal(state: PyramidState, rank_places: Array) -> int:
    """One of the most wanted kind, and of those the pair that lies on the most cards."""
    best, chosen, removals = (_NEEDLESS, 0), _NO_MOVE, state.legal & REMOVALS
    while removals:
        action, removals = lowest_bit(removals), without_lowest(removals)
        removed = rules.removed_by(state, action)
        kind, slots = _kind(state, rank_places, removed), removed & ALL_SLOTS
        beneath = count_bits(_BLOCKS[lowest_bit(slots)]) if slots and kind != _KING else 0
        if kind != _NEEDLESS and (kind, beneath) > best:
            after = copy_of(state)
            after.remaining &= ~removed
            if not pairing.has_just_lost(state, after, rank_places):
                best, chosen = (kind, beneath), action
    return chosen


@inline
def _kind(state: PyramidState, rank_places: Array, removed: int) -> int:
    rank = rank_of(state.cards[lowest_bit(removed)])
    if rank == KING:
        return _KING
    needed_in_pyramid, needed_in_piles = counting.shortfalls(state, rank_places, rank)
    if removed & ~ALL_SLOTS == 0:
        return _WITHIN_PYRAMID if needed_in_pyramid or state.relaxed else _NEEDLESS
    if removed & ALL_SLOTS == 0:
        return _WITHIN_PILES if needed_in_piles and not state.relaxed else _NEEDLESS
    return _WASTE_TO_PYRAMID if removed & rules.waste_places(state) else _STOCK_TO_PYRAMID
