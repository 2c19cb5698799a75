"""The cards that a solitaire move can bring into sight, and their chances."""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, inline, kernel
from pyragym.envs.compiled.stack import copy_of, overwrite
from pyragym.envs.compiled.streams import below, random_bits
from pyragym.envs.core.cards import RANKS
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.scoring import SolitaireState, count_unseen


@inline
def standard_deviation(chance: float) -> float:
    """The standard deviation of a game with this chance of being won."""
    return float(np.sqrt(max(chance * (1 - chance), 0.0)))


@functools.cache
def revealer(family: Solitaire) -> Callable[[SolitaireState, int], int]:
    step, seen_places = family.step, family.seen_places

    @kernel
    def revealed_by(view: SolitaireState, action: int) -> int:
        after = copy_of(view)
        step(after, action)
        return int(seen_places(after) & ~seen_places(view))

    return revealed_by


@kernel
def deal_ranks(state: SolitaireState, places: int, ranks: int) -> float:
    """Put ranks, given as digits, into unseen places. Returns the chance of just those."""
    left, taken, chance = count_unseen(state), 0, 1.0
    while places:
        rank = ranks % RANKS + 1
        chance *= max(state.unseen[rank] - (taken >> 4 * rank & 15), 0) / left
        state.cards[lowest_bit(places)] = 4 * rank
        left, taken = left - 1, taken + (1 << 4 * rank)
        places, ranks = without_lowest(places), ranks // RANKS
    return chance


@kernel
def sample_ranks(view: SolitaireState, first: int, count: int, key: Key) -> int:
    """`count` digits for `deal_ranks`: the digit `first`, then others drawn from the rest."""
    ranks, scale, taken = first, RANKS, 1 << 4 * (first + 1)
    left = count_unseen(view) - 1
    for index in range(count - 1):
        pick, rank = below(random_bits(key, index), left - index), 0
        while pick >= 0:
            rank += 1
            pick -= view.unseen[rank] - (taken >> 4 * rank & 15)
        ranks, scale, taken = ranks + (rank - 1) * scale, scale * RANKS, taken + (1 << 4 * rank)
    return ranks


@functools.cache
def outcome_lister(family: Solitaire) -> Callable[[SolitaireState, int, States, Array], int]:
    step, revealed_by = family.step, revealer(family)

    @kernel
    def list_outcomes(view: SolitaireState, action: int, views: States, chances: Array) -> int:
        """Write each view that a move can lead to, and its chance. Returns how many."""
        places, count = revealed_by(view, action), 0
        for ranks in range(count_ways(places)):
            overwrite(views[count], view)
            chances[count] = deal_ranks(views[count], places, ranks)
            if chances[count]:
                step(views[count], action)
                count += 1
        return count

    return list_outcomes


@inline
def count_ways(places: int) -> int:
    """To put ranks into these places, possible or not."""
    return int(RANKS ** count_bits(places))
