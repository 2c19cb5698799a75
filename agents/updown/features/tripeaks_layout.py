"""TriPeaks' own layout as constants, for the features that name its slots."""

from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import inline
from pyragym.envs.updown.layouts import TRIPEAKS
from pyragym.envs.updown.state import full_stock

SLOTS, ROW_SIZES, STOCK_SIZE = TRIPEAKS.size, TRIPEAKS.row_sizes, full_stock(TRIPEAKS)
COVERS, LIES_ON, BLOCKS = TRIPEAKS.covers, TRIPEAKS.lies_on, TRIPEAKS.blocks


@inline
def count_free(slots: int, remaining: int) -> int:
    count = 0
    while slots:
        count += COVERS[lowest_bit(slots)] & remaining == 0
        slots = without_lowest(slots)
    return count
