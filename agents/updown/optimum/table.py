"""The values of one layout: for each stock, that of the draw, and of the best play of each rank.

A value is the chance of winning times the number of the stock's orders. So the value of a draw is
a plain sum over the kinds of card that it can bring. It does not depend on the waste.
"""

from typing import NamedTuple

import numpy as np

from pyragym.agents.updown.optimum.layouts import Layouts
from pyragym.agents.updown.optimum.stocks import LANE_KINDS, Stocks
from pyragym.envs.compiled import lanes
from pyragym.envs.compiled.lanes import LANES, Lanes
from pyragym.envs.compiled.stack import aligned_zeros
from pyragym.envs.updown.state import NO_RANK
from pyragym.kit import KING, Array, has_bit, inline, kernel, lowest_bit, without_lowest

# The table has a row for each rank, and these two. The second holds only zeros.
_DRAW, _NO_MOVE = 0, NO_RANK
MUST_DRAW = NO_RANK  # as the waste's top: no card fits on it

# On one waste top, a player may draw, play the lower rank or play the higher. These are the blocks
# at which those three rows begin.
Choices = tuple[int, int, int]


class Table(NamedTuple):
    values: Array  # row after row; all zero between one layout and the next
    width: int  # of a row, in blocks
    choices: Array  # [top, choice]


def new_table(stocks: Stocks) -> Table:
    values = aligned_zeros((_NO_MOVE + 1) * len(stocks.orders))
    return Table(values, len(stocks.orders) // LANES, np.zeros((MUST_DRAW + 1, 3), np.int64))


@inline
def offer_play(table: Table, rank: int, block: int, value: Lanes) -> None:
    at = rank * table.width + block
    lanes.store(table.values, at, lanes.maximum(lanes.load(table.values, at), value))


@kernel
def list_choices(table: Table, layouts: Layouts, layout: int, offered: int) -> None:
    """`offered` has a bit for each rank whose row is in use. The others share the row of zeros."""
    free, forcing = layouts.free[layout] if layouts.must_remove else 0, 0
    while free:
        forcing, free = forcing | 1 << layouts.ranks[lowest_bit(free)], without_lowest(free)
    for top in range(MUST_DRAW + 1):
        lower, higher = layouts.follows[top, 0], layouts.follows[top, 1]
        must_play = has_bit(forcing, lower) | has_bit(forcing, higher)
        table.choices[top, 0] = (_NO_MOVE if must_play else _DRAW) * table.width
        table.choices[top, 1] = (lower if has_bit(offered, lower) else _NO_MOVE) * table.width
        table.choices[top, 2] = (higher if has_bit(offered, higher) else _NO_MOVE) * table.width


@inline
def choices_on(table: Table, top: int) -> Choices:
    row = np.uint64(top)  # or Numba would check for a negative index
    return table.choices[row, 0], table.choices[row, 1], table.choices[row, 2]


@inline
def best_move(table: Table, choices: Choices, block: int) -> Lanes:
    draw = lanes.load(table.values, choices[0] + block)
    return lanes.maximum(draw, _best_play(table, choices, block))


@inline
def _best_play(table: Table, choices: Choices, block: int) -> Lanes:
    lower = lanes.load(table.values, choices[1] + block)
    return lanes.maximum(lower, lanes.load(table.values, choices[2] + block))


@inline
def _best_given_draw(table: Table, choices: Choices, block: int, draw: Lanes) -> Lanes:
    play = _best_play(table, choices, block)
    return lanes.maximum(play, draw) if choices[0] == _DRAW else play


@kernel
def value_of(table: Table, top: int, stock: int) -> float:
    """What `best_move` gives, for one stock."""
    best = 0.0
    for first_block in choices_on(table, top):
        best = max(best, table.values[first_block * LANES + stock])
    return best


@kernel
def value_wins(table: Table, blocks: Array, stocks: Stocks) -> None:
    """For the empty layout, which is won whatever the order."""
    for block in blocks:
        lanes.store(table.values, block, lanes.load(stocks.orders, block))


@kernel
def value_draws(table: Table, blocks: Array, stocks: Stocks) -> None:
    """The blocks are in rising order, so those that a draw leaves have been valued already."""
    ranks = stocks.ranks
    first, second = choices_on(table, ranks[0]), choices_on(table, ranks[1])
    third = choices_on(table, ranks[2])
    for block in blocks:
        by_others, fewer = lanes.zeros(), stocks.block_without[block]
        for kind in range(len(ranks) - 1, LANE_KINDS - 1, -1):  # the newest value is needed last
            after = best_move(table, choices_on(table, ranks[kind]), fewer[kind])
            by_others = lanes.add(by_others, after)
        # The lanes of a block depend on each other. Each round settles those with one more card.
        draw = by_others
        for _ in range(LANE_KINDS):
            by_first = lanes.from_without(_best_given_draw(table, first, block, draw), 1)
            by_second = lanes.from_without(_best_given_draw(table, second, block, draw), 2)
            by_third = lanes.from_without(_best_given_draw(table, third, block, draw), 4)
            draw = lanes.add(lanes.add(by_others, by_first), lanes.add(by_second, by_third))
        lanes.store(table.values, block, draw)


@kernel
def erase(table: Table, blocks: Array, offered: int) -> None:
    for row in range(KING + 1):
        if row == _DRAW or has_bit(offered, row):
            for block in blocks:
                lanes.store(table.values, row * table.width + block, lanes.zeros())
