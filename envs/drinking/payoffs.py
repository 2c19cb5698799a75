"""Penalties, and the rewards that follow from them."""

from pyragym.envs.drinking.state import NET, OVER, TITLES, DrinkingState
from pyragym.kit import Array, inline, kernel


@inline
def flip_count(state: DrinkingState) -> int:
    return int(state.rows) * (int(state.rows) + 1) // 2


@inline
def capped(state: DrinkingState, sips: int) -> int:
    return min(int(sips), int(state.cap))


@inline
def stake(state: DrinkingState) -> int:
    return capped(state, state.row)


@inline
def doubled_stake(state: DrinkingState) -> int:
    return capped(state, 2 * stake(state))


@inline
def hand_over(state: DrinkingState, giver: int, drinker: int, sips: int) -> None:
    state.given[giver] += sips
    state.drunk[drinker] += sips
    state.sips[giver, drinker] += sips


@inline
def pay(state: DrinkingState) -> None:
    """Reward what has happened since the last step, or since the deal."""
    for seat in range(state.players):
        if state.objective != TITLES:
            total = (state.objective == NET) * state.given[seat] - state.drunk[seat]
            state.rewards[seat] = total - state.paid[seat]
            state.paid[seat] = total
        elif state.phase == OVER:
            king = title_share(state.given, seat)
            state.rewards[seat] = king - title_share(state.drunk, seat)


@inline
def payoff(state: DrinkingState, seat: int) -> float:
    """What a seat's rewards add up to so far. Titles are paid only by the last step."""
    return float(state.rewards[seat] if state.objective == TITLES else state.paid[seat])


@kernel
def title_share(counts: Array, seat: int) -> float:
    holders = 0
    for count in counts:
        if count > counts[seat]:
            return 0.0
        holders += count == counts[seat]
    return 1 / holders if counts[seat] else 0.0


@kernel
def worst_remaining_payoff(state: DrinkingState) -> float:
    """On each flip left, a seat can lose one claim of its own and every claim of the others."""
    if state.objective == TITLES:
        return -1.0
    penalties = 1 + (int(state.players) - 1) * int(state.claims_per_card)
    return float(-int(state.cap) * penalties * (flip_count(state) - int(state.flip)))
