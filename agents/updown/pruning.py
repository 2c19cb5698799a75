"""What the TriPeaks solver may skip, and what a player gets to see."""

from pyragym.agents.core.planning import Sight
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.envs.updown.rules import HIGHER, LOWER, is_draw, seen_places, top_rank
from pyragym.envs.updown.state import UpDownState, level_of
from pyragym.kit import DECK_SIZE, KING, Array, Pruning, count_bits, inline, kernel, lowest_bit


@kernel
def begin(state: UpDownState, rank_places: Array) -> bool:
    for rank in range(1, KING + 1):  # noqa: SIM110 (Numba has no any() over a generator)
        if _is_crowded(state, rank_places, rank):
            return True
    return False


@inline
def _is_crowded(state: UpDownState, rank_places: Array, rank: int) -> bool:
    """Each layout card of a rank needs a card of its own to go on."""
    if rank > KING:
        return False
    lower, higher = LOWER[int(state.wrap), rank], HIGHER[int(state.wrap), rank]
    to_come = state.remaining | (1 << level_of(state).dealt) - (1 << state.cursor)
    room = count_bits((rank_places[lower] | rank_places[higher]) & to_come)
    room += top_rank(state) == lower or top_rank(state) == higher
    return bool(count_bits(rank_places[rank] & state.remaining) > room)


@inline
def is_lost(before: UpDownState, after: UpDownState, rank_places: Array) -> bool:
    """Only the ranks beside the card just covered have less room than before."""
    wrap, covered = int(before.wrap), top_rank(before)
    return _is_crowded(after, rank_places, LOWER[wrap, covered]) or _is_crowded(
        after, rank_places, HIGHER[wrap, covered]
    )


@inline
def is_removal(state: UpDownState, action: int) -> bool:
    return not is_draw(state, action)


@inline
def worth_trying(state: UpDownState, _anchor: UpDownState, _shortest: bool) -> int:
    return int(state.legal)


@inline
def first_of(_state: UpDownState, actions: int) -> int:
    """Plays come before the draw, and the nearer a peak the sooner."""
    return lowest_bit(actions)


@inline
def moves_needed(state: UpDownState, _census: Array) -> int:
    return int(state.cards_left)


@inline
def signature(
    state: UpDownState, anchor: UpDownState, _census: Array, _shortest: bool
) -> tuple[int, int]:
    """With more stock left, one position can draw down to another, unless a play is forced.

    Of a chain of draws only the first is stored, or the chain would prune itself.
    """
    key, cost = int(state.remaining), int(state.cursor)
    if state.remaining != anchor.remaining:
        key |= top_rank(state) << MOST_SLOTS
    elif state.cursor != anchor.cursor + 1:
        return 0, 0
    if state.must_remove:
        key |= state.cursor << (MOST_SLOTS + 4)
    return key, cost


PRUNING = Pruning(
    begin=begin,
    is_lost=is_lost,
    is_anchor=is_removal,
    worth_trying=worth_trying,
    first_of=first_of,
    moves_needed=moves_needed,
    signature=signature,
)


@inline
def shown_by(before: UpDownState, after: UpDownState) -> int:
    return seen_places(after) & ~seen_places(before)


@inline
def position_key(state: UpDownState) -> int:
    """The waste top matters only while a card fits on it."""
    top = top_rank(state) if state.legal & state.remaining else 0
    return int(state.remaining | (state.cursor + 64 * top) << DECK_SIZE)


SIGHT = Sight(shown_by, position_key)
