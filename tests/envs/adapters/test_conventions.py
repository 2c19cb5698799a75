"""What Gymnasium's and Stable-Baselines3's own envs do, and their wrappers count on."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from stable_baselines3.common.vec_env import VecVideoRecorder

import pyragym
from support.cli import ROOT
from support.games import any_legal_each

ID = "pyragym/TriPeaks-v0"
MAKERS = {
    "one": lambda: gym.make(ID),
    "table": lambda: gym.make("pyragym/PyramidDrinking-v0"),
    "vector": lambda: gym.make_vec(ID, 3),
}


def next_games(env):
    return [env.reset()[0].tobytes() for _ in range(3)]


@pytest.mark.parametrize("kind", MAKERS)
def test_equal_generators_give_equal_deals(kind):
    games = []
    for env, seed in zip([MAKERS[kind]() for _ in range(3)], (7, 7, 8), strict=True):
        env.np_random = generator = np.random.default_rng(seed)
        games.append(next_games(env))
        assert env.np_random is generator
    assert games[0] == games[1] != games[2] and len(set(games[0])) == 3


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("keep", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_np_random_holds_the_deals_to_come(kind, keep):
    env, other = MAKERS[kind](), MAKERS[kind]()
    env.reset(seed=1), env.reset()
    saved = keep(env.np_random)
    expected = next_games(env)
    env.np_random = other.np_random = saved
    assert next_games(env) == next_games(other) == expected


def test_a_seed_takes_over_again_and_drawing_numbers_moves_no_deal():
    env, plain = gym.make(ID), gym.make(ID)
    env.np_random = np.random.default_rng(0)
    env.reset(seed=1), plain.reset(seed=1)
    assert env.np_random.random() == np.random.default_rng(1).random()
    assert next_games(env) == next_games(plain)


@pytest.mark.parametrize(("mode", "kind"), [("rgb_array_list", np.ndarray), ("ansi_list", str)])
def test_the_list_modes_collect_frames(mode, kind):
    env = pyragym.make_env("tripeaks", render_mode=mode)
    env.reset(seed=0), env.step(28)
    first, second = env.render()
    assert isinstance(first, kind) and not np.array_equal(first, second)


def test_vector_envs_print_in_human_mode(capsys):
    envs = gym.make_vec(ID, 2, render_mode="human")
    venv = pyragym.make_sb3_vec("tripeaks", 2, render_mode="human")
    for each in (envs, venv):
        each.reset(), each.step(np.array([28, 28]))
        printed = capsys.readouterr().out
        assert (printed.count("stock 23"), printed.count("stock 22")) == (2, 2)


def test_sb3_records_a_video(tmp_path):
    venv = pyragym.make_sb3_vec("tripeaks", 2, seed=0, render_mode="rgb_array")
    venv = VecVideoRecorder(venv, str(tmp_path), lambda step: step == 0, video_length=2)
    venv.reset()
    env = pyragym.make_env("tripeaks", render_mode="rgb_array")
    env.reset(options={"deal": int(venv.unwrapped.batch.deals[1])})
    assert np.array_equal(venv.get_images()[1], env.render())
    venv.step(np.array([28, 28])), venv.close()
    (video,) = tmp_path.glob("*.mp4")
    assert video.stat().st_size > 1000


def test_sb3_renders_levels_of_many_sizes_and_texts():
    levels = ROOT / "examples" / "levels"
    pictures, texts = (
        pyragym.make_sb3_vec(levels, 6, render_mode=m) for m in ("rgb_array", "ansi")
    )
    pictures.reset(), texts.reset()
    assert pictures.render().shape[2] == 3 and len(set(texts.render())) == 6


def test_every_factory_takes_a_preset():
    wanted = pyragym.make_game("pyramid-microsoft", redeals=1)
    keywords = {"preset": "pyramid-microsoft", "redeals": 1}
    assert pyragym.make_sb3_vec("pyramid", **keywords).batch.game == wanted
    assert pyragym.make_env("pyramid", **keywords).unwrapped.game == wanted
    assert pyragym.make_tables(preset="drinking-quick").batch.game.preset == "drinking-quick"
    with pytest.raises(pyragym.UserError, match="unknown pyramid preset 'golf'"):
        pyragym.make_sb3_vec("pyramid", preset="golf")


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_episode_statistics_follow_one_seat_of_each_table(mode):
    tables = pyragym.make_tables(num_envs=3, reward_seat=2, autoreset_mode=mode)
    tables, rng, games = RecordEpisodeStatistics(tables), np.random.default_rng(0), 0
    info = tables.reset(seed=0)[1]
    while games < 6:
        _, rewards, ended, _, info = tables.step(any_legal_each(info["action_mask"], rng))
        assert np.array_equal(rewards, info["rewards"][:, 2])
        for row in np.flatnonzero(ended):
            final, games = info.get("final_info", info), games + 1
            assert info["episode"]["r"][row] == final["given"][row, 2] - final["drunk"][row, 2]


@pytest.mark.parametrize("how", ["vector_entry_point", "sync"])
def test_a_vector_env_takes_its_masks_into_the_observation(how):
    mode = {"autoreset_mode": "SameStep"}
    keywords = {"vector_kwargs": mode} if how == "sync" else mode
    envs = pyragym.DictObservation(gym.make_vec(ID, 3, how, **keywords), "obs", "mask")
    seen, finals = envs.reset(seed=[0, 1, 2])[0], []
    for _ in range(60):
        seen, *_, info = envs.step(seen["mask"].argmax(axis=1))
        assert seen in envs.observation_space and np.array_equal(seen["mask"], info["action_mask"])
        finals += [final for final in info.get("final_obs", []) if final]
    assert finals and all(
        f in envs.single_observation_space and not f["mask"].any() for f in finals
    )
    after = envs.reset(options={"reset_mask": np.array([False, True, False])})[0]
    assert np.array_equal(after["mask"][::2], seen["mask"][::2]) and after["mask"][1].any()


def test_the_keys_of_a_dict_observation_are_yours_to_name():
    env = pyragym.DictObservation(gym.make(ID), observation_key="obs", mask_key="mask")
    for each in (env, gym.make(env.spec), copy.deepcopy(env)):
        assert each.reset(seed=0)[0].keys() == {"obs", "mask"}
    with pytest.raises(pyragym.UserError, match="two different names"):
        pyragym.DictObservation(gym.make(ID), "a", "a")
    with pytest.raises(pyragym.UserError, match="expected a Gymnasium env"):
        pyragym.DictObservation(pyragym.make_sb3_vec("tripeaks"))
