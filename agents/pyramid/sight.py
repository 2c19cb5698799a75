"""What a Pyramid player gets to see."""

from pyragym.agents.core.planning import Sight
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import PyramidState
from pyragym.kit import DECK_SIZE, highest_bit, inline


@inline
def shown_by(before: PyramidState, after: PyramidState) -> int:
    stock, waste = rules.stock_places(after), rules.waste_places(after)
    shown = waste & ~rules.waste_places(before)
    if waste:
        shown |= 1 << highest_bit(waste)
    return shown | (stock & -stock) * after.open_stock


@inline
def position_key(state: PyramidState) -> int:
    is_circle = state.redeals_left == rules.UNLIMITED
    passes = rules.UNLIMITED + state.idle_passes if is_circle else int(state.redeals_left)
    return int(state.remaining | (state.cursor + 64 * passes) << DECK_SIZE)


SIGHT = Sight(shown_by, position_key)
