"""Cards turn up with the right chances, and until then the state knows nothing of them."""

import functools
import itertools

import jax
import numpy as np
import pytest
from scipy import stats

import pyragym
from pyragym.envs.compiled.simd import FACE_DOWN

pytestmark = pytest.mark.slow
SAMPLES = 200_000


def keys(count, seed=0):
    return jax.random.split(jax.random.key(seed), count)


def fields(env, states):
    return env.game.encoding("compact").split(np.asarray(states.observation))


def dealt(game, **options):
    env = pyragym.jax.make(game, observation="compact", **options)
    return fields(env, jax.vmap(env.init)(keys(SAMPLES)))


def p_value(ranks, unseen):
    """Of rows of ranks, if each row was drawn without replacement from cards with these counts."""
    chances = {}
    for row in itertools.product(range(1, 14), repeat=ranks.shape[1]):
        left = [unseen[rank - 1] - row[:place].count(rank) for place, rank in enumerate(row)]
        if min(left) > 0:
            chances[row] = np.prod(left / (sum(map(int, unseen)) - np.arange(len(row))))
    shape = [14] * ranks.shape[1]
    found = np.bincount(np.ravel_multi_index(ranks.T, shape), minlength=np.prod(shape))
    found = [found.reshape(shape)[row] for row in chances]
    assert sum(found) == len(ranks)
    expected = len(ranks) * np.array(list(chances.values()))
    return stats.chisquare(found, expected).pvalue


def assert_fairly_drawn(ranks, unseen):
    """Every two places together, and neighbours three at a time."""
    places = range(ranks.shape[1])
    groups = [*itertools.combinations(places, 2), *(places[n : n + 3] for n in places[:-2])]
    assert min(p_value(ranks[:, group], unseen) for group in groups) > 0.001 / len(groups)


def test_a_deal_is_the_top_of_a_shuffled_deck():
    table = dealt("tripeaks")
    assert_fairly_drawn(np.c_[table["waste_top"], table["layout"][:, 18:]], [4] * 13)
    table = dealt("pyramid")
    assert_fairly_drawn(np.c_[table["layout"], table["stock"][:, :1]], [4] * 13)


def test_an_ace_starts_the_black_hole_and_the_rest_are_shuffled():
    table = dealt("black-hole")
    assert (table["waste_top"] == 1).all() and not table["unseen"].any()
    assert (np.sort(table["layout"]) == np.repeat(range(1, 14), 4)[1:]).all()
    assert_fairly_drawn(table["layout"][:, [0, 1, 2, 25, 49, 50]], [3] + [4] * 12)


def test_three_cards_of_the_stock_turn_up_together():
    env = pyragym.jax.make("tuts-tomb", observation="compact")
    state = env.init(jax.random.key(1))
    after = jax.vmap(functools.partial(env.step, state, env.num_actions - 2))(keys(SAMPLES))
    assert_fairly_drawn(fields(env, after)["waste"][:, :3], fields(env, state)["unseen"])


def test_four_cards_beneath_one_turn_up_together():
    env = pyragym.jax.make(f"? ?\n o   {'o ' * 30}\n? ?\n", top=2, observation="compact")
    states = jax.vmap(env.init)(keys(50))
    state = jax.tree.map(lambda leaf: leaf[states.legal_action_mask[:, 2].argmax()], states)
    after = jax.vmap(functools.partial(env.step, state, 2))(keys(SAMPLES))
    turned = fields(env, after)["layout"][:, [0, 1, 33, 34]]
    assert_fairly_drawn(turned, fields(env, state)["unseen"])


def test_each_level_is_as_likely():
    sizes = (dealt(["o\n", "o o\n", "o o o\n"])["layout"] > 0).sum(axis=1)
    assert stats.chisquare(np.bincount(sizes)[1:], [SAMPLES / 3] * 3).pvalue > 0.001


def test_games_that_look_alike_have_one_state():
    env = pyragym.jax.make("? ?\n o\n", observation="compact")
    states = jax.vmap(env.init)(keys(5000))
    states = jax.vmap(env.step)(states, np.full(5000, env.num_actions - 1), keys(5000, 1))
    assert (fields(env, states)["layout"][:, :2] == FACE_DOWN).all()
    whole = np.hstack([np.reshape(leaf, (5000, -1)) for leaf in jax.tree.leaves(states)])
    assert len(np.unique(whole, axis=0)) == len(np.unique(states.observation, axis=0)) < 2200
