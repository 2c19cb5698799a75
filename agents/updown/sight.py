"""What a player of TriPeaks and its relatives gets to see."""

from pyragym.agents.core.planning import Sight
from pyragym.envs.updown.rules import seen_places, top_rank
from pyragym.envs.updown.state import UpDownState
from pyragym.kit import DECK_SIZE, inline


@inline
def shown_by(before: UpDownState, after: UpDownState) -> int:
    return seen_places(after) & ~seen_places(before)


@inline
def position_key(state: UpDownState) -> int:
    """The waste top matters only while a card fits on it."""
    top = top_rank(state) if state.legal & state.remaining else 0
    return int(state.remaining | (state.cursor + 64 * top) << DECK_SIZE)


SIGHT = Sight(shown_by, position_key)
