"""`tracker`: a scripted player for games in which cards slip out of their slots."""

import numpy as np

from pyragym.agents.drinking import scripted
from pyragym.envs.drinking import memory, orders, rules
from pyragym.envs.drinking.state import CLAIMING, FIRST_SHOW, PASS, RESPONDING, SLOTS, DrinkingState
from pyragym.kit import Array, Game, Key, has_bit, keep_best, kernel, rank_of, scratch

# The chances of a proof above which it claims, and below which it calls. Tuned on validation deals.
_CLAIM_ABOVE, _CALL_BELOW = 0.44, 0.7


class Tracker(scripted.ScriptedAgent):
    def __init__(self, game: Game) -> None:
        super().__init__("tracker", game, _track_slots, np.array([_CLAIM_ABOVE, _CALL_BELOW]))

    def turn_player(self) -> None:  # type: ignore[override]
        """That shortcut blanks the history, which this script reads."""


@kernel
def _track_slots(view: DrinkingState, settings: Array, _key: Key, chances: Array) -> None:
    if view.phase == RESPONDING:
        scripted.call_with_chance(chances, 1.0 * (_chance_of_their_proof(view) < settings[1]))
        return
    by_slot, best, shows = scratch(SLOTS, np.float64), -np.inf, 0
    orders.chances_by_slot(view, rules.flipped_rank(view), by_slot)
    for slot in range(view.hand):
        if not has_bit(view.shown_slots, slot):
            best, shows = keep_best(best, shows, by_slot[slot], FIRST_SHOW + slot)
    if view.phase == CLAIMING:
        claims = view.legal & ~(1 << PASS)
        scripted.claim_with_chance(view, chances, claims, 1.0 * (best > settings[0]))
    else:
        scripted.share_out(chances, shows & view.legal or view.legal, 1.0)


@kernel
def _chance_of_their_proof(view: DrinkingState) -> float:
    """If the claim is true. The card was last seen in the deal, or when it was last shown."""
    last_seen = -1
    for flip in range(view.flip):
        if rank_of(view.shown[flip, view.turn, 0]) == rules.flipped_rank(view):
            last_seen = flip
    return memory.chance_in_place(view, view.turn, view.flip - last_seen)
