"""TriPeaks' own layout as constants, for the features that name its slots."""

from pyragym.envs.compiled.bits import union_of, union_table
from pyragym.envs.updown.options import TRIPEAKS
from pyragym.envs.updown.state import full_stock
from pyragym.kit import count_bits, inline

SLOTS, ROW_SIZES, STOCK_SIZE = TRIPEAKS.size, TRIPEAKS.row_sizes, full_stock(TRIPEAKS)
COVERS, BLOCKS = TRIPEAKS.covers, TRIPEAKS.blocks
_LIES_ON = union_table(TRIPEAKS.lies_on)


@inline
def beneath(slots: int) -> int:
    """The slots that these lie directly on."""
    return union_of(_LIES_ON, slots)


@inline
def count_free(slots: int, remaining: int) -> int:
    return count_bits(slots & ~beneath(remaining))
