"""The state of TriPeaks and its relatives, and the *level*: a layout and a stock, as one record.

The rules read the level through `level_of`. Most states carry their own, so a new level needs no
new code. That of TriPeaks is a constant, which keeps its state small and its steps fast.
"""

import functools
from typing import Annotated

import numpy as np

from pyragym.envs.compiled.jit import by_field
from pyragym.envs.core.state import dtype_of, offset_of
from pyragym.envs.solitaire.layout import FACE_DOWN_MARK, FACE_UP_MARK, MOST_SLOTS, Layout
from pyragym.envs.solitaire.state import LayoutState
from pyragym.envs.updown.options import TRIPEAKS
from pyragym.kit import DECK_SIZE, Array, Bool, Int8, Int32, Int64, count_bits, has_bit

NO_RANK = 14  # stands for the neighbour that an ace or a king lacks. No card has it.


class Level:
    slots: Int8  # how many the layout has
    dealt: Int8  # the layout, the first waste card and the stock; later cards are out of the game
    draw: Int8  # the action
    ace_starts: Bool  # the ace of spades is taken out of the deck, to start the waste
    dead_king: Bool  # nothing may be played on a king
    face_down: Int64  # the slots that are dealt face down
    shown: Int64  # those that are dealt face up beneath others
    below_top: Int64  # those that are drawn below the row that lies on top
    covers: Annotated[Array, np.int64, (MOST_SLOTS,)]  # for each slot, those directly on it
    lies_on: Annotated[Array, np.int64, (MOST_SLOTS,)]
    beneath: Annotated[Array, np.int8, (MOST_SLOTS,)]  # how many cards wait for it to go
    rows: Annotated[Array, np.int8, (MOST_SLOTS,)]  # in the drawing
    columns: Annotated[Array, np.int8, (MOST_SLOTS,)]


LEVEL = dtype_of(Level)


class UpDownState(LayoutState):
    remaining: Int32  # the slots that still hold a card
    face_up: Int32
    face_up_by_rank: Annotated[Array, np.int32, (NO_RANK + 1,)]
    waste: Annotated[Array, np.int8, (DECK_SIZE,)]  # oldest first
    waste_size: Int8
    run: Int8  # cards played since the last draw
    longest_run: Int8
    wrap: Bool


class LevelState(UpDownState):
    remaining: Int64
    face_up: Int64
    face_up_by_rank: Annotated[Array, np.int64, (NO_RANK + 1,)]
    level: Annotated[Level, LEVEL]


LEVEL_STATE = dtype_of(LevelState)
FIRST_TABLE_BYTE = offset_of(LEVEL_STATE, "level") + offset_of(LEVEL, "covers")


def full_stock(layout: Layout) -> int:
    return DECK_SIZE - layout.size - 1


def write_level(level: Level, layout: Layout, stock: int, draw: int) -> None:
    size = layout.size
    level.slots, level.dealt, level.draw = size, size + 1 + stock, draw
    covered = sum(1 << slot for slot in range(size) if layout.covers[slot])
    level.face_down, level.shown = layout.face_down, covered & ~layout.face_down
    level.below_top = layout.below_top
    level.covers[:size], level.lies_on[:size] = layout.covers, layout.lies_on
    level.beneath[:size] = np.bitwise_count(layout.blocks)
    level.rows[:size], level.columns[:size] = layout.rows, layout.columns


_TRIPEAKS = np.zeros(1, LEVEL_STATE)
write_level(_TRIPEAKS[0].level, TRIPEAKS, full_stock(TRIPEAKS), TRIPEAKS.size)


def _own_level(state: UpDownState) -> Level:
    return state.level  # type: ignore[attr-defined, no-any-return]


def _tripeaks_level(_state: UpDownState) -> Level:
    return _TRIPEAKS[0].level  # type: ignore[no-any-return]


level_of = by_field("level", _own_level, _tripeaks_level)


def layout_of(view: UpDownState) -> Layout:
    """For Python. In one batch, each game may have another."""
    level = level_of(view)
    rows, columns = level.rows[: level.slots].tobytes(), level.columns[: level.slots].tobytes()
    top = rows[level.slots - count_bits(level.below_top) - 1]
    return _layout(rows, columns, level.face_down, top)


@functools.lru_cache(1024)
def _layout(rows: bytes, columns: bytes, face_down: int, top: int) -> Layout:
    lines = [""] * (rows[-1] + 1)
    for slot, (row, column) in enumerate(zip(rows, columns, strict=True)):
        mark = FACE_DOWN_MARK if has_bit(face_down, slot) else FACE_UP_MARK
        lines[row] = lines[row].ljust(column) + mark
    return Layout("".join(f"{line}\n" for line in lines), top)
