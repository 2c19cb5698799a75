"""The AEC env, the turn wrapper and the batch of tables."""

import copy
import importlib
import pickle

import gymnasium as gym
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import pyragym
from pyragym.envs.drinking.state import CALL, CONTINUE, PASS
from support.decks import rank
from support.games import any_legal, any_legal_each
from support.tables import table_deck

WRAPPER = "pyragym/PyramidDrinking-v0"


# These are advice for envs outside PettingZoo's own list of those with masks.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy", "ignore:Observation space for")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("players", range(2, 9))
@pytest.mark.parametrize("preset", ["drinking-bluff", "drinking-quick"])
def test_pettingzoos_own_tests(preset, players):
    api_test(pyragym.aec_env(preset, players=players), num_cycles=100)
    seed_test(lambda: pyragym.aec_env(preset, players=players), num_cycles=50)


def play_out(env):
    rng, seen = np.random.default_rng(0), []
    for agent in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        seen.append((agent, observation["observation"].tobytes(), reward, info))
        env.step(None if terminated else any_legal(observation["action_mask"], rng))
    return seen


def test_a_whole_game_follows_from_its_seed_and_survives_copying():
    env = pyragym.aec_env("drinking-memory")
    games = []
    for seed in (1, 1, 2):
        env.reset(seed=seed)
        games.append(play_out(env))
    assert games[0] == games[1] != games[2]
    assert sum(reward for _, _, reward, _ in games[0]) == 0

    env.reset(seed=1)
    env.step(1)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert play_out(copies[0]) == play_out(copies[1]) == play_out(env)


def test_one_size_fits_every_table():
    games = [pyragym.make_game("drinking-quick", players=2), pyragym.make_game("drinking-small")]
    largest = pyragym.make_game("drinking-bluff", players=8)
    assert all(game.observation_space() == largest.observation_space() for game in games)


def test_tables_match_the_aec_env_and_deal_again_at_once():
    tables = pyragym.make_tables("drinking-bluff", num_envs=3, players=3, give_take=True)
    observations, info = tables.reset(seed=[4, 5, 6])
    env, rng, games = (
        pyragym.aec_env("drinking-bluff", players=3, give_take=True),
        np.random.default_rng(0),
        0,
    )
    env.reset(seed=5)
    while games < 2:
        assert env.agent_selection == f"player_{info['seat'][1]}"
        assert np.array_equal(env.last()[0]["observation"], observations[1])
        actions = any_legal_each(info["action_mask"], rng)
        observations, rewards, ended, _, info = tables.step(actions)
        env.step(actions[1])
        assert rewards[1].tolist() == list(env.rewards.values())
        if ended[1]:
            assert info["final_info"]["drunk"][1].tolist() == [
                i["drunk"] for i in env.infos.values()
            ]
            env.reset()
            games += 1


@pytest.mark.parametrize("preset", ["drinking-bluff", "drinking-quick"])
@pytest.mark.parametrize("give_take", [False, True])
def test_the_learner_is_paid_its_whole_payoff_and_nobody_elses(preset, give_take):
    envs = gym.make_vec(
        WRAPPER, 32, preset=preset, objective="net", give_take=give_take, opponents="liar"
    )
    rng, totals, games = np.random.default_rng(0), np.zeros(32), 0
    _, info = envs.reset(seed=0)
    while games < 100:
        _, rewards, ended, _, info = envs.step(any_legal_each(info["action_mask"], rng))
        totals += rewards
        if ended.any():
            assert np.array_equal(totals[ended], (info["given"] - info["drunk"])[ended])
            totals[ended], games = 0, games + ended.sum()


@pytest.mark.parametrize(
    ("keywords", "flips", "reward"), [({}, "56688K", -1 - 3), ({"give_take": True}, "66898Q", -2)]
)
def test_rewards_from_before_the_learners_first_turn_reach_it(keywords, flips, reward):
    env = gym.make(WRAPPER, mode="quick", objective="net", players=2, rows=3, seat=1, **keywords)
    _, info = env.reset(options={"deck": table_deck(["775K", "9234"], flips)})
    assert np.flatnonzero(info["action_mask"]).tolist() == [CONTINUE]
    assert env.step(CONTINUE)[1:3] == (reward, True)


