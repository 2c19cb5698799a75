import subprocess
import sys
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.env_checker import check_env as check_sb3_env

import pyragym
from pyragym.envs.plug_ins import PRESETS
from pyragym.envs.solitaire.family import SHAPED_SHARE
from support.games import SOLITAIRES, any_legal, keys


@pytest.mark.parametrize("observation", ["float", "compact"])
@pytest.mark.parametrize("preset", PRESETS)
def test_both_checkers_pass_without_a_warning(preset, observation):
    env = pyragym.make_env(preset, observation=observation).unwrapped
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env)
        check_sb3_env(env)


def test_flags_are_python_values_and_arrays_are_fresh():
    env = gym.make("pyragym/TriPeaks-v0")
    first, first_info = env.reset(seed=0)
    kept = first.copy(), first_info["action_mask"].copy()
    action = env.action_space.sample(first_info["action_mask"])
    second, reward, terminated, truncated, info = env.step(action)
    assert (type(reward), type(terminated), type(truncated)) == (float, bool, bool)
    assert info["action_mask"].dtype == np.int8
    assert not np.shares_memory(first, second)
    assert not np.shares_memory(first_info["action_mask"], info["action_mask"])
    assert np.array_equal(first, kept[0]) and np.array_equal(first_info["action_mask"], kept[1])


@pytest.mark.parametrize("action", [28, np.int32(28), np.uint8(28), np.array(28)])
def test_any_kind_of_whole_number_is_an_action(action):
    env = gym.make("pyragym/TriPeaks-v0", observation="compact")
    env.reset(seed=0)
    assert env.unwrapped.batch.encoding.split(env.step(action)[0])["stock_size"] == 22


@pytest.mark.parametrize("action", [-1, 29, 64, 2**70, 28.0, "28", None, [28], np.array([28, 28])])
def test_anything_else_is_refused_and_changes_nothing(action):
    env = gym.make("pyragym/TriPeaks-v0").unwrapped
    env.reset(seed=0)
    before = env.get_state()
    with pytest.raises(pyragym.UserError, match="action"):
        env.step(action)
    assert env.get_state() == before


def test_an_illegal_action_loses_or_on_request_raises():
    env = gym.make("pyragym/TriPeaks-v0", reward="shaped")
    env.reset(seed=0)
    _, reward, terminated, truncated, info = env.step(0)
    assert (reward, terminated, truncated) == (0, True, False)
    assert (info["illegal_action"], info["is_success"]) == (True, False)
    with pytest.raises(ResetNeeded):
        env.step(28)

    env = gym.make("pyragym/TriPeaks-v0", illegal_action="raise").unwrapped
    env.reset(seed=0)
    before = env.get_state()
    with pytest.raises(pyragym.UserError, match=r"action 0 is not legal.*28\]"):
        env.step(0)
    assert env.get_state() == before


@pytest.mark.parametrize("preset", ["tripeaks", "pyramid-redeal", "pyramid-microsoft"])
def test_the_shaped_reward_ranks_every_win_above_every_loss(preset):
    env = pyragym.make_env(preset, reward="shaped").unwrapped
    tips = pyragym.make_agent("tips", preset)
    wins, losses = [], []
    for deal in range(40):
        env.reset(options={"deal": deal})
        total, terminated = 0.0, False
        while not terminated:
            action = tips.act(env.game.views(env.batch.states), keys(1))[0]
            _, reward, terminated, _, info = env.step(action)
            assert reward >= 0
            total += reward
        (wins if info["is_success"] else losses).append((info["cards_left"], total))
    assert wins and all(total == pytest.approx(1) for _, total in wins)
    by_cards_left = [round(total, 9) for _, total in sorted(losses)]
    assert by_cards_left == sorted(by_cards_left, reverse=True)
    assert SHAPED_SHARE > by_cards_left[0] > by_cards_left[-1]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"relaxd": True}, "unknown option 'relaxd'; did you mean 'relaxed'"),
        ({"observaton": "float"}, "did you mean 'observation'"),
        ({"wrap": True}, "unknown option 'wrap'"),
        ({"redeals": 12}, "redeals cannot be 12; did you mean 9"),
        ({"redeals": "unlimted"}, "did you mean 'unlimited'"),
        ({"draw": True}, "draw cannot be True"),
        ({"relaxed": "false"}, "did you mean False"),
        ({"observation": "compac"}, "did you mean 'compact'"),
        ({"reward": "shape"}, "did you mean 'shaped'"),
        ({"preset": "tripeaks"}, "unknown pyramid preset"),
    ],
)
def test_a_bad_keyword_names_the_nearest_choice(keywords, message):
    with pytest.raises(pyragym.UserError, match=message):
        gym.make("pyragym/Pyramid-v0", **keywords)


def test_a_state_from_other_rules_is_refused():
    env, other = (pyragym.make_env(preset).unwrapped for preset in SOLITAIRES[:2])
    other.reset()
    with pytest.raises(pyragym.UserError, match="that state is from pyramid-forced"):
        env.set_state(other.get_state())


def test_the_dict_wrapper_carries_the_mask():
    env = pyragym.DictObservation(gym.make("pyragym/Pyramid-v0"))
    rng = np.random.default_rng(0)
    observation, info = env.reset(seed=0)
    for _ in range(10):
        assert observation in env.observation_space
        assert np.array_equal(observation["action_mask"], info["action_mask"])
        observation, _, _, _, info = env.step(any_legal(info["action_mask"], rng))


@pytest.mark.slow
def test_a_fresh_process_finds_the_id_by_its_prefix_and_imports_no_torch():
    code = (
        "import sys, gymnasium as gym\n"
        "gym.make('pyragym:pyragym/Pyramid-v0').reset(seed=0)\n"
        "assert 'torch' not in sys.modules and 'scipy.stats' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
