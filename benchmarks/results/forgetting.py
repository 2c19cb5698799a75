"""Move features for a player who remembers nothing, and goes only by what is on the table.

The view is first made into what such a player would take it to be: every card that is out of sight
might still be to come. The usual features then describe that position.
"""

import functools

from pyragym.agents.core.features import MoveFeatures
from pyragym.envs.compiled.bits import has_bit, highest_bit, lowest_bit
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.cards import DECK_SIZE, RANKS, UNSEEN, rank_of
from pyragym.envs.core.state import State
from pyragym.envs.pyramid import rules as pyramid
from pyragym.envs.pyramid.rules import PyramidState
from pyragym.envs.updown.rules import top_rank
from pyragym.envs.updown.state import UpDownState


@inline
def _keep_only(view: State, in_sight: int) -> None:
    for rank in range(1, RANKS + 1):
        view.unseen[rank] = 4
    for place in range(DECK_SIZE):
        if has_bit(in_sight, place):
            view.unseen[rank_of(view.cards[place])] -= 1
        else:
            view.cards[place] = UNSEEN


@kernel
def _forget_up_or_down(view: UpDownState) -> None:
    _keep_only(view, view.face_up)
    view.unseen[top_rank(view)] -= 1
    for place in range(view.waste_size - 1):
        view.waste[place] = UNSEEN


@kernel
def _forget_pyramid(view: PyramidState) -> None:
    """A view cannot hold an unknown waste, so it loses the waste's size too. The stock is open."""
    stock, waste = pyramid.stock_places(view), pyramid.waste_places(view)
    waste_top = 1 << highest_bit(waste) if waste else 0
    _keep_only(view, view.remaining & pyramid.ALL_SLOTS | waste_top | stock & -stock)
    view.remaining &= ~waste | waste_top
    view.seen = lowest_bit(stock) + 1 if stock else DECK_SIZE
    view.idle_passes = 1


@functools.cache
def without_memory(features: MoveFeatures, family: str) -> MoveFeatures:
    forget, write = _forget_pyramid if family == "pyramid" else _forget_up_or_down, features.write

    @kernel
    def write_forgetfully(view: State, action: int, out: Array) -> None:
        forgetful = copy_of(view)
        forget(forgetful)
        write(forgetful, action, out)

    return MoveFeatures(f"{features.name}, without memory", features.fields, write_forgetfully)
