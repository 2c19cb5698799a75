"""`state()`: the whole game, apart from the observation."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import pyragym
from support.games import any_legal_each


@pytest.mark.parametrize("preset", ["tripeaks", "pyramid-microsoft", "golf"])
def test_a_solitaires_state_is_the_full_observation_and_the_deck(preset):
    table, full = (pyragym.make_env(preset, observation=o).unwrapped for o in ("table", "float"))
    with pytest.raises(ResetNeeded):
        table.state()
    table.reset(seed=0), full.reset(seed=0)
    for _ in range(10):
        action = table.action_masks().argmax()
        (_, *_, info), (observation, *_) = table.step(action), full.step(action)
    ranks = [1 + "A23456789TJQK".index(card[0]) for card in table.deck.split()]
    assert table.state() == pytest.approx([*observation, *np.divide(ranks, 13)])
    assert table.state() in table.state_space
    assert not any(np.size(value) >= len(observation) for value in info.values())


@pytest.mark.parametrize("preset", ["tripeaks", "drinking-bluff"])
def test_a_vector_envs_state_has_that_of_each_env(preset):
    name, rng = pyragym.ENV_IDS[pyragym.make_game(preset).family.name], np.random.default_rng(0)
    native, separate = (gym.make_vec(name, 3, mode) for mode in ("vector_entry_point", "sync"))
    (_, info), _ = native.reset(seed=[1, 2, 3]), separate.reset(seed=[1, 2, 3])
    for _ in range(5):
        actions = any_legal_each(info["action_mask"], rng)
        (*_, info), _ = native.step(actions), separate.step(actions)
    assert np.array_equal(native.state(), separate.call("state"))
    assert len(np.unique(native.state(), axis=0)) == 3

    venv = pyragym.make_sb3_vec(preset, 3, seed=0)
    venv.reset()
    assert np.array_equal(venv.state(), venv.env_method("state"))
