"""The odds of one claim under the `net` payoff, and a player who goes by them."""

import math

import numpy as np

from pyragym.envs.drinking import payoffs
from pyragym.envs.drinking.state import SLOTS, DrinkingState
from pyragym.kit import inline, kernel

# [cards, how many of them]: the ways to choose, for the cards of one rank.
CHOOSE = np.array([[math.comb(n, k) for k in range(SLOTS + 1)] for n in range(SLOTS + 1)], float)


@inline
def balanced_false_share(view: DrinkingState) -> float:
    """The share of false claims at which drinking and calling cost the same."""
    return (payoffs.doubled_stake(view) - payoffs.stake(view)) / (2 * payoffs.doubled_stake(view))


@inline
def balanced_call_rate(view: DrinkingState) -> float:
    """The chance of a call at which a bluff gains nothing."""
    return payoffs.stake(view) / (payoffs.stake(view) + payoffs.doubled_stake(view))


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
    holding, false = prior_chance_of_holding(view), balanced_false_share(view)
    return holding * false / ((1 - holding) * (1 - false))
