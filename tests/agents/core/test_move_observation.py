import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from sb3_contrib import MaskablePPO

import pyragym
from pyragym.agents.families import encoding_for, move_features
from support.games import keys, positions

GAMES = ["tripeaks", "pyramid", "golf", "drinking-bluff"]


@pytest.mark.parametrize("preset", GAMES)
def test_each_legal_action_has_its_features_and_no_hidden_card_shows(preset):
    game = pyragym.make_game(preset)
    states, encoding = positions(game, 5, "tips"), encoding_for(game, "moves")
    observations = game.observe(states, encoding)[0]
    moves = move_features(game, 1).describe(game.views(states))
    expected = np.zeros_like(observations).reshape(len(states), game.action_count, -1)
    expected[moves.rows, moves.actions] = moves.features
    assert np.array_equal(observations, expected.reshape(len(states), -1)) and expected.any()
    worlds = game.resample(game.views(states), keys(len(states)))
    assert np.array_equal(observations, game.observe(worlds, encoding)[0])


@pytest.mark.parametrize("preset", ["tripeaks", "drinking-bluff"])
def test_it_is_an_observation_like_the_others(preset):
    env = pyragym.make_env(preset, observation="moves").unwrapped
    check_env(env, skip_render_check=True)
    action = env.reset(seed=0)[1]["action_mask"].argmax()
    twins = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env)]
    expected = env.step(action)[0]
    assert all(np.array_equal(twin.step(action)[0], expected) for twin in twins)
    envs = gym.make_vec(env.spec.id, 1, observation="moves")
    assert np.array_equal(envs.reset(seed=[0])[0][0], env.reset(seed=0)[0])
    model = MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0).learn(64)
    assert pyragym.evaluate(preset, model, 5)["agents"][0]["illegal_moves"] == 0


def test_a_seat_that_is_not_to_act_has_no_moves():
    table = pyragym.aec_env(observation="moves")
    table.reset(seed=0)
    has_moves = [table.observe(agent)["observation"].any() for agent in table.agents]
    assert has_moves == [agent == table.agent_selection for agent in table.agents]
