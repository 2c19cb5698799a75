"""What the Pyramid solver may skip."""

from pyragym.agents.core.family import Pruning
from pyragym.agents.pyramid import counting
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, States, copy_states, inline, kernel
from pyragym.envs.core.cards import DECK_SIZE, KING, rank_of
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

_PYRAMID_KINGS = ((1 << STOCK) - 1) << FIRST_KING
_PILE_KINGS = (1 << STOCK | 1 << WASTE) << FIRST_KING
_STOCK_WITH_WASTE = 1 << rules.pair_action(STOCK, WASTE)
_WITHIN_PYRAMID = (1 << rules.pair_action(0, STOCK)) - 1 | (1 << DRAW) - (1 << FIRST_STACKED)


@kernel
def begin(state: PyramidState, census: Array) -> bool:
    state.seen = DECK_SIZE
    for rank in range(KING + 1):
        state.unseen[rank] = 0
    if not state.forfeited:
        state.legal = rules.legal_actions(state)  # `loosened` may have changed the rules
    return counting.is_hopeless(state)


@inline
def is_lost(before: PyramidState, after: PyramidState, census: Array) -> bool:
    """Whether a rank that the move touched can no longer be paired off."""
    moved = before.remaining & ~after.remaining
    if moved:
        moved = 1 << lowest_bit(moved)  # the other card is its partner
    elif not after.relaxed and after.redeals_left == 0:
        moved = rules.waste_places(after) & ~rules.waste_places(before)
    while moved:
        rank = rank_of(after.cards[lowest_bit(moved)])
        if rank != KING and counting.share_of_pairings(after, census, rank) == 0:
            return True
        moved = without_lowest(moved)
    return False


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
def moves_needed(state: PyramidState, census: Array) -> int:
    """Each move clears at most one card of a rank and one of its partner."""
    to_clear = state.remaining & rules.places_to_clear(state)
    moves = count_bits(census[KING] & to_clear)
    for rank in range(1, counting.LOW_RANKS + 1):
        moves += max(
            count_bits(census[rank] & to_clear), count_bits(census[KING - rank] & to_clear)
        )
    return moves


@inline
def signature(
    state: PyramidState, anchor: PyramidState, census: Array, shortest: bool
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
            counts = 5 * counts + count_bits((census[rank] & state.remaining) >> SLOTS)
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


def loosened(state: States) -> States | None:
    """The game with the piles as a pool. It is small, and where it is lost, so is the real one."""
    if _piles_are_a_pool(state[0]) or state[0].redeals_left == 0:  # these are quick as they are
        return None
    easier = copy_states(state)
    easier["relaxed"], easier["redeals_left"], easier["idle_passes"] = True, rules.UNLIMITED, 0
    easier["draw"], easier["must_remove"] = 1, False
    easier["cards_left"] = count_bits(state[0].remaining & ALL_SLOTS)
    return easier


PRUNING = Pruning(
    begin=begin,
    is_lost=is_lost,
    worth_trying=worth_trying,
    first_of=first_of,
    moves_needed=moves_needed,
    signature=signature,
    loosened=loosened,
)
