"""One harness for every preset: hidden cards, copies, masks and spaces."""

import copy
import pickle

import numpy as np
import pytest

import pyragym
from pyragym.envs.plug_ins import PRESETS
from support.games import SOLITAIRES, any_legal, keys, positions, same


@pytest.fixture(params=list(PRESETS))
def game(request):
    return pyragym.make_game(request.param)


@pytest.mark.parametrize("preset", SOLITAIRES)
def test_redealing_the_unseen_cards_changes_nothing_in_sight(preset):
    game = pyragym.make_game(preset)
    states = positions(game)
    views = game.views(states)
    redealt = game.resample(views, keys(len(views)))

    assert same(game.views(redealt), views)
    for encoding in game.family.encodings:
        for real, other in zip(
            game.observe(states, encoding), game.observe(redealt, encoding), strict=True
        ):
            assert np.array_equal(real, other)

    assert (np.sort(redealt["cards"]) == np.sort(states["cards"])).all()
    much_is_hidden = (views["cards"] == 0).sum(axis=1) >= 10
    if much_is_hidden.any():
        again = game.resample(views, keys(len(views), first=10**6))
        for other in (states, again):
            assert (redealt["cards"] != other["cards"]).any(axis=1)[much_is_hidden].all()


def test_a_view_keeps_nothing_from_the_game_before(game):
    env = pyragym.make_env(game).unwrapped
    rng = np.random.default_rng(0)
    env.reset(seed=0, options={"deal": 5})
    fresh = game.views(env.batch.states)
    env.reset(seed=1)
    while not env.step(any_legal(env.action_masks(), rng))[2]:
        pass
    env.reset(seed=0, options={"deal": 5})
    assert same(game.views(env.batch.states), fresh)


def test_observations_stay_in_their_space_and_float_and_compact_hold_the_same_knowledge(game):
    states = positions(game)
    distinct = []
    for encoding in game.family.encodings:
        observations, masks = game.observe(states, encoding)
        space = game.observation_space(encoding.name)
        assert observations.dtype == space.dtype
        assert ((space.low <= observations) & (observations <= space.high)).all()
        assert np.array_equal(masks, game.masks(states))
        firsts = {}
        distinct.append([firsts.setdefault(row.tobytes(), i) for i, row in enumerate(observations)])
    assert distinct[0] == distinct[1]


def continue_playing(env):
    rng, seen = np.random.default_rng(1), []
    for _ in range(400):
        observation, reward, terminated, _, _ = env.step(
            any_legal(env.get_wrapper_attr("action_masks")(), rng)
        )
        seen.append((observation.tobytes(), reward, terminated))
        if terminated:
            env.reset()
    return seen


def test_copies_and_restored_states_continue_identically(game):
    env = pyragym.make_env(game)
    _, info = env.reset(seed=2)
    observation = env.step(np.flatnonzero(info["action_mask"])[0])[0]
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    state = pickle.loads(pickle.dumps(env.unwrapped.get_state()))

    expected = continue_playing(env)
    assert any(terminated for _, _, terminated in expected)
    assert np.array_equal(env.unwrapped.set_state(state)[0], observation)
    for other in (*copies, env):
        assert continue_playing(other) == expected
