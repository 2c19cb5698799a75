"""What Pyramid tells the solvers: what they may skip, and what a player gets to see."""

from pyragym.agents.core.planning import Sight
from pyragym.agents.pyramid import counting, pairing
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import (
    ALL_SLOTS,
    DRAW,
    FIRST_KING,
    FIRST_STACKED,
    REDEAL,
    SLOTS,
    STOCK,
    WASTE,
    PyramidState,
)
from pyragym.kit import (
    DECK_SIZE,
    KING,
    Array,
    Pruning,
    count_bits,
    highest_bit,
    inline,
    kernel,
    lowest_bit,
)

_PYRAMID_KINGS = ((1 << STOCK) - 1) << FIRST_KING
_PILE_KINGS = (1 << STOCK | 1 << WASTE) << FIRST_KING
_STOCK_WITH_WASTE = 1 << rules.pair_action(STOCK, WASTE)
_WITHIN_PYRAMID = (1 << rules.pair_action(0, STOCK)) - 1 | (1 << DRAW) - (1 << FIRST_STACKED)


@kernel
def begin(state: PyramidState, rank_places: Array) -> bool:
    state.seen = DECK_SIZE
    for rank in range(KING + 1):
        state.unseen[rank] = 0
    return pairing.is_hopeless(state)


@inline
def is_removal(_state: PyramidState, action: int) -> bool:
    return action < DRAW


@inline
def worth_trying(state: PyramidState, anchor: PyramidState, shortest: bool) -> int:
    actions = int(state.legal)
    # A king takes nothing with it. In the piles, though, it sets where a draw of three falls, and
    # a shortest relaxed win may leave it there.
    piles_too = state.draw == 1 and not (shortest and state.relaxed)
    kings = actions & (_PYRAMID_KINGS | _PILE_KINGS * piles_too)
    if kings:
        return 1 << lowest_bit(kings)
    if state.moves != anchor.moves:  # a pair within the pyramid could have come before the draws
        actions &= ~_WITHIN_PYRAMID
    if _piles_are_a_pool(state) and not shortest and anchor.idle_passes < rules.IDLE_PASS_LIMIT:
        actions &= ~_STOCK_WITH_WASTE  # its only use is to earn another redeal
    if state.idle_passes != anchor.idle_passes:  # a second redeal would only repeat the first
        actions &= ~(1 << REDEAL)
    return actions


@inline
def first_of(state: PyramidState, actions: int) -> int:
    """Try first what the goal needs: in the relaxed game the pyramid, otherwise the piles."""
    preferred = actions & ~(_STOCK_WITH_WASTE if state.relaxed else _WITHIN_PYRAMID)
    return lowest_bit(preferred if preferred else actions)


@inline
def moves_needed(state: PyramidState, rank_places: Array) -> int:
    """Each move clears at most one card of a rank and one of its partner."""
    to_clear = state.remaining & rules.places_to_clear(state)
    moves = count_bits(rank_places[KING] & to_clear)
    for rank in range(1, counting.LOW_RANKS + 1):
        moves += max(
            count_bits(rank_places[rank] & to_clear),
            count_bits(rank_places[KING - rank] & to_clear),
        )
    return moves


@inline
def signature(
    state: PyramidState, anchor: PyramidState, rank_places: Array, shortest: bool
) -> tuple[int, int]:
    if state.remaining == anchor.remaining:  # a chain of draws would prune itself
        return 0, 0
    waste_size, redeals = count_bits(rules.waste_places(state)), int(state.redeals_left)
    with_waste = state.remaining | waste_size << DECK_SIZE
    if shortest:
        return with_waste | redeals << (DECK_SIZE + 5), int(state.moves)
    if _piles_are_a_pool(state):
        counts = 0
        for rank in range(1, KING + 1):
            counts = 5 * counts + count_bits((rank_places[rank] & state.remaining) >> SLOTS)
        return state.remaining & ALL_SLOTS | counts << SLOTS, 0
    if _draws_freely(state):  # an earlier point can draw on to any later one
        is_circle = redeals == rules.UNLIMITED
        return int(state.remaining), 0 if is_circle else waste_size - 32 * redeals
    return with_waste, -redeals


@inline
def _draws_freely(state: PyramidState) -> bool:
    return bool(state.draw == 1 and not state.must_remove)


@inline
def _piles_are_a_pool(state: PyramidState) -> bool:
    """Whether the piles only serve the pyramid, and any card of them can be had at any time."""
    return bool(state.relaxed and state.redeals_left == rules.UNLIMITED and _draws_freely(state))


PRUNING = Pruning(
    begin=begin,
    is_lost=pairing.has_just_lost,
    is_anchor=is_removal,
    worth_trying=worth_trying,
    first_of=first_of,
    moves_needed=moves_needed,
    signature=signature,
)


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
