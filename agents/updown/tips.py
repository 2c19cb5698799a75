"""The four TriPeaks tips. With none of them the agent is `random`, and with `no-rush` `greedy`."""

from collections.abc import Mapping

import numpy as np

from pyragym import kit
from pyragym.agents.updown import chains
from pyragym.agents.updown.chains import TRACE_SIZE, chance_of, ranks_in, takers, traced
from pyragym.envs.updown.rules import free_among
from pyragym.envs.updown.state import UpDownState, level_of

# `spare` may draw past a card that fits, which `no-rush` forbids. It comes first or second.
READINGS = {"spare": ("first", "second")}
ADVICE = {
    "uncover": "Prefer plays that reveal a card.",
    "long-run": "Trace the orders of play, and take the longest chain.",
    "no-rush": "Draw only when nothing fits.",
    "spare": "Sometimes leave a card that fits, to start or carry the next run.",
}

# Each card played counts 1, whichever tips are on.
# Tuned on validation deals.
WEIGHTS = {
    "uncover.revealed": 4.0,  # each card turned face up
    "uncover.beneath": 0.01,  # each card that waits for one that is played; it breaks ties
    "uncover.beneath_face_up": 2.0,  # the same, in a layout that has no card to turn
    "spare.starts": 5.0,  # the chance that the next stock card starts a run on what is left
    "spare.carries": 1.5,  # the chance that it starts one of two cards or more
}
_REVEALED, _BENEATH, _BENEATH_FACE_UP, _STARTS, _CARRIES = range(len(WEIGHTS))
_LONG_RUN, _NO_RUSH, _SPARE_MAY_DRAW = range(len(WEIGHTS), len(WEIGHTS) + 3)


def settings_of(tips: kit.TipSelection, weights: Mapping[str, float]) -> kit.Array:
    """For `shortlist_by_tips`: the weights, and then the switches."""
    no_rush = "no-rush" in tips.followed
    spare_may_draw = "spare" in tips.followed and (tips.readings["spare"] == "first" or not no_rush)
    switches = ["long-run" in tips.followed, no_rush, spare_may_draw]
    return np.append(tips.switch(weights), switches)


@kit.kernel
def shortlist_by_tips(view: UpDownState, weights: kit.Array) -> int:
    draw = view.legal & 1 << level_of(view).draw
    plays, most_cards = view.legal ^ draw, chains.foresight(view)
    best, tied, is_recommended = -np.inf, 0, False
    while plays:
        slot = kit.lowest_bit(plays)
        score, has_reason = _best_chain_from(view, slot, most_cards, weights)
        best, tied = kit.keep_best(best, tied, score, slot)
        is_recommended |= has_reason
        plays = kit.without_lowest(plays)
    if draw:
        if _may_spare_by_drawing(view, weights) and _left(view, 0, weights) > best:
            return draw
        if not (weights[_NO_RUSH] or is_recommended):
            tied |= draw
    return tied


@kit.inline
def _may_spare_by_drawing(view: UpDownState, weights: kit.Array) -> bool:
    """With a short stock the card that it waits for may never come."""
    return bool(weights[_SPARE_MAY_DRAW] and level_of(view).dealt == kit.DECK_SIZE)


@kit.kernel
def _best_chain_from(
    view: UpDownState, slot: int, most_cards: int, weights: kit.Array
) -> tuple[float, bool]:
    """The best score of a chain that starts here, and whether a tip speaks for playing it."""
    trace = kit.scratch(TRACE_SIZE, np.int64)
    chains.begin_trace(trace, 1 << slot, 0)
    level, best = level_of(view), -np.inf
    has_reason = level.face_down == 0 and level.beneath[slot] * weights[_BENEATH_FACE_UP] > 0
    length = chains.next_chain(view, trace, 0, most_cards)
    while length:
        revealed = traced(trace, length, chains.REVEALED)
        has_reason |= (revealed > 0 and weights[_REVEALED] > 0) or length > 1
        if not weights[_LONG_RUN]:
            return _score_chain(view, trace, length, weights), has_reason
        if _may_spare_by_drawing(view, weights) or traced(trace, length, chains.UNTRIED) == 0:
            best = max(best, _score_chain(view, trace, length, weights))
        length = chains.next_chain(view, trace, length, most_cards)
    return best, has_reason


@kit.kernel
def _score_chain(view: UpDownState, trace: kit.Array, length: int, weights: kit.Array) -> float:
    played = traced(trace, length, chains.PLAYED)
    revealed = traced(trace, length, chains.REVEALED)
    score = length + weights[_REVEALED] * revealed + _left(view, played, weights)
    level = level_of(view)
    weight = weights[_BENEATH if level.face_down else _BENEATH_FACE_UP]
    while played:
        score += weight * level.beneath[kit.lowest_bit(played)]
        played = kit.without_lowest(played)
    return float(score)


@kit.kernel
def _left(view: UpDownState, played: int, weights: kit.Array) -> float:
    """How well the free cards that are not played would serve the next run."""
    ranks = ranks_in(view, free_among(view, view.face_up, played))
    linked = ranks & takers(view, ranks)
    starts = chance_of(view, takers(view, ranks))
    carries = chance_of(view, takers(view, linked))
    return float(weights[_STARTS] * starts + weights[_CARRIES] * carries)
