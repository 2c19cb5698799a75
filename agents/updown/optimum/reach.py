"""The first pass, from the full layout down: with which stocks can play come to each layout?

It works on bits, hundreds at a time, and spares the second pass most of its floats. A page is the
set of the stocks with which one play can be made.
"""

from typing import NamedTuple

import numpy as np

from pyragym.agents.updown.optimum.inboxes import (
    Inboxes,
    has_page,
    has_room,
    new_inboxes,
    post,
    take,
)
from pyragym.agents.updown.optimum.layouts import Layouts, find, may_follow
from pyragym.agents.updown.optimum.stocks import (
    WORD,
    Stocks,
    add_drawn_from,
    clear,
    is_empty,
    unite,
)
from pyragym.envs.compiled.bits import has_bit, lowest_bit, widened, without_lowest
from pyragym.envs.compiled.jit import Array, entry, kernel
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.envs.updown.state import NO_RANK


class Reach(NamedTuple):
    stocks: Array  # by layout: a set, which is written only if the layout is reached
    plays_to: Array  # by layout: the slots whose play can lead to it


def find_reach(layouts: Layouts, stocks: Stocks, top: int, memory: int) -> Reach | None:
    """None if the pages need more bytes than `memory`."""
    count, words = len(layouts.masks), len(stocks.every)
    reach = Reach(np.empty((count, words), np.uint64), np.zeros(count, np.int64))
    most_pages = min(memory // stocks.every.nbytes, (count + 1) * MOST_SLOTS)
    pages = np.empty((most_pages, words), np.uint64)
    on_top = np.zeros((NO_RANK + 1, words), np.uint64)
    on_top[top, stocks.whole // WORD] = 1 << stocks.whole % WORD
    inboxes = new_inboxes(count, len(pages), reserve=MOST_SLOTS)
    return reach if _spread(layouts, stocks, reach, inboxes, pages, on_top, top) else None


@entry
def _spread(
    layouts: Layouts,
    stocks: Stocks,
    reach: Reach,
    inboxes: Inboxes,
    pages: Array,
    on_top: Array,
    top: int,
) -> bool:
    """`on_top` has, by rank, the stocks with which play comes to the layout with that on top."""
    tops, cursors = 1 << top, raw_scratch(MOST_SLOTS, np.int64)
    for slot in range(MOST_SLOTS):
        cursors[slot] = len(layouts.masks) - 1
    for layout in range(len(layouts.masks) - 1, -1, -1):
        while has_page(inboxes, layout):
            page = take(inboxes, layout)
            rank = layouts.ranks[inboxes.slot[page]]
            unite(on_top[rank], pages[page])
            tops |= 1 << rank
            reach.plays_to[layout] |= 1 << inboxes.slot[page]
        if not has_room(inboxes):
            return False
        if tops:
            _gather(reach.stocks[layout], on_top, tops, stocks)
        free = layouts.free[layout] if tops else 0
        while free:
            slot, free = lowest_bit(free), without_lowest(free)
            after = find(layouts, layouts.masks[layout] ^ 1 << slot, cursors, slot, -1)
            playable = pages[post(inboxes, after, slot)]
            _write_playable(playable, slot, reach.stocks[layout], on_top, tops, layouts, stocks)
            if is_empty(playable):
                take(inboxes, after)
        while tops:
            clear(on_top[lowest_bit(tops)])
            tops = without_lowest(tops)
    return True


@kernel
def _gather(reached: Array, on_top: Array, tops: int, stocks: Stocks) -> None:
    """The stocks with which a layout is reached, and all that further draws can leave.

    Further draws seldom add any, since the same cards could have been drawn before the last run.
    Only the run that is under way at the start has no draw before it.
    """
    clear(reached)
    while tops:
        unite(reached, on_top[lowest_bit(tops)])
        tops = without_lowest(tops)
    if has_bit(widened(reached[stocks.whole // WORD]), stocks.whole % WORD):
        unite(reached, stocks.every)


@kernel
def _write_playable(
    playable: Array,
    slot: int,
    reached: Array,
    on_top: Array,
    tops: int,
    layouts: Layouts,
    stocks: Stocks,
) -> None:
    """A card can go on the last one played, or on one that has just been drawn."""
    rank = layouts.ranks[slot]
    clear(playable)
    while tops:
        top, tops = lowest_bit(tops), without_lowest(tops)
        if may_follow(layouts, rank, top):
            unite(playable, on_top[top])
    for kind in range(len(stocks.ranks)):
        if may_follow(layouts, rank, stocks.ranks[kind]):
            add_drawn_from(playable, reached, kind, stocks)
