import functools
import itertools

import numba
import numpy as np
import pytest

import pyragym
from pyragym.agents.pyramid.pairing import is_hopeless
from pyragym.envs.pyramid.rules import ALL_SLOTS, COVERS, SLOTS
from support.games import positions

LYING_ON = [int(slots) for slots in COVERS]


@numba.njit
def hopeless(views):
    return [is_hopeless(view) for view in views]


def can_be_cleared(state):
    """By trying every order, if any card of the piles could be used at any time."""
    ranks, remaining = (state["cards"] // 4).tolist(), int(state["remaining"])
    piles = [ranks[place] for place in range(SLOTS, 52) if remaining >> place & 1]

    def pairs_in(left):
        slots = [slot for slot in range(SLOTS) if left >> slot & 1]
        for upper, lower in itertools.combinations(slots, 2):
            in_the_way = (LYING_ON[upper] | LYING_ON[lower]) & left
            is_stacked = state["covering_pairs"] and in_the_way == 1 << lower
            if ranks[upper] + ranks[lower] == 13 and (in_the_way == 0 or is_stacked):
                yield 1 << upper | 1 << lower

    @functools.cache
    def clears(left, spare):
        for slot in range(SLOTS):
            if left >> slot & 1 and not LYING_ON[slot] & left:
                partner = 13 - ranks[slot]
                if partner == 0:
                    return clears(left ^ 1 << slot, spare)
                rest = tuple(count - (rank == partner) for rank, count in enumerate(spare))
                if spare[partner] and clears(left ^ 1 << slot, rest):
                    return True
        return left == 0 or any(clears(left ^ pair, spare) for pair in pairs_in(left))

    return clears(remaining & ALL_SLOTS, tuple(piles.count(rank) for rank in range(13)))


@pytest.mark.slow
@pytest.mark.parametrize("covering_pairs", [False, True])
def test_with_redeals_hopeless_means_that_no_order_of_the_stock_would_do(covering_pairs):
    game = pyragym.make_game("pyramid-microsoft", covering_pairs=covering_pairs)
    states = positions(game, 150, "greedy")
    states = states[states["moves"] == 8]
    lost = [not can_be_cleared(state) for state in states]
    assert hopeless(game.views(states)) == lost
    assert 0.1 < np.mean(lost) < 0.9
