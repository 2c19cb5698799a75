import copy
import dataclasses
import pickle

import numpy as np
import pytest

import pyragym


def started(game, **keywords):
    env = pyragym.make_env(game, **keywords).unwrapped
    env.reset(seed=0)
    return env


def rewards_to_the_end(env):
    rewards, terminated = [], False
    while not terminated:
        _, reward, terminated, _, _ = env.step(env.action_masks().argmax())
        rewards.append(reward)
    return rewards


@pytest.mark.parametrize(
    ("game", "there", "here", "message"),
    [
        ("tripeaks", {"reward": "shaped"}, {}, "reward='shaped', and this one has reward='win'"),
        ("tripeaks", {}, {"reward": "shaped"}, "reward='win'"),
        ("tripeaks", {}, {"suite": "winnable"}, "suite='training'"),
        ("pyramid", {"redeals": 1}, {}, r"from pyramid \(redeals=1\)"),
        ("drinking-bluff", {"opponents": "liar"}, {}, r"opponents=\('liar'"),
        ("drinking-bluff", {"pool": ["tips", "odds", "liar"]}, {"pool": ["tips"]}, "pool="),
        ("drinking-bluff", {"pool": ["tips"] * 3}, {}, "pool=None"),
        ("drinking-bluff", {"seat": 1}, {"seat": 2}, "seat=1"),
    ],
)
def test_a_state_from_another_setup_is_refused_and_changes_nothing(game, there, here, message):
    env = started(game, **here)
    before = env.get_state()
    with pytest.raises(pyragym.UserError, match=message):
        env.set_state(started(game, **there).get_state())
    assert env.get_state() == before


@pytest.mark.parametrize("game", ["tripeaks", "pyramid", "drinking-bluff"])
def test_an_altered_state_is_refused(game):
    env = started(game)
    state = env.get_state()
    for index, array in enumerate(state.arrays):
        for wrong in (b"\x7f" * len(array), array[:-1]):
            arrays = (*state.arrays[:index], wrong, *state.arrays[index + 1 :])
            with pytest.raises(pyragym.UserError, match="altered"):
                env.set_state(dataclasses.replace(state, arrays=arrays))


def test_a_state_cannot_be_relabelled_as_one_of_other_settings():
    env = started("tripeaks")
    shaped = started("tripeaks", reward="shaped").get_state()
    with pytest.raises(pyragym.UserError, match="altered"):
        env.set_state(dataclasses.replace(shaped, settings=env.get_state().settings))


@pytest.mark.parametrize(
    ("game", "shared"), [("tripeaks", {"reward": "shaped"}), ("drinking-bluff", {"seat": 1})]
)
def test_a_state_carries_over_to_an_env_that_only_shows_it_differently(game, shared):
    env = started(game, **shared)
    other = pyragym.make_env(game, observation="compact", illegal_action="raise", **shared)
    other.unwrapped.set_state(pickle.loads(pickle.dumps(copy.deepcopy(env).get_state())))
    rewards = rewards_to_the_end(env)
    assert rewards_to_the_end(other.unwrapped) == rewards and np.any(rewards)


def test_an_env_with_any_settings_can_be_solved():
    env = started("tripeaks", reward="shaped", suite="winnable")
    solution = pyragym.solve(env)
    assert solution.solvable and len(solution.moves) == len(solution.actions)
