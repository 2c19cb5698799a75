"""The odds of one claim under the `net` payoff, and a player who goes by them."""

import math

import numpy as np

from pyragym.envs.drinking import payoffs
from pyragym.envs.drinking.state import SLOTS, DrinkingState
from pyragym.kit import inline, kernel

# [cards, how many of them]: the ways to choose, for the cards of one rank.
CHOOSE = np.array([[math.comb(n, k) for k in range(SLOTS + 1)] for n in range(SLOTS + 1)], float)


@inline
def balanced_on_row(view: DrinkingState, row: int) -> tuple[float, float]:
    """The share of false claims at which a call gains nothing, and of calls for a bluff."""
    stake, doubled = payoffs.capped(view, row), payoffs.capped(view, 2 * row)
    return (doubled - stake) / (2 * doubled), stake / (stake + doubled)


@inline
def balanced_call_rate(view: DrinkingState) -> float:
    return balanced_on_row(view, view.row)[1]


@kernel
def chance_of_none(wanted: int, among: int, drawn: int) -> float:
    """The chance that `drawn` cards out of `among` include none of `wanted` of them."""
    chance = 1.0
    for index in range(drawn):
        chance *= max(among - wanted - index, 0) / max(among - index, 1)
    return chance


@kernel
def prior_chance_of_holding(view: DrinkingState) -> float:
    """Counting no card but the flipped one. For a second claim: of holding two, given one."""
    others, cards, hand = view.copies - 1, view.ranks * view.copies - 1, int(view.hand)
    any_held = 1 - chance_of_none(others, cards, hand)
    if view.claim == 0:
        return any_held
    just_one = hand * others / cards * chance_of_none(others - 1, cards - 1, hand - 1)
    return float(1 - just_one / any_held)


@inline
def balanced_bluff_rate(view: DrinkingState) -> float:
    """How often to claim without the rank, so that the balanced share of claims is false."""
    holding, false = prior_chance_of_holding(view), balanced_on_row(view, view.row)[0]
    return holding * false / ((1 - holding) * (1 - false))
