"""Setting an env's keywords after it was made."""

import copy

import gymnasium as gym
import numpy as np
import pytest

import pyragym

ID = "pyragym/PyramidDrinking-v0"


def claim(masks):
    return np.where(masks[..., 1], 1, masks.argmax(axis=-1))


def play_out(env):
    total, terminated = 0, False
    while not terminated:
        _, reward, terminated, _, _ = env.step(claim(env.unwrapped.action_masks()))
        total += reward
    return total


def paid_by_sb3_vec(swap=None, **keywords):
    venv = pyragym.make_sb3_vec("drinking-bluff", 8, seed=0, **keywords)
    if swap:
        venv.set_attr(*swap)
    venv.reset()
    return sum(venv.step(claim(venv.action_masks()))[1].sum() for _ in range(60))


def paid_by_gym_vector(swap=None, **keywords):
    envs = gym.make_vec(ID, 8, **keywords)
    if swap:
        envs.set_attr(*swap)
    envs.reset(seed=0)
    return sum(envs.step(claim(envs.action_masks()))[1].sum() for _ in range(60))


def paid_by_one_env(swap=None, **keywords):
    env = gym.make(ID, **keywords)
    if swap:
        env.set_wrapper_attr(*swap)
    env.reset(seed=0)
    return play_out(env)


@pytest.mark.parametrize("paid", [paid_by_sb3_vec, paid_by_gym_vector, paid_by_one_env])
@pytest.mark.parametrize(("name", "value"), [("opponents", "caller"), ("pool", ["caller", "liar"])])
def test_new_opponents_play_as_in_an_env_made_with_them(paid, name, value):
    assert (
        paid((name, value), opponents="honest") == paid(**{name: value}) != paid(opponents="honest")
    )


def test_a_game_in_play_keeps_its_opponents_through_any_number_of_changes():
    env, honest, caller = (gym.make(ID, opponents=name) for name in ("honest", "honest", "caller"))
    for each in (env, honest, caller):
        each.reset(seed=0)
    for name, value in (("pool", ["liar"] * 5), ("opponents", "caller")):
        env.set_wrapper_attr(name, value)
    state, env = env.unwrapped.get_state(), copy.deepcopy(env)
    assert play_out(env) == play_out(honest) != play_out(caller)
    with pytest.raises(pyragym.UserError, match="former opponents"):
        caller.unwrapped.set_state(state)
    env.reset(), caller.reset()
    assert play_out(env) == play_out(caller)
    assert [agent.name for agent in env.get_wrapper_attr("opponents")] == ["caller"] * 3


@pytest.mark.parametrize(
    ("game", "name", "value", "message"),
    [
        ("tripeaks", "wrap", True, "wrap cannot change"),
        ("tripeaks", "reward", "shaped", "reward cannot change"),
        ("tripeaks", "opponents", "tips", "no opponents to set"),
        ("drinking-bluff", "seat", 1, "seat cannot change"),
        ("drinking-bluff", "opponents", ["tips"], "needs 3 opponents"),
        ("drinking-bluff", "pool", ["nobody"], "unknown agent"),
    ],
)
def test_what_cannot_be_set_raises(game, name, value, message):
    env = pyragym.make_env(game)
    vector = gym.make_vec(env.spec.id, 2)
    for set_it in (env.set_wrapper_attr, vector.set_attr, pyragym.make_sb3_vec(game).set_attr):
        with pytest.raises(pyragym.UserError, match=message):
            set_it(name, value)


@pytest.mark.parametrize("env_id", pyragym.ENV_IDS.values())
def test_every_info_of_an_episode_has_the_same_keys(env_id):
    env, terminated = gym.make(env_id), False
    infos = [env.reset(seed=1)[1]]
    while not terminated:
        _, _, terminated, _, info = env.step(infos[-1]["action_mask"].argmax())
        infos.append(info)
    assert all(info.keys() == infos[-1].keys() for info in infos)
    assert not any(value is True for info in infos[:-1] for value in info.values())
    counts = [info.get("cards_left", info.get("drunk")) for info in infos]
    assert counts in (sorted(counts), sorted(counts, reverse=True)) and counts[0] != counts[-1]
