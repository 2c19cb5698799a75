"""Whether all the ranks can be paired off together, whatever the order of the stock.

Where the piles hold too few partners for a rank, some of its pairs must form within the pyramid.
Each such pair waits for the cards that lie on its two, and so for the pairs that those are in. The
game is lost if every choice of pairs has a *deadlock*: some that wait for each other in a ring.
None of this reads a hidden card.
"""

import numpy as np

from pyragym import kit
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import LOW_RANKS, RANK_PLACES_SIZE, pyramid_slots
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import PyramidState

_BLOCKERS = rules.LAYOUT.blockers
_MOST_PAIRS = rules.SLOTS // 2
_MOST_CANDIDATES = LOW_RANKS * 4 * 4


@kit.kernel
def is_hopeless(view: PyramidState) -> bool:
    """Whether counting alone shows that the game cannot be won."""
    rank_places = kit.scratch(RANK_PLACES_SIZE, np.int64)
    counting.find_rank_places(view, rank_places)
    for rank in range(1, LOW_RANKS + 1):
        if counting.share_of_pairings(view, rank_places, rank) == 0:
            return True
    return is_deadlocked(view, rank_places)


@kit.inline
def has_just_lost(before: PyramidState, after: PyramidState, rank_places: kit.Array) -> bool:
    """As `is_hopeless` after one move, but it looks only at what the move could have changed."""
    removed = before.remaining & ~after.remaining
    if removed:
        rank = kit.rank_of(after.cards[kit.lowest_bit(removed)])
        if rank == kit.KING:
            return False
        if counting.share_of_pairings(after, rank_places, rank) == 0:
            return True
        return counting.shortfalls(before, rank_places, rank)[0] > 0 and is_deadlocked(
            after, rank_places
        )
    if after.relaxed or after.redeals_left:
        return False
    drawn = rules.waste_places(after) & ~rules.waste_places(before)
    while drawn:
        rank, drawn = kit.rank_of(after.cards[kit.lowest_bit(drawn)]), kit.without_lowest(drawn)
        if rank != kit.KING and counting.share_of_pairings(after, rank_places, rank) == 0:
            return True
    return False


@kit.kernel
def is_deadlocked(view: PyramidState, rank_places: kit.Array) -> bool:
    """A backtracking search over the pairs that must form. A pair is a mask of two slots."""
    candidates, listed = kit.raw_scratch(_MOST_CANDIDATES, np.int64), 0
    # Pair n is one of candidates[firsts[n] : ends[n]], which are those of its rank.
    firsts, ends = kit.raw_scratch(_MOST_PAIRS, np.int64), kit.raw_scratch(_MOST_PAIRS, np.int64)
    needed = 0
    for rank in range(1, LOW_RANKS + 1):
        shortfall = counting.shortfalls(view, rank_places, rank)[0]
        if shortfall:
            first, listed = listed, _list_pairs(view, rank_places, rank, candidates, listed)
            for _ in range(shortfall):
                firsts[needed], ends[needed] = first, listed
                needed += 1

    pairs, picks = kit.raw_scratch(_MOST_PAIRS, np.int64), kit.raw_scratch(_MOST_PAIRS, np.int64)
    chosen = pick = 0
    while chosen < needed:
        pick = max(pick, firsts[chosen])
        if pick >= ends[chosen]:
            if chosen == 0:
                return True
            chosen -= 1
            pick = picks[chosen]
        elif _can_join(candidates[pick], pairs[:chosen]):
            pairs[chosen], picks[chosen] = candidates[pick], pick
            chosen += 1
        pick += 1
    return False


@kit.inline
def _list_pairs(
    view: PyramidState, rank_places: kit.Array, rank: int, pairs: kit.Array, count: int
) -> int:
    """Append those of the rank that could form within the pyramid. Returns the new count."""
    slots = pyramid_slots(view, rank_places, rank)
    while slots:
        slot, slots = kit.lowest_bit(slots), kit.without_lowest(slots)
        partners = pyramid_slots(view, rank_places, kit.KING - rank) & counting.can_meet(view, slot)
        while partners:
            pairs[count] = 1 << slot | 1 << kit.lowest_bit(partners)
            count, partners = count + 1, kit.without_lowest(partners)
    return count


@kit.inline
def _can_join(pair: int, others: kit.Array) -> bool:
    """Whether it shares no card with the others, and does not wait for itself through them."""
    awaited, earlier = _in_the_way(pair), -1
    while awaited != earlier:
        earlier = awaited
        for other in others:
            if other & pair:
                return False
            if other & awaited:
                awaited |= _in_the_way(other)
    return awaited & pair == 0


@kit.inline
def _in_the_way(pair: int) -> int:
    return int((_BLOCKERS[kit.lowest_bit(pair)] | _BLOCKERS[kit.highest_bit(pair)]) & ~pair)
