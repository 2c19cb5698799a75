"""The second pass, from the empty layout up: the value of each position that matters.

A page holds the values of one play, for some blocks of stocks. A layout reads its pages into the
table, values its draws, and posts to each layout before it what the play between them is worth.
"""

from typing import NamedTuple

import numpy as np

from pyragym.agents.updown.optimum import table as tables
from pyragym.agents.updown.optimum.inboxes import (
    Inboxes,
    has_page,
    has_room,
    new_inboxes,
    post,
    take,
)
from pyragym.agents.updown.optimum.layouts import Layouts, find
from pyragym.agents.updown.optimum.reach import Reach
from pyragym.agents.updown.optimum.stocks import (
    NO_BLOCK,
    Stocks,
    add_drawn_to,
    clear,
    intersect,
    overwrite_set,
)
from pyragym.envs.compiled import lanes
from pyragym.envs.compiled.lanes import LANES
from pyragym.envs.compiled.stack import aligned_zeros
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.kit import Array, entry, kernel, lowest_bit, without_lowest

_PAGE = 64  # blocks; longer pages are read faster, and waste more memory
_PAGE_BYTES = _PAGE * (LANES + 1) * 4
_STRETCH = 5_000_000  # blocks, after which Python has a turn, so that Ctrl-C gets through
_LAYOUT, _QUESTION, _VALUED = range(3)  # of the progress

# A position whose value is wanted, by the numbers of its layout and stock.
QUESTION = np.dtype([(name, np.int64) for name in ("layout", "stock", "top")])


class _Work(NamedTuple):
    inboxes: Inboxes
    page_blocks: Array  # page after page; NO_BLOCK ends one that is not full
    page_values: Array
    cursors: Array
    progress: Array
    # The rest is for the layout in hand.
    table: tables.Table
    winnable: Array  # a set of stocks
    spare_set: Array
    blocks: Array  # room for a list of those that hold a winnable stock


def answer(
    questions: Array, layouts: Layouts, stocks: Stocks, reach: Reach, nodes: int, memory: int
) -> tuple[Array | None, int]:
    """The chance of winning each position, or None past a limit; and how many blocks it valued."""
    count, table = len(layouts.masks), tables.new_table(stocks)
    pages_a_layout = int(np.bitwise_count(layouts.free).max() + 1) * (table.width // _PAGE + 1)
    pages = min(memory // _PAGE_BYTES, (count + 1) * pages_a_layout)
    work = _Work(
        inboxes=new_inboxes(count, pages, reserve=pages_a_layout),
        page_blocks=np.empty(pages * _PAGE, np.uint32),
        page_values=aligned_zeros(pages * _PAGE * LANES),
        cursors=np.zeros(MOST_SLOTS, np.int64),
        progress=np.zeros(3, np.int64),
        table=table,
        winnable=np.zeros_like(stocks.every),
        spare_set=np.zeros_like(stocks.every),
        blocks=np.empty(table.width + 1, np.uint32),
    )
    order = np.argsort(questions["layout"])
    in_order, values, valued = questions[order], np.zeros(len(questions)), 0
    while work.progress[_LAYOUT] < count:
        if valued >= nodes or not has_room(work.inboxes):
            return None, valued
        _go_on(layouts, stocks, reach, work, in_order, values, min(valued + _STRETCH, nodes))
        valued = work.progress.item(_VALUED)
    return values[np.argsort(order)] / stocks.orders[questions["stock"]], valued


@entry
def _go_on(
    layouts: Layouts,
    stocks: Stocks,
    reach: Reach,
    work: _Work,
    questions: Array,
    values: Array,
    pause_at: int,
) -> None:
    layout, asked, valued = work.progress
    while layout < len(layouts.masks) and valued < pause_at and has_room(work.inboxes):
        offered = _read_pages(work, layouts, layout)
        is_won = layout == 0 and reach.plays_to[layout] != 0
        if is_won:
            overwrite_set(work.winnable, stocks.every)
        blocks = work.blocks[:0]
        if offered or is_won:
            blocks = work.blocks[: _list_winnable(work, reach.stocks[layout], stocks)]
            tables.list_choices(work.table, layouts, layout, offered)
            if is_won:
                tables.value_wins(work.table, blocks, stocks)
            else:
                tables.value_draws(work.table, blocks, stocks)
            _post_pages(work, layouts, layout, blocks, reach)
        while asked < len(questions) and questions[asked].layout == layout:
            question = questions[asked]
            values[asked] = tables.value_of(work.table, question.top, question.stock)
            asked += 1
        tables.erase(work.table, blocks, offered)
        layout, valued = layout + 1, valued + len(blocks)
    work.progress[_LAYOUT], work.progress[_QUESTION], work.progress[_VALUED] = layout, asked, valued


@kernel
def _read_pages(work: _Work, layouts: Layouts, layout: int) -> int:
    """Returns a bit for each rank that has a play with any value."""
    offered, winnable_lanes = 0, work.winnable.view(np.uint8)
    while has_page(work.inboxes, layout):
        page = take(work.inboxes, layout)
        rank, blocks = layouts.ranks[work.inboxes.slot[page]], work.page_blocks[page * _PAGE :]
        offered |= 1 << rank
        for item in range(_PAGE):
            block = blocks[item]
            if block == NO_BLOCK:
                break
            value = lanes.load(work.page_values, page * _PAGE + item)
            tables.offer_play(work.table, rank, block, value)
            winnable_lanes[block] |= lanes.positive(value)
    return offered


@kernel
def _list_winnable(work: _Work, reached: Array, stocks: Stocks) -> int:
    """A stock may be winnable if a play wins with it, or with what some draws leave of it.

    Returns how many blocks it listed, and empties the set.
    """
    winnable, count = work.winnable, 0
    intersect(winnable, reached)
    for kind in range(len(stocks.ranks)):
        for _ in range(stocks.counts[kind]):
            overwrite_set(work.spare_set, winnable)
            add_drawn_to(winnable, work.spare_set, kind, stocks)
    for index in range(len(winnable)):
        word = np.int64(winnable[index] & reached[index])
        if word:
            for byte in range(8):
                work.blocks[count] = 8 * index + byte
                count += word >> 8 * byte & 255 != 0
    clear(winnable)
    return count


@kernel
def _post_pages(work: _Work, layouts: Layouts, layout: int, blocks: Array, reach: Reach) -> None:
    """A block is posted only if the layout before can be reached and won with one of its stocks."""
    plays = reach.plays_to[layout]
    while plays:
        slot, plays = lowest_bit(plays), without_lowest(plays)
        before = find(layouts, layouts.masks[layout] | 1 << slot, work.cursors, slot, 1)
        reached_lanes = reach.stocks[before].view(np.uint8)
        choices = tables.choices_on(work.table, layouts.ranks[slot])
        item = end = 0
        for block in blocks:
            value = tables.best_move(work.table, choices, block)
            if lanes.positive(value) & reached_lanes[block]:
                if item == end:
                    item = post(work.inboxes, before, slot) * _PAGE
                    end = item + _PAGE
                work.page_blocks[np.uint64(item)] = block
                lanes.store(work.page_values, item, value)
                item += 1
        if item < end:
            work.page_blocks[item] = NO_BLOCK
