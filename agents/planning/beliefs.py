"""What a player can tell about the cards of a position that they cannot name.

That may be more than the rules hide, since people forget, or less, since they can undo. A card
is *foreseen* if a view holds it though the rules count it as unseen. A *tally* counts cards by
rank, in four bits each.
"""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.agents.core.planning import Sight
from pyragym.agents.core.sampling import sample_one
from pyragym.agents.families import planning_for
from pyragym.envs.compiled.bits import has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import (
    Array,
    Key,
    States,
    copy_states,
    entry,
    inline,
    kernel,
)
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.compiled.streams import random_bits, uniform
from pyragym.envs.core.cards import DECK_SIZE, KING, UNSEEN, rank_of
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.position import Pools, Position
from pyragym.envs.solitaire.state import LayoutState

_EVERY_RANK = (1 << KING + 1) - 2  # as a bit mask
RANK_TABLE = KING + 1
_GUESS_STREAM = 2**40  # beyond those of moves


def sight_of(family: Solitaire) -> Sight:
    sight = planning_for(family).sight
    assert sight is not None, f"{family.name} has a notation, so its planning needs a sight"
    return sight


@inline
def tallied(tally: int, rank: int) -> int:
    return tally >> 4 * rank & 15


@kernel
def foreseen_tally(view: LayoutState, seen_places: int) -> int:
    tally, places = 0, ((1 << DECK_SIZE) - 1) & ~seen_places
    while places:
        card, places = view.cards[lowest_bit(places)], without_lowest(places)
        tally += int(card != UNSEEN) << 4 * rank_of(card)
    return tally


@inline
def blank_among(view: LayoutState, places: int) -> int:
    blank = 0
    while places:
        blank |= int(view.cards[lowest_bit(places)] == UNSEEN) << lowest_bit(places)
        places = without_lowest(places)
    return blank


@kernel
def deal_from(left: Array, view: LayoutState, places: int, key: Key) -> None:
    """Fill the places at random from the cards that `left` counts by rank, and count them off."""
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        rank = sample_one(left, _EVERY_RANK, random_bits(key, place))
        view.cards[place], left[rank] = 4 * rank, left[rank] - 1


@kernel
def posterior(pools: Pools, index: int, shown: int) -> float:
    """A pool's weight, once the cards of this tally have come out of it."""
    weight = pools.weights[index]
    for rank in range(1, KING + 1):
        for taken in range(tallied(shown, rank)):
            weight *= max(pools.counts[index, rank] - taken, 0)
    return float(weight)


@kernel
def next_rank_chances(pools: Pools, shown: int, chances: Array) -> None:
    """Write the chance of each rank for the next unknown card."""
    total = 0.0
    for rank in range(KING + 1):
        chances[rank] = 0.0
    for index in range(len(pools.weights)):
        weight = posterior(pools, index, shown)
        for rank in range(1, KING + 1):
            share = weight * (pools.counts[index, rank] - tallied(shown, rank))
            chances[rank], total = chances[rank] + share, total + share
    for rank in range(KING + 1):
        chances[rank] /= total


class Knowledge:
    """That of a player who starts from a position. It has a record for each world."""

    def __init__(self, game: Game, position: Position) -> None:
        self._learn, self._look = _kernels(game.solitaire)
        self._pools, start = position.pools(), position.view().view(np.uint8)
        self._in_play = sum(1 << place for place in position.unknown)
        unnamed = sum(1 << place for place, card in enumerate(position.cards) if card is None)
        # NumPy copies a string of bytes far faster than an array within a record.
        fields = [("unknown", np.int64), ("shown", np.int64), ("last_state", f"S{len(start)}")]
        self.at_first = np.array([(unnamed, 0, start.tobytes())], fields)

    def is_complete(self, known: Array) -> Array:
        """Whether the player knows every card that is in play."""
        knows_all: Array = known["unknown"] & self._in_play == 0
        return knows_all

    def after_seeing(self, states: States, known: Array) -> Array:
        """With the cards that the move to each of these states has shown."""
        known = known.copy()
        before = known["last_state"].copy().view(states.dtype)
        self._learn(before, states, known)
        known["last_state"] = states.view(known["last_state"].dtype)
        return known

    def views(self, states: States, known: Array, keys: Array) -> States:
        """With every known card in place, and no other.

        A network expects the cards that the rules count as seen. Where the player has forgotten
        some, they are a guess, drawn afresh for each move from what the player does know.
        """
        views = copy_states(states)
        self._look(views, known, self._pools, keys)
        return views


@kernel
def _likely_pool(pools: Pools, shown: int, key: Key) -> int:
    chosen, total = 0, 0.0
    for index in range(len(pools.weights)):
        weight = posterior(pools, index, shown)
        total += weight
        if uniform(random_bits(key, index)) * total < weight:  # reservoir sampling
            chosen = index
    return chosen


@functools.cache
def _kernels(family: Solitaire) -> tuple[Callable[..., None], Callable[..., None]]:
    seen_places, shown_by = family.seen, sight_of(family).shown_by

    @entry
    def learn(before: States, states: States, known: Array) -> None:
        for row in range(len(states)):
            places = shown_by(before[row], states[row]) & known[row].unknown
            known[row].unknown ^= places
            while places:
                known[row].shown += 1 << 4 * rank_of(states[row].cards[lowest_bit(places)])
                places = without_lowest(places)

    @kernel
    def blank_or_guess(view: LayoutState, unknown: int, shown: int, pools: Pools, key: Key) -> None:
        pool, left = _likely_pool(pools, shown, key), raw_scratch(RANK_TABLE, np.float64)
        for rank in range(KING + 1):
            left[rank] = pools.counts[pool, rank] - tallied(shown, rank)
        for place in range(DECK_SIZE):
            view.cards[place] = UNSEEN if has_bit(unknown, place) else view.cards[place]
        deal_from(left, view, unknown & view.remaining & seen_places(view), ~key)
        foreseen = foreseen_tally(view, seen_places(view))
        for rank in range(1, KING + 1):
            view.unseen[rank] = left[rank] + tallied(foreseen, rank)

    @entry
    def look(views: States, known: Array, pools: Pools, keys: Array) -> None:
        for row in range(len(views)):
            key = random_bits(keys[row], _GUESS_STREAM + views[row].moves)
            blank_or_guess(views[row], known[row].unknown, known[row].shown, pools, key)

    return learn, look
