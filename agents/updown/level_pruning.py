"""What the solver may skip on any level: more than in TriPeaks, for more work a position."""

import dataclasses

import numpy as np

from pyragym import kit
from pyragym.agents.updown import pruning
from pyragym.agents.updown.ranks import RANK_TABLE_SIZE, is_cut_off, is_short_of_cards
from pyragym.envs.updown.rules import is_dead, top_rank
from pyragym.envs.updown.state import UpDownState, level_of


@kit.kernel
def is_unwinnable(state: UpDownState, rank_places: kit.Array) -> bool:
    demand, supply = kit.scratch(RANK_TABLE_SIZE, np.int64), kit.scratch(RANK_TABLE_SIZE, np.int64)
    stock = (1 << level_of(state).dealt) - (1 << state.cursor)
    ranks, starts = 0, 1 << top_rank(state)
    for rank in range(1, kit.KING + 1):
        demand[rank] = kit.count_bits(rank_places[rank] & state.remaining)
        supply[rank] = kit.count_bits(rank_places[rank] & (state.remaining | stock))
        ranks |= int(demand[rank] > 0) << rank
        starts |= int(supply[rank] > demand[rank]) << rank
    supply[top_rank(state)] += 1
    if is_dead(state, kit.KING):
        supply[kit.KING] = 0
    return is_short_of_cards(demand, supply, state.wrap) or is_cut_off(ranks, starts, state.wrap)


@kit.inline
def is_lost(_before: UpDownState, after: UpDownState, rank_places: kit.Array) -> bool:
    return is_unwinnable(after, rank_places)


@kit.inline
def worth_trying(state: UpDownState, _anchor: UpDownState, _shortest: bool) -> int:
    """A card that lies on nothing can wait, if another of its rank can go in its place.

    Where plays are forced, uncovering a card may do harm, so it waits only for one like itself.
    """
    level, actions = level_of(state), int(state.legal)
    plays, loose = actions & state.remaining, 0
    while plays:
        loose |= int(level.beneath[kit.lowest_bit(plays)] == 0) << kit.lowest_bit(plays)
        plays = kit.without_lowest(plays)
    candidates = loose
    while candidates:
        slot = kit.lowest_bit(candidates)
        stand_ins = actions & state.face_up_by_rank[kit.rank_of(state.cards[slot])] & ~(1 << slot)
        if stand_ins & (loose if state.must_remove else -1):
            actions ^= 1 << slot
        candidates = kit.without_lowest(candidates)
    return actions


@kit.inline
def first_of(state: UpDownState, actions: int) -> int:
    """The play with the most cards beneath it, and the draw last."""
    beneath, first = level_of(state).beneath, kit.lowest_bit(actions)
    plays = actions & state.remaining
    while plays:
        first = kit.lowest_bit(plays) if beneath[kit.lowest_bit(plays)] > beneath[first] else first
        plays = kit.without_lowest(plays)
    return first


PRUNING = dataclasses.replace(
    pruning.PRUNING,
    begin=is_unwinnable,
    is_lost=is_lost,
    worth_trying=worth_trying,
    first_of=first_of,
)