def habits(env):
    """Pass and drink through a game. Returns the other seats' styles, from the next one on."""
    terminated = False
    while not terminated:
        observation, _, terminated, _, _ = env.step(env.unwrapped.action_masks().argmax())
    seen = env.unwrapped.batch.encoding.split(observation)
    return tuple("liar" if seen[f"seat{n}.claims"] == 15 else "honest" for n in (1, 2, 3))


def test_opponents_sit_in_order_after_a_learner_drawn_each_game():
    env = gym.make(WRAPPER, opponents=["liar", "honest", "honest"], observation="compact")
    seats = set()
    for seed in range(20):
        env.reset(seed=seed)
        seats.add(env.unwrapped.seat)
        assert habits(env) == ("liar", "honest", "honest")
    assert seats == {0, 1, 2, 3}


def test_a_pool_is_drawn_from_for_each_seat_and_game():
    env = gym.make(WRAPPER, pool=["liar", "honest"], seat=2, observation="compact")
    tables = set()
    for seed in range(50):
        env.reset(seed=seed)
        assert env.unwrapped.seat == 2
        tables.add(habits(env))
    assert len(tables) == 8


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"opponents": ["tips", "odds"]}, "needs 3 opponents, not 2"),
        ({"opponents": "tips", "pool": ["odds"]}, "not both"),
        ({"pool": []}, "at least one"),
        ({"seat": 4}, "seat must be a whole number from 0 to 3"),
        ({"opponents": "greedy"}, "greedy plays pyramid"),
        ({"opponents": "cfr"}, "cfr plays drinking-small"),
        ({"opponents": "pile-on"}, "pile-on plays drinking-quick"),
        ({"oponents": "tips"}, "did you mean 'opponents'"),
    ],
)
def test_bad_seating(keywords, message):
    with pytest.raises(pyragym.UserError, match=message):
        gym.make(WRAPPER, **keywords)


@pytest.mark.parametrize("fault", ["illegal", "raises"])
def test_an_opponents_fault_is_an_error_that_leaves_the_game_as_it_was(fault):
    broken = True

    def passes(view, _rng):
        return view.moves[0]

    def last_seat(view, _rng):
        if broken:
            return CALL if fault == "illegal" else 1 / 0
        return None

    env = pyragym.make_env(
        "drinking-bluff", seat=0, opponents=[passes, passes, last_seat]
    ).unwrapped
    env.reset(seed=0)
    before = env.get_state()
    error, message = {
        "illegal": (pyragym.UserError, "opponent last_seat in seat 3 chose action 9"),
        "raises": (pyragym.AgentFailure, f"last_seat raised .* on deal {env.deal}"),
    }[fault]
    with pytest.raises(error, match=message):
        env.step(PASS)
    assert env.get_state() == before
    broken = False
    assert not env.step(PASS)[2]


state_tests = importlib.import_module("pettingzoo.test.state_test")  # its function hides it


def finish(env):
    """With each agent's first legal action. Returns all that `last` gave."""
    seen = []
    for agent in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        seen.append((agent, observation["observation"].tobytes(), reward, terminated, info))
        env.step(None if terminated else observation["action_mask"].nonzero()[0][-1])
    return seen


def test_a_table_goes_back_to_a_state_with_its_unpaid_rewards():
    env = pyragym.aec_env("drinking-memory")
    env.reset(seed=0)
    for _ in range(7):
        env.step(env.last()[0]["action_mask"].nonzero()[0][-1])
    state, first = env.get_state(), finish(env)
    other = pyragym.aec_env("drinking-memory")
    for each in (env, env, other):
        each.set_state(state)
        assert finish(each) == first
    with pytest.raises(pyragym.UserError, match="that state is from drinking-memory"):
        pyragym.aec_env().set_state(state)


@pytest.mark.parametrize("observation", ["float", "compact"])
def test_the_global_state_has_every_seats_observation_and_every_card(observation):
    env = pyragym.aec_env(players=3, observation=observation)
    state_tests.test_state_space(env), state_tests.test_state(env, 20)
    env.reset(seed=0)
    seen = np.concatenate([env.observe(agent)["observation"] for agent in env.agents])
    ranks = env.state()[len(seen) :] * (13 if observation == "float" else 1)
    assert np.array_equal(env.state()[: len(seen)], seen) and env.state() in env.state_space
    assert np.rint(ranks[:52]).tolist() == [rank(card) for card in env.deck.split()]
