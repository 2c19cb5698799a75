"""The three bluffing tips. With none of them the agent is `odds`, guessing which slot to show."""

from collections.abc import Mapping

import numpy as np

from pyragym.agents.drinking import odds, scripted
from pyragym.envs.drinking import payoffs, rules
from pyragym.envs.drinking.state import CLAIMING, FIRST_CLAIM, RESPONDING, SHOWING, DrinkingState
from pyragym.kit import Array, Key, TipSelection, inline, keep_best, kernel

# `watch` says what to make of a claim on the top card by someone never seen bluffing.
READINGS = {"watch": ("trust", "suspect")}
ADVICE = {
    "probe": "Bluff on the rows with low stakes to learn who calls, and use that when stakes are "
    "high.",
    "slots": "Memorise slot and rank together.",
    "watch": "Before the top card, note who has not been seen bluffing.",
}

# Tuned on validation deals.
WEIGHTS = {
    "probe.rate": 1.0,  # the chance of a bluff on a cheap row
    "probe.enough": 1.0,  # responses from a seat after which it is probed no more
    "probe.prior": 0.01,  # how many responses the balanced call rate counts for, in an estimate
    "probe.margin": 0.05,  # how far below that rate a seat must call to be bluffed on a dear row
}
_RATE, _ENOUGH, _PRIOR, _MARGIN, _PROBE, _SLOTS, _TRUST, _SUSPECT = range(len(WEIGHTS) + 4)


def settings_of(tips: TipSelection, weights: Mapping[str, float]) -> Array:
    """For `play_by_tips`: the weights, and then the switches."""
    watch = tips.readings["watch"] if "watch" in tips.followed else None
    switches = ["probe" in tips.followed, "slots" in tips.followed]
    return np.append(tips.switch(weights), [*switches, watch == "trust", watch == "suspect"])


@kernel
def play_by_tips(view: DrinkingState, settings: Array, _key: Key, chances: Array) -> None:
    is_top_card = view.flip + 1 == payoffs.flip_count(view)
    if view.phase == CLAIMING and settings[_PROBE]:
        _probe(view, settings, chances)
    elif view.phase == SHOWING and not settings[_SLOTS]:
        scripted.share_out(chances, view.legal, 1.0)
    elif view.phase == RESPONDING and is_top_card and settings[_TRUST]:
        scripted.call_with_chance(chances, 1.0 if view.times_caught[view.turn] else 0.0)
    elif view.phase == RESPONDING and is_top_card and settings[_SUSPECT]:
        never_caught = view.times_caught[view.turn] == 0
        scripted.call_with_chance(chances, 1.0 if never_caught else odds.balanced_call_rate(view))
    else:
        scripted.follow_style(view, scripted.ODDS, chances)


@inline
def _is_cheap_row(view: DrinkingState) -> bool:
    return bool(2 * view.row <= view.rows)


@kernel
def _probe(view: DrinkingState, settings: Array, chances: Array) -> None:
    """Test the least known seats while it is cheap. Bluff the drinkers; prove to the callers."""
    balanced = odds.balanced_call_rate(view)
    keenest = shyest = least_known = -np.inf
    to_keenest = to_shyest = to_least_known = 0
    for steps in range(1, view.players):
        other, claim = rules.seat_after(view, view.seat, steps), FIRST_CLAIM + steps - 1
        responses, prior = float(view.responses[other]), settings[_PRIOR]
        call_rate = (view.calls[other] + prior * balanced) / (responses + prior)
        keenest, to_keenest = keep_best(keenest, to_keenest, call_rate, claim)
        shyest, to_shyest = keep_best(shyest, to_shyest, -call_rate, claim)
        least_known, to_least_known = keep_best(least_known, to_least_known, -responses, claim)

    if scripted.holds_rank(view):
        scripted.claim_with_chance(view, chances, to_keenest, 1.0)
    elif _is_cheap_row(view) and -least_known < settings[_ENOUGH]:
        scripted.claim_with_chance(view, chances, to_least_known, min(settings[_RATE], 1.0))
    elif -shyest < balanced - settings[_MARGIN]:
        scripted.claim_with_chance(view, chances, to_shyest, 1.0)
    else:
        bluff = odds.balanced_bluff_rate(view) * (-shyest < balanced + settings[_MARGIN])
        scripted.claim_with_chance(view, chances, to_shyest, bluff)
