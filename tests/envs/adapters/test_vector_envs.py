import copy
import re
import threading

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize

import pyragym
from pyragym.envs.adapters.gym_vector import GameVectorEnv
from support.games import any_legal_each

IDS = list(pyragym.ENV_IDS.values())


def assert_equal(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            assert_equal(ours[key], theirs[key])
    elif isinstance(theirs, tuple) or getattr(theirs, "dtype", None) == np.dtype(object):
        for one, other in zip(ours, theirs, strict=True):
            assert_equal(one, other)
    else:
        assert np.array_equal(ours, theirs)
        assert np.asarray(ours).dtype == np.asarray(theirs).dtype


def with_endings_only_where(ended, result):
    """One env gives those keys at every step, and the native vector env only as a game ends."""
    *arrays, info = result
    for key in [key for key in info if not re.search("^_|action_mask|final", key)]:
        info[key], info[f"_{key}"] = info[key] * ended, ended
        if not ended.any():
            del info[key], info[f"_{key}"]
    return *arrays, info


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("env_id", IDS)
def test_the_native_vector_env_matches_the_sync_one(env_id, mode):
    native = gym.make_vec(env_id, 4, autoreset_mode=mode)
    sync = gym.make_vec(env_id, 4, "sync", vector_kwargs={"autoreset_mode": mode})
    assert isinstance(native, GameVectorEnv)
    assert native.metadata["autoreset_mode"] is mode
    assert native.observation_space == sync.observation_space
    assert native.action_space == sync.action_space

    rng, endings = np.random.default_rng(0), 0
    seeds, nowhere = [5, 6, 7, 8], np.zeros(4, bool)
    assert_equal(native.reset(seed=seeds), with_endings_only_where(nowhere, sync.reset(seed=seeds)))
    for turn in range(200):
        actions = any_legal_each(native.action_masks(), rng)
        if turn == 7:
            actions[0] = np.flatnonzero(~native.action_masks()[0])[0]
        result = native.step(actions)
        ended = result[2]
        still_shown = nowhere if mode is AutoresetMode.SAME_STEP else ended
        assert_equal(result, with_endings_only_where(still_shown, sync.step(actions)))
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            ours, theirs = (envs.reset(options={"reset_mask": ended}) for envs in (native, sync))
            assert_equal(ours, with_endings_only_where(nowhere, theirs))
    assert endings >= 8


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("env_id", ["pyragym/TriPeaks-v0", "pyragym/PyramidDrinking-v0"])
def test_a_limit_on_the_steps_truncates_as_in_the_sync_env(env_id, mode):
    native = gym.make_vec(env_id, 4, autoreset_mode=mode, max_episode_steps=4)
    sync = gym.make_vec(env_id, 4, "sync", {"autoreset_mode": mode}, max_episode_steps=4)
    rng, seeds, truncations = np.random.default_rng(0), [5, 6, 7, 8], 0
    native.reset(seed=seeds), sync.reset(seed=seeds)
    for turn in range(40):
        actions = any_legal_each(native.action_masks(), rng)
        if turn % 3 == 0:  # a game ends by an illegal move, so the envs get out of step
            actions[turn % 2] = native.action_masks()[turn % 2].argmin()
        (*ours, our_info), (*theirs, their_info) = native.step(actions), sync.step(actions)
        assert_equal(tuple(ours), tuple(theirs))
        assert_equal(our_info["action_mask"], their_info["action_mask"])
        if "final_obs" in their_info:
            assert_equal(our_info["final_obs"], their_info["final_obs"])
            assert_equal(*(each["final_info"]["action_mask"] for each in (our_info, their_info)))
        truncations, is_over = truncations + ours[3].sum(), ours[2] | ours[3]
        if mode is AutoresetMode.DISABLED and is_over.any():
            assert_equal(*(e.reset(options={"reset_mask": is_over})[0] for e in (native, sync)))
    assert truncations > 15


def vector_env(name, size, **keywords):
    if name == "tables":
        return pyragym.make_tables("drinking-bluff", size, **keywords)
    return gym.make_vec(pyragym.ENV_IDS[name], size, **keywords)


def steps_side_by_side(plain, other):
    """Each result of `other`, once it has proved equal to that of `plain`."""
    rng, endings = np.random.default_rng(0), 0
    assert_equal(other.reset(seed=3), plain.reset(seed=3))
    for _ in range(160):
        actions = any_legal_each(plain.action_masks(), rng)
        result = other.step(actions)
        assert_equal(result, plain.step(actions))
        endings += result[2].sum()
        yield result
    assert endings >= plain.num_envs


each_engine = pytest.mark.parametrize("name", ["tripeaks", "drinking", "tables"])
each_autoreset = pytest.mark.parametrize("mode", ["NextStep", "SameStep"])


@each_engine
@each_autoreset
def test_without_copy_torch_sees_each_step_in_the_arrays_of_the_reset(name, mode):
    plain, reusing = (vector_env(name, 5, autoreset_mode=mode, copy=c) for c in (True, False))
    first, info = reusing.reset(seed=0)
    seen, masks = torch.from_numpy(first), torch.from_numpy(info["action_mask"])
    for observations, *_, info in steps_side_by_side(plain, reusing):
        assert np.array_equal(seen, observations) and np.array_equal(masks, info["action_mask"])
        seen += 1  # a learner may normalise in place


@each_engine
def test_without_copy_all_but_observations_and_masks_can_be_kept(name):
    envs = [vector_env(name, 5, autoreset_mode="SameStep", copy=c) for c in (True, False)]
    kept, copies = [], []
    for _, *others, info in steps_side_by_side(*envs):
        kept.append((*others, {key: info[key] for key in info.keys() - {"action_mask"}}))
        copies.append(copy.deepcopy(kept[-1]))
    assert_equal(tuple(kept), tuple(copies))


def test_copy_is_a_flag_and_not_offered_to_stable_baselines():
    with pytest.raises(pyragym.UserError, match="copy must be True or False, not 'False'"):
        vector_env("tripeaks", 2, copy="False")
    with pytest.raises(pyragym.UserError, match="unknown option 'copy'"):
        pyragym.make_sb3_vec("tripeaks", 2, copy=False)


@each_engine
@each_autoreset
@pytest.mark.parametrize("threads", [2, 9])
def test_threads_change_no_result(name, mode, threads):
    alone, shared = (vector_env(name, 7, autoreset_mode=mode, threads=n) for n in (1, threads))
    for _ in steps_side_by_side(alone, copy.deepcopy(shared)):
        pass


@pytest.mark.parametrize(("is_safe", "threads"), [(True, 2), (False, 1)])
def test_only_an_opponent_that_allows_it_is_asked_on_several_threads(is_safe, threads):
    class Watcher:
        thread_safe, callers = is_safe, set()

        def act(self, views, keys):
            self.callers.add(threading.get_ident())
            return np.log2(views["legal"]).astype(int)

    pyragym.make_sb3_vec("drinking-bluff", 16, opponents=Watcher(), threads=2, seed=0).reset()
    assert len(Watcher.callers) == threads


def test_threads_must_be_a_count():
    with pytest.raises(pyragym.UserError, match="threads must be"):
        vector_env("tripeaks", 2, threads=0)


@pytest.mark.parametrize("actions", [[28] * 3, [[28] * 4], [28.0] * 4, [28, 28, 28, 29], [-1] * 4])
def test_a_bad_batch_of_actions_moves_no_env(actions):
    envs = gym.make_vec("pyragym/TriPeaks-v0", 4)
    envs.reset(seed=0)
    before = envs.batch.snapshot()
    with pytest.raises(pyragym.UserError, match="action"):
        envs.step(actions)
    assert envs.batch.snapshot() == before


def test_each_env_can_be_given_its_deal():
    envs = gym.make_vec("pyragym/Pyramid-v0", 3)
    observations, _ = envs.reset(options={"deal": range(7, 10)})
    assert envs.deals.tolist() == [7, 8, 9]
    single, _ = gym.make("pyragym/Pyramid-v0").reset(options={"deal": 8})
    assert np.array_equal(observations[1], single)


@pytest.mark.parametrize("family", pyragym.ENV_IDS)
def test_the_sb3_env_is_the_same_batch_with_same_step_resets(family):
    native = gym.make_vec(pyragym.ENV_IDS[family], 4, autoreset_mode="SameStep")
    venv = pyragym.make_sb3_vec(next(iter(native.batch.game.family.presets)), num_envs=4, seed=3)
    assert isinstance(venv, VecEnv) and is_masking_supported(venv)
    assert np.array_equal(venv.reset(), native.reset(seed=3)[0])

    rng, returns, endings, kept = np.random.default_rng(0), np.zeros(4), 0, []
    for _ in range(200):
        masks = get_action_masks(venv)
        actions = any_legal_each(masks, rng)
        observations, rewards, dones, infos = venv.step(actions)
        expected = native.step(actions)
        assert_equal(
            (observations, rewards, dones), (expected[0], np.float32(expected[1]), expected[2])
        )
        kept.append((masks, masks.copy(), observations, observations.copy()))
        returns += rewards
        for row in np.flatnonzero(dones):
            assert np.array_equal(infos[row]["terminal_observation"], expected[4]["final_obs"][row])
            assert infos[row]["episode"]["r"] == pytest.approx(returns[row])
            returns[row], endings = 0, endings + 1
    assert endings >= 4
    for masks, masks_then, observations, observations_then in kept:
        assert_equal((masks, observations), (masks_then, observations_then))


@pytest.mark.parametrize(
    "make",
    [
        *(lambda env_id=env_id: gym.make(env_id, illegal_action="raise") for env_id in IDS),
        lambda: VecMonitor(pyragym.make_sb3_vec("tripeaks", num_envs=2, illegal_action="raise")),
    ],
)
def test_stock_maskable_ppo_trains_with_no_wrapper(make):
    model = MaskablePPO("MlpPolicy", make(), n_steps=128, n_epochs=1, seed=0)
    before = model.policy.parameters_to_vector()
    model.learn(256)
    assert len(model.ep_info_buffer) > 0
    assert not np.array_equal(model.policy.parameters_to_vector(), before)


@pytest.mark.parametrize("env_id", ["pyragym/TriPeaks-v0", "pyragym/PyramidDrinking-v0"])
def test_call_answers_for_each_env_as_the_sync_one_does(env_id):
    native, sync = (gym.make_vec(env_id, 3, mode, render_mode="ansi") for mode in (None, "sync"))
    for envs in (native, sync):
        envs.reset(seed=[1, 2, 3])
    for name in ("action_masks", "describe", "legal_moves", "deal", "deck", "seat", "render"):
        assert [*map(str, native.call(name))] == [*map(str, sync.call(name))]
    assert native.get_attr("action_space") == sync.get_attr("action_space")
    with pytest.raises(AttributeError, match="no separate envs"):
        native.call("reset")


def test_scaled_compact_observations_reach_the_rollout_buffer_whole():
    venv = VecNormalize(pyragym.make_sb3_vec("tripeaks", 4, observation="compact"))
    stored = MaskablePPO("MlpPolicy", venv, n_steps=16, n_epochs=1).learn(64).rollout_buffer
    assert np.mean(stored.observations % 1 != 0) > 0.3
