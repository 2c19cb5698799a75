import itertools

import gymnasium as gym

from pyragym.envs.core.deals import LAST_DEAL
from pyragym.seeds import SUITES, TRAINING


def test_the_ranges_are_frozen():
    assert SUITES["test"] == range(10**9)
    assert SUITES["validation"] == range(10**9, 2 * 10**9)
    assert (TRAINING.start, TRAINING.stop) == (2**32, 2**32 + 2**52)


def test_no_two_ranges_overlap():
    ranges = sorted([*SUITES.values(), TRAINING], key=lambda deals: deals.start)
    assert all(before.stop <= after.start for before, after in itertools.pairwise(ranges))
    assert ranges[-1].stop <= LAST_DEAL


def test_seeds_draw_only_training_deals_and_share_none():
    envs = gym.make_vec("pyragym/TriPeaks-v0", num_envs=500)
    drawn = []
    for seed in (0, None, 1, None, 2):
        envs.reset(seed=seed)
        drawn += envs.deals.tolist()
    assert all(deal in TRAINING for deal in drawn)
    assert len(set(drawn)) == len(drawn)
